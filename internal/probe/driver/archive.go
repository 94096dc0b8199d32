package driver

import (
	"cmp"
	"fmt"
	"io"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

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
