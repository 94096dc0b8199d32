package mcptools

import (
	"slices"
	"sync"
	"time"
)

const (
	storeLife    = 15 * time.Minute // since a run was last asked for
	storeEntries = 256
	storeBytes   = 128 << 20
)

// A store holds the runs that cursors name. A run that it drops is cancelled.
type store struct {
	mu      sync.Mutex
	entries []*entry // least recently used first
}

type entry struct {
	run    *run
	size   int
	expiry *time.Timer
}

// keep adds or renews a run. To stay within bounds it drops the least recently
// used of the others.
func (s *store) keep(r *run, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.remove(r.id)
	if e == nil {
		e = &entry{run: r, expiry: time.AfterFunc(storeLife, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.remove(r.id).drop()
		})}
	}
	e.size = size
	e.expiry.Reset(storeLife)
	total := size
	for _, other := range s.entries {
		total += other.size
	}
	for len(s.entries) > 0 && (len(s.entries) >= storeEntries || total > storeBytes) {
		total -= s.entries[0].size
		s.remove(s.entries[0].run.id).drop()
	}
	s.entries = append(s.entries, e)
}

// get returns the run with the given id, or nil.
func (s *store) get(id string) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.remove(id)
	if e == nil {
		return nil
	}
	e.expiry.Reset(storeLife)
	s.entries = append(s.entries, e)
	return e.run
}

func (s *store) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		e.drop()
	}
	s.entries = nil
}

func (s *store) remove(id string) *entry {
	i := slices.IndexFunc(s.entries, func(e *entry) bool { return e.run.id == id })
	if i < 0 {
		return nil
	}
	e := s.entries[i]
	s.entries = slices.Delete(s.entries, i, i+1)
	return e
}

func (e *entry) drop() {
	if e != nil {
		e.expiry.Stop()
		e.run.cancel()
	}
}
