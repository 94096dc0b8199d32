// Package seal signs redacted files with this install's key, and keeps what each was made from.
// internal/audit has the formats.
package seal

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

const keyFile = "seal-key.pem"

// A Signer seals files.
type Signer struct {
	key ed25519.PrivateKey
	// Notice is a sentence for the result if the install's own key could not be used.
	Notice string
}

// NewSigner loads the install's key, which it creates on first use. If it can do
// neither it makes a key for this once: the seal then still shows integrity, and
// no redaction is lost to the state folder.
func NewSigner(stateDir string) *Signer {
	key, err := installKey(filepath.Join(stateDir, keyFile))
	if err != nil {
		return &Signer{newKey(), fmt.Sprintf("The seal was made with a one-time key, so its fingerprint is not this install's: %v.", err)}
	}
	return &Signer{key: key}
}

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil) // the system's generator never fails
	return key
}

func installKey(path string) (ed25519.PrivateKey, error) {
	data, err := files.CreateOnce(path, func() ([]byte, error) { return EncodeKey(newKey()) })
	if err != nil {
		return nil, err
	}
	key, err := DecodeKey(data)
	if err != nil {
		return nil, fmt.Errorf("%s in the state folder is %w; restore it, or delete it to get a new one", keyFile, err)
	}
	return key, nil
}

// EncodeKey returns a private key as PKCS #8 in PEM, which openssl reads.
func EncodeKey(key ed25519.PrivateKey) ([]byte, error) {
	der, err := x509.MarshalPKCS8PrivateKey(key)
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), err
}

// DecodeKey reads what EncodeKey writes.
func DecodeKey(data []byte) (ed25519.PrivateKey, error) {
	if block, _ := pem.Decode(data); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(ed25519.PrivateKey); ok {
			return key, nil
		}
	}
	return nil, errors.New("not an Ed25519 private key in PEM")
}

// Sign seals a PDF that ends in its startxref, offset and %%EOF. It overwrites those in the slice that it is given.
func (s *Signer) Sign(file []byte, evaluation bool) []byte {
	line := audit.Seal{Version: audit.SealVersion, Evaluation: evaluation, Key: s.key.Public().(ed25519.PublicKey)}
	body := file[:bytes.LastIndex(file, []byte("startxref"))]
	offset := bytes.Fields(file[len(body):])[1]
	line.XRefOffset, _ = strconv.ParseUint(string(offset), 10, 64)
	line.Signature = ed25519.Sign(s.key, line.Digest(body))
	return append(body, line.Line()...)
}
