package tether

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// Leader returns the attributes of a process that leads a group.
func Leader() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// Lead is called first by such a process. It joins a job whose only handle it
// keeps. If Windows refuses, its programs still end when their work is cancelled.
func Lead() {
	if job, err := newJob(); err == nil {
		_ = windows.AssignProcessToJobObject(job, windows.CurrentProcess())
	}
}

// KillGroup ends a leader and the programs that it started.
func KillGroup(leader *os.Process) { _ = leader.Kill() }

// ExitGroup ends this leader and the programs that it started.
func ExitGroup() { os.Exit(0) }
