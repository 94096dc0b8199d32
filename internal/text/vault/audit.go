package vault

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"
)

// An Event is a line of the audit log. No field of it can hold a value.
type Event struct {
	Version        int            `json:"v"`
	Time           time.Time      `json:"ts"`
	Event          string         `json:"event"`
	Session        *string        `json:"session"`
	Categories     map[string]int `json:"categories,omitzero"`
	Status         string         `json:"status,omitempty"`
	TokensRestored *int           `json:"tokens_restored,omitempty"`
	Bytes          *int           `json:"bytes,omitempty"`
	Leaks          *int           `json:"leaks,omitempty"`
	Reason         string         `json:"reason,omitempty"`
}

// Log appends an event to the log at path, unless that is empty. A session's id is the key
// to its values, so the log has only a hash of it.
func Log(path, sessionID string, e Event) error {
	if path == "" {
		return nil
	}
	e.Version, e.Time = 1, time.Now().UTC().Truncate(time.Millisecond)
	if sessionID != "" {
		sum := sha256.Sum256([]byte(sessionID))
		e.Session = new(hex.EncodeToString(sum[:6]))
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		err = errors.Join(json.NewEncoder(log).Encode(e), log.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the audit log (LACUNA_AUDIT_LOG): %w", err)
	}
	return nil
}
