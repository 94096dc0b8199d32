package vault

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// maxSessionSize is the size, in bytes, past which a session takes no more documents.
const maxSessionSize = 128 << 20

var (
	// errUnknownSession is the same for every bad id, so that it tells nothing about other sessions.
	errUnknownSession = errors.New("Unknown or expired session.") //nolint:staticcheck,revive // clients match this text
	errSessionFull    = fmt.Errorf("the session is past its limit of %d MiB: leave out session_id to start another", maxSessionSize>>20)
)

// A session is a table that several calls share.
type session struct {
	id string

	mu    sync.Mutex
	table *table

	// Guarded by the store.
	expires time.Time
	timer   *time.Timer
}

func newSession() *session {
	var id [16]byte
	rand.Read(id[:])
	return &session{id: "rdx_" + hex.EncodeToString(id[:]), table: newTable()}
}

// A store holds the live sessions, in memory only.
type store struct {
	ttl      time.Duration
	capacity int

	mu       sync.Mutex
	sessions map[string]*session
}

func sessions(env *job.Env) *store {
	return job.Shared(env, func() *store {
		return &store{ttl: env.Settings.SessionTTL, capacity: env.Settings.MaxSessions, sessions: map[string]*session{}}
	})
}

func (st *store) get(id string) (*session, error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	// Timers stand still while a laptop sleeps, so the wall clock is asked too.
	if s := st.sessions[id]; s != nil && time.Now().Before(s.expires) {
		return s, nil
	}
	st.remove(id)
	return nil, errUnknownSession
}

// add stores a new session. At the cap, the one nearest its expiry makes room.
func (st *store) add(s *session) (expires time.Time) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if len(st.sessions) >= st.capacity {
		var oldest *session
		for _, other := range st.sessions {
			if oldest == nil || other.expires.Before(oldest.expires) {
				oldest = other
			}
		}
		st.remove(oldest.id)
	}
	st.sessions[s.id] = s
	s.timer = time.AfterFunc(st.ttl, func() { st.discard(s.id) })
	s.expires = time.Now().Round(0).Add(st.ttl)
	return s.expires
}

// renew starts a session's time again, unless it has ended meanwhile.
func (st *store) renew(s *session) (expires time.Time, err error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.sessions[s.id] == nil || !s.timer.Reset(st.ttl) {
		return expires, errUnknownSession
	}
	s.expires = time.Now().Round(0).Add(st.ttl)
	return s.expires, nil
}

func (st *store) discard(id string) {
	st.mu.Lock()
	defer st.mu.Unlock()
	st.remove(id)
}

func (st *store) remove(id string) {
	if s := st.sessions[id]; s != nil {
		s.timer.Stop()
		delete(st.sessions, id)
	}
}
