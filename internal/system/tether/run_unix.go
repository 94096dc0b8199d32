//go:build unix && !linux

package tether

import (
	"os/exec"
	"strconv"
)

// Run runs cmd so that it dies with this process, however that ends. These
// systems send no signal for that, so a shell waits on a pipe that only we hold.
func Run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	watcher := exec.Command("/bin/sh", "-c", `read _; kill -9 "$0"`, strconv.Itoa(cmd.Process.Pid))
	if _, err := watcher.StdinPipe(); err == nil && watcher.Start() == nil {
		defer func() {
			_ = watcher.Process.Kill()
			_ = watcher.Wait()
		}()
	}
	return cmd.Wait()
}
