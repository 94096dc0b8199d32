//go:build unix

package tether

import (
	"os"
	"os/signal"
	"syscall"
)

// Leader returns the attributes of a process that leads a group.
func Leader() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Lead is called first by such a process. It keeps a write to a dead parent from
// ending the leader before it has ended its group.
func Lead() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// KillGroup ends a leader and the programs that it started.
func KillGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// ExitGroup ends this leader and the programs that it started.
func ExitGroup() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(0)
}
