// Package cores shares the processor among the pictures that are being read.
// A picture that is alone gets every core, and each of many gets one.
package cores

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Pool counts the goroutines at work. It is safe for concurrent use.
type Pool struct {
	turns chan struct{}
	busy  atomic.Int32
}

// NewPool returns a pool of all the cores.
func NewPool() *Pool { return &Pool{turns: make(chan struct{}, runtime.GOMAXPROCS(0))} }

// Size is the number of cores.
func (p *Pool) Size() int { return cap(p.turns) }

// Enter waits until fewer pictures are being read than there are cores. Unless it fails, Leave must follow.
func (p *Pool) Enter(ctx context.Context) error {
	select {
	case p.turns <- struct{}{}:
		p.busy.Add(1)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Leave ends what Enter began.
func (p *Pool) Leave() {
	p.busy.Add(-1)
	<-p.turns
}

// Wait lends the caller's core to others while wait blocks.
func (p *Pool) Wait(wait func()) {
	p.busy.Add(-1)
	defer p.busy.Add(1)
	wait()
}

// Each calls do with 0 to n-1, on the caller's core and on any that are idle. A nil pool uses only the caller's.
// A panic in do is raised again in the caller, which can recover from it.
func (p *Pool) Each(n int, do func(i int)) {
	if p == nil || n == 1 {
		for i := range n {
			do(i)
		}
		return
	}
	var next atomic.Int64
	var helpers sync.WaitGroup
	var fault atomic.Pointer[any]
	work := func(goOn func() bool) {
		defer func() {
			if cause := recover(); cause != nil {
				fault.Store(&cause)
			}
		}()
		for goOn() {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			do(i)
		}
	}
	help := func() {
		defer p.busy.Add(-1)
		work(func() bool { return int(p.busy.Load()) <= p.Size() })
	}
	work(func() bool {
		for spare := n - int(next.Load()) - 1; spare > 0 && p.claim(); spare-- {
			helpers.Go(help)
		}
		return true
	})
	helpers.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
}

// claim takes an idle core, if there is one.
func (p *Pool) claim() bool {
	busy := p.busy.Load()
	return int(busy) < p.Size() && p.busy.CompareAndSwap(busy, busy+1)
}
