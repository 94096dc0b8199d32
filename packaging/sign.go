package packaging

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/smallstep/pkcs7"
)

// Sign writes a signed copy of a bundle to out, which may be the same file. An
// earlier signature is replaced. The result is still a strictly valid zip.
func Sign(file, out string, identity tls.Certificate) (Written, error) {
	l, err := readLayout(file)
	if err = cmp.Or(err, checkReplaceable(out)); err != nil {
		return Written{}, err
	}
	if l.block == nil && l.declaredComment() != l.ownComment() {
		return Written{}, fmt.Errorf("%s has stray bytes after its zip directory; pack it again", file)
	}
	if l.ownComment()+blockSize > math.MaxUint16 {
		return Written{}, fmt.Errorf("the zip comment of %s leaves no room for a signature", file)
	}
	l.declare(l.ownComment() + blockSize)
	signature, err := signDetached(l.archive, identity)
	if err != nil {
		return Written{}, err
	}
	block, err := newBlock(signature)
	if err != nil {
		return Written{}, err
	}
	return WriteBytes(out, l.archive, block)
}

func signDetached(content []byte, identity tls.Certificate) ([]byte, error) {
	chain, err := x509.ParseCertificates(slices.Concat(identity.Certificate...))
	if err != nil || len(chain) == 0 {
		return nil, cmp.Or(err, errors.New("the signing identity has no certificate"))
	}
	if now := time.Now(); now.Before(chain[0].NotBefore) || now.After(chain[0].NotAfter) {
		return nil, fmt.Errorf("the certificate is valid only from %s to %s",
			chain[0].NotBefore.Format(time.DateOnly), chain[0].NotAfter.Format(time.DateOnly))
	}
	signed, err := pkcs7.NewSignedData(content)
	if err != nil {
		return nil, err
	}
	signed.SetDigestAlgorithm(pkcs7.OIDDigestAlgorithmSHA256)
	if err := signed.AddSignerChain(chain[0], identity.PrivateKey, chain[1:], pkcs7.SignerInfoConfig{}); err != nil {
		return nil, err
	}
	signed.Detach()
	return signed.Finish()
}

// Unsign writes a bundle to out exactly as it was before it was signed.
func Unsign(file, out string) (Written, error) {
	l, err := readLayout(file)
	if err = cmp.Or(err, checkReplaceable(out)); err != nil {
		return Written{}, err
	}
	if l.block != nil {
		l.declare(l.ownComment())
	}
	return WriteBytes(out, l.archive)
}

// readLayout holds the whole file in memory, as the PKCS#7 library needs.
func readLayout(file string) (layout, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > DefaultMaxSize {
		return layout{}, fmt.Errorf("%s is larger than the limit of %d MiB", file, DefaultMaxSize>>20)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return layout{}, err
	}
	l, err := split(data)
	if err != nil {
		return l, fmt.Errorf("%s: %w", file, err)
	}
	return l, nil
}

// A signature block follows the zip's end record: a header, the signature's
// length, a detached PKCS#7 signature of every byte before the block, zeros,
// and a footer.
const (
	blockHeader = "MCPB_SIG_V1"
	blockFooter = "MCPB_SIG_END"
	// blockSize is fixed so that the end record can declare the block as its
	// comment before it is signed. Strict zip readers refuse undeclared bytes.
	blockSize = 16384

	endRecordMagic = "PK\x05\x06"
	endRecordSize  = 22 // its last two bytes are the comment's length
)

var (
	errNotZip   = errors.New("not a bundle, or cut short: it has no zip end record")
	errBadBlock = errors.New("the signature block is damaged")
)

// layout is a bundle's bytes, split around its signature block.
type layout struct {
	archive   []byte // up to the block, or all of an unsigned bundle
	commentAt int    // where the end record stops
	block     []byte
}

// split looks for the block only after the end record, because any program that
// can sign bundles holds the markers itself.
func split(data []byte) (layout, error) {
	from := max(len(data)-math.MaxUint16-endRecordSize, 0)
	end := bytes.LastIndex(data[from:], []byte(endRecordMagic))
	hasFooter := bytes.HasSuffix(data, []byte(blockFooter))
	l := layout{archive: data, commentAt: from + end + endRecordSize}
	if end < 0 || l.commentAt > len(data) {
		if hasFooter {
			return l, errBadBlock
		}
		return l, errNotZip
	}
	if i := bytes.Index(data[l.commentAt:], []byte(blockHeader)); i >= 0 {
		l.archive, l.block = data[:l.commentAt+i], data[l.commentAt+i:]
	} else if hasFooter {
		return l, errBadBlock
	}
	return l, nil
}

func (l layout) declaredComment() int {
	return int(binary.LittleEndian.Uint16(l.archive[l.commentAt-2:]))
}

// ownComment is the length of the zip comment that is not signature.
func (l layout) ownComment() int { return len(l.archive) - l.commentAt }

// declare changes the comment length in place.
func (l layout) declare(length int) {
	binary.LittleEndian.PutUint16(l.archive[l.commentAt-2:], uint16(length))
}

func (l layout) signature() ([]byte, error) {
	body, closed := bytes.CutSuffix(l.block[len(blockHeader):], []byte(blockFooter))
	if !closed || len(body) < 4 {
		return nil, errBadBlock
	}
	length, body := uint64(binary.LittleEndian.Uint32(body)), body[4:]
	if length > uint64(len(body)) || len(bytes.Trim(body[length:], "\x00")) > 0 {
		return nil, errBadBlock
	}
	return body[:length], nil
}

func newBlock(signature []byte) ([]byte, error) {
	padding := blockSize - len(blockHeader) - 4 - len(signature) - len(blockFooter)
	if padding < 0 {
		return nil, fmt.Errorf("the signature needs more than %d bytes; use a shorter certificate chain", blockSize)
	}
	start := binary.LittleEndian.AppendUint32([]byte(blockHeader), uint32(len(signature)))
	return slices.Concat(start, signature, make([]byte, padding), []byte(blockFooter)), nil
}
