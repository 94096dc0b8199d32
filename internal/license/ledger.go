package license

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

const (
	day       = 24 * time.Hour
	trialDays = 14
	// clockSlack is how far a clock may go back, as when its time zone is corrected.
	clockSlack    = day
	ledgerVersion = 1
)

var (
	errTrialOver     = errors.New("the 14-day trial has ended")
	errClockBehind   = errors.New("the trial is suspended, since the clock is more than a day behind its last use")
	errLedgerDamaged = errors.New("the record of the trial in the state folder is damaged or unreadable")
)

// ledger is what the state folder remembers, so that a clock set back undoes nothing.
type ledger struct {
	Version      int       `json:"version"`
	TrialStarted time.Time `json:"trialStarted,omitzero"`
	TrialSeen    time.Time `json:"trialSeen,omitzero"`
	// Expired is the licence that was last seen past its date.
	Expired string `json:"expired,omitempty"`
}

func ledgerPath(stateDir string) string { return filepath.Join(stateDir, "trial.json") }

func parseLedger(data []byte) (ledger, error) {
	l := ledger{Version: ledgerVersion}
	if len(data) > 0 && (json.Unmarshal(data, &l) != nil || l.Version != ledgerVersion) {
		return ledger{}, errLedgerDamaged
	}
	return l, nil
}

func readLedger(stateDir string) (ledger, error) {
	data, err := os.ReadFile(ledgerPath(stateDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ledger{}, errLedgerDamaged
	}
	return parseLedger(data)
}

func updateLedger(stateDir string, change func(*ledger)) error {
	return files.Update(ledgerPath(stateDir), func(old []byte) ([]byte, error) {
		l, err := parseLedger(old)
		if err != nil {
			return nil, err
		}
		change(&l)
		return json.Marshal(l)
	})
}

// see moves the trial's clock forwards. It counts in minutes, so that most calls write nothing.
func (l *ledger) see(now time.Time) {
	if now = now.UTC().Truncate(time.Minute); now.After(l.TrialSeen) {
		l.TrialSeen = now
	}
}

// daysLeft counts a day that has begun, or says why there is none.
func (l ledger) daysLeft(now time.Time) (int, error) {
	if l.TrialStarted.IsZero() {
		return trialDays, nil
	}
	l.see(now)
	left := trialDays*day - l.TrialSeen.Sub(l.TrialStarted)
	switch {
	case left <= 0:
		return 0, errTrialOver
	case l.TrialSeen.Sub(now) > clockSlack:
		return 0, errClockBehind
	}
	return wholeDays(left), nil
}

func wholeDays(d time.Duration) int { return int((d-1)/day) + 1 }
