// Package results puts the judge's findings in the terms that the tools document:
// their result fields, class codes and sentences. Nothing in a result is unmasked.
package results

import (
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// Count returns "1 page" or "2 pages". The noun must take a plain s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// maxListed is how many findings of a sort are listed for people; --json has all.
const maxListed = 20

// WriteList writes the first lines under a heading, if there are any.
func WriteList(text *strings.Builder, heading string, lines []string) {
	if len(lines) > 0 {
		text.WriteString("\n" + heading + ":\n" + strings.Join(lines[:min(len(lines), maxListed)], ""))
	}
	if len(lines) > maxListed {
		fmt.Fprintf(text, "  and %d more, which --json lists\n", len(lines)-maxListed)
	}
}

// row is one finding, for people.
func row(place, kind, detail string) string {
	return fmt.Sprintf("  %-26s %-9s %s\n", place, kind, strings.Join(strings.Fields(detail), " "))
}

// WriteGaps lists what was not inspected, for people.
func WriteGaps(text *strings.Builder, gaps []doc.Gap) {
	if len(gaps) > 0 {
		text.WriteString("\nNot inspected:\n")
	}
	for _, gap := range gaps {
		if gap.Area != nil {
			gap.Source = placeOf(*gap.Area)
		}
		fmt.Fprintf(text, "  %s: %s\n", gap.Source, gap.Reason)
	}
}

// GapExit returns the exit code of a job that is fine unless something was not inspected.
func GapExit(gaps []doc.Gap) int {
	if len(gaps) > 0 {
		return check.Incomplete.ExitCode()
	}
	return check.Clean.ExitCode()
}

func placeOf(area doc.Area) string {
	return fmt.Sprintf("page %d at (%.0f, %.0f)", area.Page+1, area.X, area.Y)
}

func andMore(source string, others int) string {
	if others == 0 {
		return source
	}
	return fmt.Sprintf("%s and %d more", source, others)
}
