package audit

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
)

// A seal is a comment, and all that follows it up to the file's last byte, a line feed:
//
//	%LacunaSeal 2 [evaluation ]KEY SIGNATURE\rstartxref\rOFFSET\r%%EOF\n
//	%LacunaSeal 1 [evaluation ]KEY SIGNATURE\n
//
// The signature is over the SHA-256 digest of every other byte, less the line feed in version 1,
// which stands after %%EOF and is now only read.
//
// A carriage return ends a line for a PDF reader, but not for LastSeal. So a release that knows
// only version 1 finds version 2 on the last line, and calls it a later version, not a changed file.
const (
	SealPrefix  = "%LacunaSeal "
	SealVersion = 2
)

// keyHeader makes an Ed25519 key a DER SubjectPublicKeyInfo (RFC 8410), as openssl reads it.
const keyHeader = "\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00"

// maxSealLength is what any version of the line stays under: readers look for
// %%EOF only in a file's last kilobyte.
const maxSealLength = 1000

// Seal is what a seal's line says.
type Seal struct {
	Version    int
	Evaluation bool
	Key        ed25519.PublicKey // nil unless the line is well-formed and of a known version
	Signature  []byte
	// XRefOffset is the number after startxref, which version 2 encloses.
	XRefOffset uint64

	Start, End int // of the line in the file, with its line feed
}

// Head returns the part of the line before the signature.
func (s *Seal) Head() []byte {
	head := fmt.Appendf(nil, "%s%d ", SealPrefix, s.Version)
	if s.Evaluation {
		head = append(head, Evaluation+" "...)
	}
	return append(base64.StdEncoding.AppendEncode(head, s.keyInfo()), ' ')
}

// Comment returns the line up to the end of the signature, which is what a PDF reader takes for a comment.
func (s *Seal) Comment() []byte { return base64.StdEncoding.AppendEncode(s.Head(), s.Signature) }

// ending returns the part of the line after the signature.
func (s *Seal) ending() []byte {
	if s.Version == 1 {
		return []byte("\n")
	}
	return fmt.Appendf(nil, "\rstartxref\r%d\r%%%%EOF\n", s.XRefOffset)
}

// Line returns the whole seal.
func (s *Seal) Line() []byte { return append(s.Comment(), s.ending()...) }

// Digest returns the message that is signed, given the bytes before the seal.
func (s *Seal) Digest(body []byte) []byte {
	digest := sha256.New()
	digest.Write(body)
	digest.Write(s.Head())
	if s.Version > 1 {
		digest.Write(s.ending())
	}
	return digest.Sum(nil)
}

func (s *Seal) keyInfo() []byte { return append([]byte(keyHeader), s.Key...) }

// Fingerprint names the key.
func (s *Seal) Fingerprint() string { return Hash(s.keyInfo()) }

// LastSeal returns the last thing in a file that begins like a seal, or nil.
// Its Version is 0 if it states none.
func LastSeal(file []byte) *Seal {
	start := bytes.LastIndex(file, []byte(SealPrefix))
	if start < 0 {
		return nil
	}
	line := file[start:min(start+maxSealLength, len(file))]
	line = line[:bytes.IndexByte(line, '\n')+1]
	s := &Seal{Start: start, End: start + len(line)}
	fields := bytes.Fields(line)
	if len(fields) < 3 {
		return s
	}
	if version, err := strconv.ParseUint(string(fields[1]), 10, 16); err == nil {
		s.Version = int(version)
	}
	if s.Version == 0 || s.Version > SealVersion {
		return s
	}
	// Whatever decoding forgives is caught by writing the line again.
	const endingFields = 3 // startxref, the offset and %%EOF
	if s.Version > 1 && len(fields) >= 3+endingFields {
		s.XRefOffset, _ = strconv.ParseUint(string(fields[len(fields)-2]), 10, 64)
		fields = fields[:len(fields)-endingFields]
	}
	keyInfo, _ := base64.StdEncoding.AppendDecode(nil, fields[len(fields)-2])
	s.Signature, _ = base64.StdEncoding.AppendDecode(nil, fields[len(fields)-1])
	s.Key, s.Evaluation = bytes.TrimPrefix(keyInfo, []byte(keyHeader)), string(fields[2]) == Evaluation
	hasSizes := len(s.Key) == ed25519.PublicKeySize && len(s.Signature) == ed25519.SignatureSize
	if !hasSizes || !bytes.Equal(line, s.Line()) {
		s.Key = nil
	}
	return s
}

// Signs reports whether the seal is right for the file up to End. It says nothing of the bytes after that.
func (s *Seal) Signs(file []byte) bool {
	return s.Key != nil && ed25519.Verify(s.Key, s.Digest(file[:s.Start]), s.Signature)
}
