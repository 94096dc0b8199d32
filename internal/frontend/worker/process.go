package worker

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/system/tether"
)

// A process is the server's end of one worker.
type process struct {
	cmd      *exec.Cmd
	stdin    io.WriteCloser
	messages chan message  // closed when the worker has been waited for
	ended    chan struct{} // closed when it can no longer answer
	settings *settings.Settings

	paths []string    // of its latest requests, which its cache may hold
	idle  *time.Timer // set while it is in the pool
}

func start(g *greeting) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// Its stderr is dropped, because a crash report can quote a document.
	cmd := exec.Command(self, argument)
	cmd.SysProcAttr = tether.Leader()
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{cmd: cmd, stdin: stdin, messages: make(chan message), ended: make(chan struct{}), settings: g.Settings}
	go p.listen(bufio.NewReader(stdout))
	if err := (message{Greeting: g}).writeTo(stdin); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *process) listen(stdout *bufio.Reader) {
	for {
		m, err := readMessage(stdout)
		if err != nil {
			break
		}
		p.messages <- m
	}
	close(p.ended)
	tether.KillGroup(p.cmd.Process) // before Wait frees its id for another process
	_ = p.cmd.Wait()                // exchange reads the exit status
	close(p.messages)
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// stop returns when the worker has ended, which it makes sure of.
func (p *process) stop() {
	p.stdin.Close()
	kill := time.AfterFunc(2*grace, func() { tether.KillGroup(p.cmd.Process) })
	defer kill.Stop()
	for range p.messages { // nobody wants them now
	}
}

// exchange sends a request and waits for its outcome. After an error the worker
// is of no more use.
func (p *process) exchange(ctx context.Context, request message, report func(done, total int)) (message, error) {
	go func() { _ = request.writeTo(p.stdin) }() // it fails only if the worker ends, which is seen below
	watchdog := time.NewTimer(p.settings.Timeout)
	defer watchdog.Stop()
	for {
		select {
		case <-ctx.Done():
			return message{}, ctx.Err()
		case <-watchdog.C:
			return message{}, fmt.Errorf("stopped after %v without progress: the file may be damaged, or need a higher LACUNA_TIMEOUT_MS", p.settings.Timeout)
		case m, ok := <-p.messages:
			if !ok {
				return m, p.causeOfDeath()
			}
			if m.Progress == nil {
				return m, nil
			}
			report(m.Progress.Done, m.Progress.Total)
			watchdog.Reset(p.settings.Timeout)
		}
	}
}

func (p *process) causeOfDeath() error {
	if p.cmd.ProcessState.ExitCode() == exitMemory {
		return fmt.Errorf("stopped at the memory limit of %d MiB: the file may be damaged, or need a higher LACUNA_MAX_MEMORY_MB", p.settings.MaxMemory>>20)
	}
	return fmt.Errorf("the process reading the file crashed (%v): the file may be damaged; other calls are not affected", p.cmd.ProcessState)
}
