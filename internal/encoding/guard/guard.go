// Package guard holds the two ways in which every reader refuses bad input,
// damage and excess, and the budget that bounds what a file may expand to.
package guard

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// ErrDamaged is wrapped by every error about a damaged archive or damaged XML.
var ErrDamaged = errors.New("the file is damaged")

// LimitError reports input past a limit.
type LimitError struct {
	What  string
	Limit int64
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("the file is past the limit of %d %s", e.Limit, e.What)
}

// A Budget is how many bytes may be expanded from compressed data. It is safe for concurrent use.
type Budget struct {
	limit int64
	spent atomic.Int64
}

// NewBudget returns a budget of limit bytes.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// Spend takes size bytes before they are expanded. If too few are left, it takes none and returns a *LimitError.
func (b *Budget) Spend(size int64) error {
	if b.spent.Add(size) > b.limit {
		b.spent.Add(-size)
		return &LimitError{"expanded bytes", b.limit}
	}
	return nil
}

// Record counts bytes that were expanded under some other limit. It may overdraw the budget.
func (b *Budget) Record(size int64) { b.spent.Add(size) }

// Spent returns how much has been taken so far.
func (b *Budget) Spent() int64 { return b.spent.Load() }
