package diagnose

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// The limit on the pages of a document together, in the units of Scene.Effort.
// Pages can share their content, so a small file can ask for any amount of work.
const (
	usualEffort   = 4 << 20 // for each page
	maxEffort     = content.MaxPageBytes
	effortPerByte = 250 // of the file
)

var errEffort = fmt.Errorf("the pages together draw more than the limit of %d MiB plus %d times the file's size: split the file",
	maxEffort>>20, effortPerByte)

// effort adds up what pages take beyond the usual.
type effort struct {
	fileSize int
	spent    atomic.Int64
	underWay sync.RWMutex
}

// interpret runs a page and counts it. It never fails on one page alone, which
// has limits of its own.
func (e *effort) interpret(interpreter *content.Interpreter, page cos.Page, detail content.Detail) (*content.Scene, error) {
	scene, beyond := e.count(interpreter, page, detail)
	if beyond > 0 { // before more goes into it, see whether the pages under way pass the limit
		e.underWay.Lock()
		defer e.underWay.Unlock()
	}
	if e.spent.Load() > maxEffort+effortPerByte*int64(e.fileSize) {
		return nil, errEffort
	}
	return scene, nil
}

func (e *effort) count(interpreter *content.Interpreter, page cos.Page, detail content.Detail) (scene *content.Scene, beyond int) {
	e.underWay.RLock()
	defer e.underWay.RUnlock()
	scene = interpreter.Page(page, detail)
	beyond = min(max(scene.Effort()-usualEffort, 0), maxEffort)
	e.spent.Add(int64(beyond))
	return scene, beyond
}
