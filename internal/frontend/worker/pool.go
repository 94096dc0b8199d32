package worker

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/version"
)

const (
	// idleLife is how long an unused worker keeps its memory, and the documents in it.
	idleLife        = 5 * time.Minute
	rememberedPaths = 16
)

// A Pool runs jobs in up to Settings.MaxConcurrency workers. It implements
// job.Workers, and needs RunIfChild in main.
type Pool struct {
	greeting *greeting
	slots    chan struct{}

	mu   sync.Mutex
	idle []*process // least recently used first
}

// NewPool returns a pool whose workers have env's settings and folders. It
// starts none yet.
func NewPool(env *job.Env) *Pool {
	return &Pool{
		greeting: &greeting{version.Version, env.Settings, env.Files.Folders()},
		slots:    make(chan struct{}, env.Settings.MaxConcurrency),
	}
}

// Run waits for a free worker and runs the job in it.
func (p *Pool) Run(ctx context.Context, spec *job.Spec, in any, report func(done, total int)) (any, error) {
	body, err := encodeValue(spec.In, in)
	if err != nil {
		return nil, err
	}
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	path := spec.Path(in)
	w := p.take(path)
	if w == nil {
		if w, err = start(p.greeting); err != nil {
			return nil, fmt.Errorf("cannot start a worker process: %w", err)
		}
	}
	outcome, err := w.exchange(ctx, message{Job: spec.Name, body: body}, report)
	if err != nil {
		w.stop()
		return nil, err
	}
	p.put(w, path)
	if outcome.Error != nil {
		return nil, outcome.err()
	}
	return decodeValue(spec.Out, outcome.body)
}

// take returns the idle worker that last saw path, or else the warmest, or nil.
func (p *Pool) take(path string) *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = slices.DeleteFunc(p.idle, (*process).hasEnded)
	if len(p.idle) == 0 {
		return nil
	}
	chosen := len(p.idle) - 1
	for i, w := range p.idle {
		if slices.Contains(w.paths, path) {
			chosen = i
		}
	}
	w := p.idle[chosen]
	p.idle = slices.Delete(p.idle, chosen, chosen+1)
	w.idle.Stop()
	return w
}

func (p *Pool) put(w *process, path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if path != "" && !slices.Contains(w.paths, path) {
		w.paths = append(w.paths[max(0, len(w.paths)+1-rememberedPaths):], path)
	}
	w.idle = time.AfterFunc(idleLife, func() { p.retire(func(other *process) bool { return other == w }) })
	p.idle = append(p.idle, w)
}

// retire stops the idle workers that match.
func (p *Pool) retire(match func(*process) bool) {
	var stopping sync.WaitGroup
	p.mu.Lock()
	p.idle = slices.DeleteFunc(p.idle, func(w *process) bool {
		if !match(w) {
			return false
		}
		w.idle.Stop()
		stopping.Go(w.stop)
		return true
	})
	p.mu.Unlock()
	stopping.Wait()
}

// Close stops the idle workers. Busy ones stop when their calls are cancelled.
func (p *Pool) Close() { p.retire(func(*process) bool { return true }) }
