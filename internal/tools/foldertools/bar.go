package foldertools

import (
	"fmt"
	"strings"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// A bar shows progress on standard error, if a person is watching it.
type bar struct {
	console *job.Console
	drawnAt time.Time
	width   int // of what is on the line now
}

func (b *bar) show(done, total int) {
	const cells, period = 30, 100 * time.Millisecond
	if !b.console.ErrIsTerminal || b.width > 0 && time.Since(b.drawnAt) < period {
		return
	}
	filled := min(cells*done/total, cells)
	line := fmt.Sprintf("[%s%s] %d/%d files", strings.Repeat("#", filled), strings.Repeat("-", cells-filled), done, total)
	fmt.Fprint(b.console.Err, "\r"+line)
	b.drawnAt, b.width = time.Now(), len(line)
}

// clear uses spaces, since not every Windows console takes escape codes.
func (b *bar) clear() {
	if b.width > 0 {
		fmt.Fprint(b.console.Err, "\r"+strings.Repeat(" ", b.width)+"\r")
		b.width = 0
	}
}

// makeWay clears the bar if standard output shares the terminal with it.
func (b *bar) makeWay() {
	if b.console.OutIsTerminal {
		b.clear()
	}
}
