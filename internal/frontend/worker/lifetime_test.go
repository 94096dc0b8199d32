//go:build unix

package worker_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/job/jobtest"
)

// awaitEnd fails the test unless the processes end. One that nobody has reaped counts.
func awaitEnd(t *testing.T, pids ...int) {
	t.Helper()
	deadline := time.Now().Add(10 * time.Second)
	for _, pid := range pids {
		for syscall.Kill(pid, 0) == nil {
			if stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); strings.Contains(string(stat), ") Z ") {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("process %d is still running", pid)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func spawn(ctx context.Context, env *job.Env, started func(worker, child int)) error {
	_, err := jobtest.Misbehave.Call(ctx, env.Observed(job.Observer{Progress: started}), jobtest.Misdeed{How: "spawn"})
	return err
}

func TestCancellingEndsTheWorkerAndItsChildren(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pids []int
	err := spawn(ctx, newEnv(t, nil), func(worker, child int) {
		pids = []int{worker, child}
		cancel()
	})
	if len(pids) == 0 {
		t.Fatal(err)
	}
	awaitEnd(t, pids...)
}

func TestNothingOutlivesAKilledServer(t *testing.T) {
	t.Parallel()
	if os.Getenv("BE_THE_SERVER") != "" {
		t.Fatal(spawn(t.Context(), newEnv(t, nil), func(worker, child int) { fmt.Println(worker, child) }))
	}
	server := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	server.Env = append(os.Environ(), "BE_THE_SERVER=1", "TMPDIR="+t.TempDir())
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	var worker, child int
	_, err := fmt.Fscan(stdout, &worker, &child)
	_ = server.Process.Kill()
	_ = server.Wait()
	if err != nil {
		t.Fatal(err)
	}
	awaitEnd(t, worker, child)
}

func TestAWorkerKilledWhileIdleIsReplaced(t *testing.T) {
	env := newEnv(t, nil)
	pid := inspect(t, env, "a", 0).PID
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	for syscall.Kill(pid, 0) == nil { // until the pool has reaped it
		time.Sleep(time.Millisecond)
	}
	inspect(t, env, "a", 0)
}
