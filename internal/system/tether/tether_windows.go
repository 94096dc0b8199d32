package tether

import (
	"cmp"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Run runs cmd so that it dies with this process, however that ends.
func Run(cmd *exec.Cmd) error {
	job, err := newJob()
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job)
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW
	if err := cmd.Start(); err != nil {
		return err
	}
	// This fails only if the child has already ended.
	_ = cmd.Process.WithHandle(func(child uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(child)) })
	return cmd.Wait()
}

// newJob returns a job whose processes are killed when the handle closes.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return job, nil
}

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
