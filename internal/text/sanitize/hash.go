package sanitize

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

// newHasher returns a function that gives all spellings of a value the same eight
// hex digits. It is keyed by a secret of this installation, since a plain hash of
// a phone number is reversed by trying them all.
func newHasher(stateDir string) (func(typ, value string) string, error) {
	key, err := files.CreateOnce(filepath.Join(stateDir, "hash-v1.key"), func() ([]byte, error) { return []byte(rand.Text()), nil })
	if err != nil {
		return nil, fmt.Errorf("HASH needs a key in the state folder (LACUNA_STATE_DIR): %w", err)
	}
	mac := hmac.New(sha256.New, key)
	return func(typ, value string) string {
		if typ == "EMAIL" { // whose punctuation tells two addresses apart
			value = strings.ToLower(value)
		} else {
			value = detect.Fold(value)
		}
		mac.Reset()
		mac.Write([]byte(typ + ":" + value))
		return hex.EncodeToString(mac.Sum(nil)[:4])
	}, nil
}
