// Package usage counts the free edition's calls in each calendar month (UTC).
//
// The count is in usage.json in the state folder, and stays exact when several
// servers share it. The meter never stands between a user and their work for a
// reason of its own: a damaged file counts as a new month, and while the folder
// cannot be written the count goes on in memory.
package usage

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

// formatVersion is the version of usage.json.
const formatVersion = 1

type record struct {
	Version int    `json:"version"`
	Month   string `json:"month"`
	Used    int    `json:"used"`
}

// A Reading is the state of a month's allowance.
type Reading struct {
	Month string // YYYY-MM
	Used  int
	Cap   int
}

// Spent reports whether no call is left.
func (r Reading) Spent() bool { return r.Used >= r.Cap }

// Banner is the notice that each metered result carries.
func (r Reading) Banner() string {
	return fmt.Sprintf("Lacuna free edition, for evaluation: %d of %d free checks used in %s.", r.Used, r.Cap, r.Month)
}

// A Meter allows a number of calls a month. It is safe for concurrent use.
type Meter struct {
	path  string
	limit int
	now   func() time.Time

	mu      sync.Mutex
	unsaved record // calls that could not be written down yet
}

// New returns a meter that keeps its count in stateDir. It touches no file yet.
func New(stateDir string, limit int) *Meter {
	return &Meter{path: filepath.Join(stateDir, "usage.json"), limit: limit, now: time.Now}
}

// Read returns this month's reading.
func (m *Meter) Read() Reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	data, _ := os.ReadFile(m.path) // unreadable counts as damaged
	return m.reading(data)
}

// Charge counts one call, unless the allowance is spent. Charge after the work
// has succeeded: then neither a failure nor a crash costs anything.
func (m *Meter) Charge() (r Reading, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	err := files.Update(m.path, func(old []byte) ([]byte, error) {
		r = m.reading(old)
		if ok = !r.Spent(); ok {
			r.Used++
		}
		data, err := json.Marshal(record{formatVersion, r.Month, r.Used})
		return append(data, '\n'), err
	})
	if err == nil {
		m.unsaved = record{}
		return r, ok
	}
	data, _ := os.ReadFile(m.path)
	if r = m.reading(data); r.Spent() {
		return r, false
	}
	m.unsaved = record{Month: r.Month, Used: m.unsaved.usedIn(r.Month) + 1}
	r.Used++
	return r, true
}

func (m *Meter) reading(data []byte) Reading {
	month := m.now().UTC().Format("2006-01")
	var saved record
	if json.Unmarshal(data, &saved) != nil || saved.Version != formatVersion {
		saved = record{}
	}
	return Reading{month, saved.usedIn(month) + m.unsaved.usedIn(month), m.limit}
}

func (r record) usedIn(month string) int {
	if r.Month != month {
		return 0
	}
	return max(r.Used, 0)
}
