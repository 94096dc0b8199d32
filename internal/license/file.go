package license

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/denisbrodbeck/machineid"

	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

// Version is that of the licence format.
const Version = 1

// The tiers. A licence is Pro or Personal; Standard is a build without a vendor key.
const (
	Pro      = "pro"
	Personal = "personal"
	Standard = "standard"
)

const maxFileSize = 1 << 20

// Terms are what the vendor signs.
type Terms struct {
	Version   int       `json:"version"`
	ID        string    `json:"id"`
	Tier      string    `json:"tier"`
	Licensee  string    `json:"licensee"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	Device    string    `json:"device,omitempty"`
}

// File is a licence as it is stored.
type File struct {
	Terms
	Signature []byte `json:"signature"`
}

// Message returns the bytes that are signed. They depend on the terms alone, so
// a licence survives being pasted, indented or saved in another encoding.
func (t Terms) Message() []byte {
	terms, _ := json.Marshal(t) // a time that was parsed can be written
	return append([]byte("lacuna license\n"), terms...)
}

// readTerms returns the terms that the vendor signed, or nil if there is no file.
// Its errors never quote the file.
func readTerms(path string) (*Terms, error) {
	f, err := files.Unconfined(nil).Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, errors.New("the licence file cannot be opened")
	}
	defer f.Close()
	data, err := f.ReadAll(maxFileSize)
	if err != nil {
		return nil, errors.New("the licence file cannot be read, or is too large to be a licence")
	}
	return parseTerms(data)
}

func parseTerms(data []byte) (*Terms, error) {
	var file File
	text, err := plaintext.Decode(data)
	if err != nil || json.Unmarshal([]byte(text), &file) != nil || file.Version == 0 {
		return nil, errors.New("the licence file is damaged, or is not a licence")
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(vendorKey))
	switch {
	case err != nil || len(key) != ed25519.PublicKeySize:
		return nil, errors.New("this build has a malformed vendor key, so it can check no licence")
	case file.Version != Version:
		return nil, errors.New("the licence is for a newer release of Lacuna")
	case !ed25519.Verify(key, file.Message(), file.Signature):
		return nil, errors.New("the licence was changed, or was not signed by the vendor")
	}
	return &file.Terms, nil
}

// DeviceIDSize is the number of bytes that a fingerprint gives in hexadecimal.
const DeviceIDSize = 16

var machineID = machineid.ID

// DeviceID returns the fingerprint to which a licence can be bound. It is a
// hash, so the vendor does not learn the system's own identifier.
func DeviceID() (string, error) {
	id, err := machineID()
	if err != nil || id == "" {
		return "", errors.New("this system has no machine identifier, so it needs a licence that is bound to no device")
	}
	sum := sha256.Sum256([]byte("lacuna device\n" + id))
	return hex.EncodeToString(sum[:DeviceIDSize]), nil
}
