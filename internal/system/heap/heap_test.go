package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestHeadroomStaysFixedAsTheHeapGrows(t *testing.T) {
	t.Setenv("GOGC", "")
	Pace()
	held := make([]byte, 300<<20)
	goal := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	for range 500 { // cleanups run in the background
		runtime.GC()
		if metrics.Read(goal); goal[0].Value.Uint64() < uint64(len(held))+2*headroom {
			runtime.KeepAlive(held)
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("the goal is %d MB", goal[0].Value.Uint64()>>20)
}
