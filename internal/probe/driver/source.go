package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// Budget bounds the work of one probe.
type Budget struct {
	Physical int64 // bytes read from the file
	Expanded int64 // bytes decompressed
	Entries  int   // entries in an archive or compound file
	Time     time.Duration
}

// Cost is the work that a probe did.
type Cost struct {
	Physical int64 `json:"physical_bytes_read"`
	Expanded int64 `json:"expanded_bytes"`
	Reads    int   `json:"random_reads"`
}

// ErrBudget is wrapped by every error that a spent budget causes.
var ErrBudget = errors.New("budget exceeded")

// ErrIO is wrapped by every error from the file system.
var ErrIO = errors.New("the file could not be read")

const (
	blockSize    = 4 << 10
	cachedBlocks = 256
)

// Source is a file that counts what is read from it and stops at a budget.
// Small reads go through a block cache. It is not safe for concurrent use.
type Source struct {
	ctx      context.Context
	file     io.ReaderAt
	size     int64
	budget   Budget
	deadline time.Time
	cost     Cost
	blocks   map[int64][]byte
	archives []*guard.Budget
	err      error
}

// NewSource starts the clock on a file of the given size.
func NewSource(ctx context.Context, file io.ReaderAt, size int64, budget Budget) *Source {
	return &Source{ctx: ctx, file: file, size: size, budget: budget, deadline: time.Now().Add(budget.Time), blocks: map[int64][]byte{}}
}

// Size is the file's length.
func (s *Source) Size() int64 { return s.size }

// Cost is the work done so far.
func (s *Source) Cost() Cost {
	cost := s.cost
	for _, archive := range s.archives {
		cost.Expanded += archive.Spent()
	}
	return cost
}

// Err is the first refusal or read failure.
func (s *Source) Err() error { return s.err }

// Cause corrects a parser's error, or lack of one. Parsers flatten and swallow
// the errors of their reader, so nothing that they say after Err can be trusted.
func (s *Source) Cause(err error) error {
	if errors.Is(err, s.err) {
		return err
	}
	return cmp.Or(s.err, err)
}

// Check fails once the source has failed, the time is spent or the call is
// cancelled. Long loops that read nothing call it.
func (s *Source) Check() error {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err == nil && time.Until(s.deadline) < 0 {
		return s.exceed(s.budget.Time.Milliseconds(), "ms")
	}
	return cmp.Or(s.err, s.CanExpand(0))
}

func (s *Source) exceed(limit int64, unit string) error {
	if s.err == nil {
		s.err = fmt.Errorf("%w: the file needs more than %d %s", ErrBudget, limit, unit)
	}
	return s.err
}

// Expandable is how many more bytes may be decompressed.
func (s *Source) Expandable() int64 { return s.budget.Expanded - s.Cost().Expanded }

// Expand accounts for n decompressed bytes.
func (s *Source) Expand(n int64) error {
	if err := s.CanExpand(n); err != nil {
		return err
	}
	s.cost.Expanded += n
	return s.Check()
}

// CanExpand refuses a declared size that is past the budget, before any of it is decompressed.
func (s *Source) CanExpand(n int64) error {
	if n < 0 || n > s.Expandable() {
		return s.exceed(s.budget.Expanded, "expanded bytes")
	}
	return nil
}

// Entries refuses a container with too many entries.
func (s *Source) Entries(n int) error {
	if n > s.budget.Entries {
		return s.exceed(int64(s.budget.Entries), "archive entries")
	}
	return nil
}

// ReadAt implements io.ReaderAt.
func (s *Source) ReadAt(p []byte, offset int64) (n int, err error) {
	if err := s.Check(); err != nil {
		return 0, err
	}
	if offset < 0 || offset >= s.size {
		return 0, io.EOF
	}
	if rest := s.size - offset; int64(len(p)) > rest {
		p, err = p[:rest], io.EOF
	}
	if len(p) > 2*blockSize {
		if err := s.read(p, offset); err != nil {
			return 0, err
		}
		return len(p), err
	}
	for n < len(p) {
		at := offset + int64(n)
		block, err := s.block(at - at%blockSize)
		if err != nil {
			return n, err
		}
		n += copy(p[n:], block[at%blockSize:])
	}
	return n, err
}

// ReadAll reads the whole file, or refuses without reading any of it.
func (s *Source) ReadAll() ([]byte, error) {
	if err := s.canRead(s.size); err != nil {
		return nil, err
	}
	data := make([]byte, s.size)
	return data, s.read(data, 0)
}

func (s *Source) block(start int64) ([]byte, error) {
	if block, ok := s.blocks[start]; ok {
		return block, nil
	}
	if len(s.blocks) == cachedBlocks {
		clear(s.blocks)
	}
	block := make([]byte, min(blockSize, s.size-start))
	if err := s.read(block, start); err != nil {
		return nil, err
	}
	s.blocks[start] = block
	return block, nil
}

func (s *Source) canRead(n int64) error {
	if n > s.budget.Physical-s.cost.Physical {
		return s.exceed(s.budget.Physical, "physical bytes")
	}
	return s.err
}

func (s *Source) read(p []byte, offset int64) error {
	if err := s.canRead(int64(len(p))); err != nil {
		return err
	}
	n, err := s.file.ReadAt(p, offset)
	s.cost.Physical += int64(n)
	s.cost.Reads++
	if n < len(p) {
		s.err = fmt.Errorf("%w: %w", ErrIO, err)
	}
	return s.err
}

// Limits are those under which to open a zip archive. What it inflates counts as this source's cost.
func (s *Source) Limits() unzip.Limits {
	budget := guard.NewBudget(s.Expandable())
	s.archives = append(s.archives, budget)
	return unzip.Limits{Entries: s.budget.Entries, Budget: budget}
}

// EachElement calls visit on every start tag of an XML part.
func (s *Source) EachElement(part *ooxml.Part, visit func(*xmlscan.Scanner)) error {
	scanner := part.Scan()
	for tokens := 1; scanner.Next(); tokens++ {
		if scanner.Kind == xmlscan.StartTag {
			visit(scanner)
		}
		if tokens%4096 == 0 && s.Check() != nil {
			return s.err
		}
	}
	return scanner.Err()
}

// RootElement returns a scanner on a part's first start tag. Usually it inflates only the part's start.
func (s *Source) RootElement(part *ooxml.Part) (*xmlscan.Scanner, error) {
	head := make([]byte, min(part.Size(), 2048))
	r, err := part.File.Open()
	if err == nil {
		defer r.Close()
		_, err = io.ReadFull(r, head)
	}
	if err = cmp.Or(err, s.Expand(int64(len(head)))); err != nil {
		return nil, fmt.Errorf("%w: %w", guard.ErrDamaged, err)
	}
	scanner := xmlscan.NewScanner(string(head))
	if !toRoot(scanner) {
		scanner = part.Scan()
		toRoot(scanner)
	}
	return scanner, scanner.Err()
}

func toRoot(scanner *xmlscan.Scanner) bool {
	for scanner.Next() {
		if scanner.Kind == xmlscan.StartTag {
			return true
		}
	}
	return false
}
