package parallel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestInOrderKeepsTheOrderAndTheLimit(t *testing.T) {
	items := []int{5, 4, 0, 3, 2, 1}
	var running atomic.Int32
	work := func(n int) (int, error) {
		defer running.Add(-1)
		if running.Add(1) > 2 {
			t.Error("more than two ran at once")
		}
		time.Sleep(time.Duration(n) * time.Millisecond)
		return 60 / n, nil
	}
	var results, panicked []int
	err := InOrder(t.Context(), slices.Values(items), 2, 4, work, func(n, result int, err error) {
		results = append(results, result)
		if err != nil {
			panicked = append(panicked, n)
		}
	})
	if err != nil || !slices.Equal(results, []int{12, 15, 0, 20, 30, 60}) || !slices.Equal(panicked, []int{0}) {
		t.Errorf("got %v, panics for %v, and %v", results, panicked, err)
	}
}

func TestInOrderStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var started atomic.Int32
	work := func(int) (int32, error) { return started.Add(1), nil }
	taken := 0
	err := InOrder(ctx, slices.Values(make([]int, 100)), 1, 0, work, func(int, int32, error) {
		taken++
		cancel()
	})
	if !errors.Is(err, context.Canceled) || taken != 1 || started.Load() > 2 {
		t.Errorf("%d started and %d taken, with %v", started.Load(), taken, err)
	}
}
