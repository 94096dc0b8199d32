package officeedit

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/percent"
	"github.com/lacuna-mcp/lacuna/internal/format/office"
)

// tokens makes up replacements that are valid in any name or URL: REDACTED1, REDACTED2 and so on.
type tokens struct {
	flows   []*office.Flow
	byValue map[string]string
	taken   map[string]bool // the numbers that an earlier redaction left in the flows
	last    int
}

// of returns the token for a value, which differs from that of any other.
func (t *tokens) of(value string) string {
	if t.byValue == nil {
		t.byValue, t.taken = map[string]string{}, takenNumbers(t.flows)
	}
	key := strings.ToLower(value)
	for t.byValue[key] == "" {
		t.last++
		if number := strconv.Itoa(t.last); !t.taken[number] {
			t.byValue[key] = doc.Placeholder + number
		}
	}
	return t.byValue[key]
}

// takenNumbers finds the tokens in names and codes. Digits of the name itself
// may follow a token, so REDACTED12 takes both 1 and 12.
func takenNumbers(flows []*office.Flow) map[string]bool {
	const mostDigits = 9
	taken := map[string]bool{}
	for _, flow := range flows {
		for _, x := range flow.Pieces {
			if x.Syntax == office.FreeText {
				continue
			}
			for _, after := range strings.Split(strings.ToUpper(flow.Text[x.Start:x.End]), doc.Placeholder)[1:] {
				digits := len(after) - len(strings.TrimLeft(after, "0123456789"))
				for n := range min(digits, mostDigits) {
					taken[after[:n+1]] = true
				}
			}
		}
	}
	return taken
}

// A newName replaces the name of a sheet, column, style or the like.
type newName struct {
	text    string
	removed int32 // bytes of the old name
}

// renamings holds new names by the nameKey of the old.
type renamings map[string]newName

// propose keeps, for each name, the replacement that removes most.
func (r renamings) propose(old string, name newName) {
	if key := nameKey(old); name.removed > r[key].removed {
		r[key] = name
	}
}

func nameKey(name string) string { return strings.ToLower(unquoted(name)) }

// unquoted drops the characters that formulas escape, so that a name is written alike everywhere.
func unquoted(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`'"[]#@`, r) {
			return -1
		}
		return r
	}, name)
}

func (e *editor) newName(flow *office.Flow, block doc.Block, cuts []doc.Cut) (name newName) {
	const longestSheetName = 31
	done := block.Start
	for _, c := range cuts {
		name.text += flow.Text[done:c.Start] + e.tokens.of(flow.Slice(c.Span))
		name.removed += c.End - c.Start
		done = c.End
	}
	name.text = unquoted(name.text + flow.Text[done:block.End])
	old := flow.Text[block.Start:block.End]
	if utf8.RuneCountInString(name.text) > max(utf8.RuneCountInString(old), longestSheetName) {
		name.text = e.tokens.of(old)
	}
	return name
}

// applyRenamings replaces each renamed name wherever it is defined or used.
func (e *editor) applyRenamings(names renamings) {
	if len(names) == 0 {
		return
	}
	for _, flow := range e.Flows {
		for i := 0; i < len(flow.Pieces); i++ {
			if flow.Pieces[i].Syntax != office.Name {
				continue
			}
			block := flow.Blocks[flow.BlockAt(flow.Pieces[i].Start)]
			pieces := flow.PiecesIn(block.Start, block.End)
			if name, ok := names[nameKey(flow.Text[block.Start:block.End])]; ok {
				e.replace(flow, pieces, block.Start, block.End, name.text)
			}
			i += len(pieces) - 1
		}
	}
}

// rename gives a part a name that says nothing, and that no other part has.
func (e *editor) rename(part *office.Part, extension string) {
	folder, chosen := path.Dir(part.Name), part.ChosenSegments()
	isChosen := func(segment string) bool { return slices.Contains(chosen, segment) }
	decoded := percent.Decode(folder)
	if folder == "." || !utf8.ValidString(decoded) || slices.ContainsFunc(strings.Split(decoded, "/"), isChosen) {
		folder = "parts"
	}
	for {
		e.lastName++
		name := folder + "/part" + strconv.Itoa(e.lastName) + extension
		if e.Archive.Part(name) == nil {
			e.drafts[part].name = name
			return
		}
	}
}
