package cores

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

// mostAtOnce returns how many calls of one Each ran together, while other pictures held cores.
func mostAtOnce(t *testing.T, others int) int32 {
	p := NewPool()
	for range 1 + others {
		if err := p.Enter(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	var now, most, done atomic.Int32
	p.Each(40, func(int) {
		if n := now.Add(1); n > most.Load() {
			most.Store(n)
		}
		time.Sleep(2 * time.Millisecond)
		now.Add(-1)
		done.Add(1)
	})
	if done.Load() != 40 || int(p.busy.Load()) != 1+others {
		t.Errorf("%d calls, and %d cores still busy", done.Load(), p.busy.Load())
	}
	return most.Load()
}

func TestOnlyIdleCoresHelp(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	if alone, crowded := mostAtOnce(t, 0), mostAtOnce(t, 3); alone < 2 || alone > 4 || crowded != 1 {
		t.Errorf("%d at once alone, and %d among others", alone, crowded)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if recover() != "fault" {
			t.Error("the panic was lost")
		}
	}()
	NewPool().Each(8, func(int) { panic("fault") })
}
