package foldertools

import (
	"fmt"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/present/results"
	"github.com/lacuna-mcp/lacuna/internal/tools/redacttools"
)

// copied is the result of redacting one file of a folder.
type copied struct {
	redacttools.RedactedFile
	// Earlier says that an earlier run wrote the output.
	Earlier bool `json:"earlier,omitempty"`
	// NameHoldsValue says that the output's name has a value that was to go.
	NameHoldsValue bool `json:"nameHoldsValue,omitempty"`
}

func (c copied) passed() bool { return c.Output != nil && *c.Verdict == audit.Pass }

// Text implements job.Texter. It is empty unless the file needs attention.
func (c copied) Text() (text string) {
	if !c.passed() && len(c.NotScanned) > 0 {
		label := "INCOMPLETE"
		if c.Output == nil {
			label = "NOT COPIED"
		}
		text = fmt.Sprintf("%s  %s\n%12s%s: %s\n", label, c.File, "", c.NotScanned[0].Source, c.NotScanned[0].Reason)
	}
	if c.NameHoldsValue {
		text += fmt.Sprintf("RENAME      %s\n%12sits name holds a value that was to go\n", *c.Output, "")
	}
	return text
}

// redactCounts sums up the redaction of a folder.
type redactCounts struct {
	done, redacted, untouched, earlier, incomplete, notCopied, failed, excluded int
}

func (r *redactCounts) add(c copied, err error) {
	switch r.done++; {
	case err != nil:
		r.failed++
	case c.Output == nil:
		r.notCopied++
	case !c.passed():
		r.incomplete++
	case c.Earlier:
		r.earlier++
	case c.RedactedCount == 0:
		r.untouched++
	default:
		r.redacted++
	}
}

// Text implements job.Texter.
func (r redactCounts) Text() string {
	return "Went through " + results.Count(r.done, "file") + ": " + tally([]part{
		{r.failed, "failed"}, {r.notCopied, "not copied"}, {r.incomplete, "redacted but not wholly searched"},
		{r.redacted, "redacted"}, {r.untouched, "copied with nothing found"}, {r.earlier, "done earlier"},
	}, r.excluded) + "\n"
}
