package tether

import (
	"os/exec"
	"runtime"
	"syscall"
)

// Run runs cmd so that it dies with this process, however that ends.
func Run(cmd *exec.Cmd) error {
	// The signal follows the thread that started the child, so hold on to it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd.Run()
}
