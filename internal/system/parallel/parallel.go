// Package parallel runs work on all cores, and keeps a panic in it from ending the process.
package parallel

import (
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Try calls work for each index below n, and returns the first error. A panic counts as one.
func Try(n int, work func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() (err error) {
			defer Recover(&err)
			return work(i)
		})
	}
	return group.Wait()
}

// Each is Try for work that only a panic can fail. That panic is raised again in the caller.
func Each(n int, work func(i int)) {
	err := Try(n, func(i int) error {
		work(i)
		return nil
	})
	if err != nil {
		panic(err)
	}
}

// Recover turns a panic into an error, when deferred. The error says where it
// happened. The panic's value is left out, since it may quote a document.
func Recover(err *error) {
	if recover() == nil {
		return
	}
	place := "an unknown place"
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/runtime/") {
			place = fmt.Sprintf("%s, line %d", frame.Function[strings.LastIndex(frame.Function, "/")+1:], frame.Line)
			break
		}
	}
	*err = fmt.Errorf("internal error in %s: the input may be damaged; please report this", place)
}
