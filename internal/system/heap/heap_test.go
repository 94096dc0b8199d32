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

func TestReleaseReturnsALargeCopyAtOnce(t *testing.T) {
	const size = 2 * headroom
	resident := func() uint64 {
		s := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		metrics.Read(s)
		return s[0].Value.Uint64() - s[1].Value.Uint64()
	}
	runtime.KeepAlive(make([]byte, size))
	if Release(size); resident() > size/2 {
		t.Errorf("%d MB are still held", resident()>>20)
	}
}
