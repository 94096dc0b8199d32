package office

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// paragraph gathers the runs below n and adds a block for each way of reading them.
func (r *reader) paragraph(n *xmlscan.Node, sc scope) {
	runs := r.spareRuns
	if runs == nil {
		runs = new([]run)
	}
	r.spareRuns = nil                                              // a paragraph in a text box needs its own
	if sc.runHiding != doc.Visible && !sc.runHiding.Deliberate() { // a text box inside a deleted or hidden run
		sc.hiding = sc.runHiding.Within(sc.hiding)
	}
	r.paragraphs++
	block, labels := doc.Block{Row: r.paragraphs, Hiding: sc.hiding, Traits: sc.traits}, sc.labels
	sc.runs, sc.labels, sc.runHiding = runs, doc.Labels{}, doc.Visible
	r.children(n, sc)
	r.addReadings(block, labels, *runs)
	*runs = (*runs)[:0]
	r.spareRuns = runs
}

// isShown reports whether a run belongs to the running text, as covered words do.
func isShown(x run) bool { return x.hiding == doc.Visible || x.hiding.Deliberate() }

func isUnderShape(x run) bool {
	return slices.ContainsFunc(x.covers, func(c cover) bool { return c.hiding == doc.Covered })
}

// addReadings adds the text that is shown, then each stretch that is not. A value can
// also lie across both, so the paragraph is read again with its hidden text, and as it
// was before tracked changes.
func (r *reader) addReadings(block doc.Block, labels doc.Labels, runs []run) {
	shown := filter(runs, isShown)
	if hasText(shown) {
		running := block
		if r.pkg.kind == doc.Word && slices.ContainsFunc(shown, isUnderShape) {
			running.Traits |= doc.Estimated
		}
		r.addContent(r.body(), running, labels, shown...)
	}
	if len(shown) == len(runs) {
		return
	}
	var concealed doc.Hiding
	for _, stretch := range stretches(runs) {
		switch hiding := stretch[0].hiding; {
		case isShown(stretch[0]) || !hasText(stretch):
		case hiding == doc.Script:
			r.field(block, stretch)
		default:
			hidden := block
			hidden.Hiding, concealed = hiding.Within(block.Hiding), hiding
			r.addContent(r.aside(), hidden, labels, stretch...)
		}
	}
	if concealed == doc.Visible {
		return
	}
	block.Hiding, block.Traits = concealed, block.Traits|doc.Repeat
	for i := range runs {
		runs[i].covers = nil
		if runs[i].hiding.Deliberate() {
			runs[i].hiding = doc.Visible
		}
	}
	whole := filter(runs, func(x run) bool { return x.hiding != doc.Script })
	original := filter(whole, func(x run) bool { return !x.inserted })
	if hasText(original) {
		r.addContent(r.aside(), block, labels, original...)
	}
	if len(original) < len(whole) {
		r.addContent(r.aside(), block, labels, whole...)
	}
}

// stretches splits runs where the way that they are hidden changes.
func stretches(runs []run) [][]run {
	var all [][]run
	for start, i := 0, 1; i <= len(runs); i++ {
		if i == len(runs) || runs[i].hiding != runs[start].hiding {
			all, start = append(all, runs[start:i]), i
		}
	}
	return all
}

// filter returns the runs to keep, without copying if that is all of them.
func filter(runs []run, keep func(run) bool) []run {
	if !slices.ContainsFunc(runs, func(x run) bool { return !keep(x) }) {
		return runs
	}
	return slices.DeleteFunc(slices.Clone(runs), func(x run) bool { return !keep(x) })
}

// field adds a Word field's instruction, less the keyword that says what the field does.
func (r *reader) field(block doc.Block, runs []run) {
	text := joined(runs)
	instruction := strings.TrimLeft(text, " ")
	keyword, _, hasArguments := strings.Cut(instruction, " ")
	capitals := strings.ToUpper(keyword)
	skip := len(text) - len(instruction)
	isOneWord := strings.Trim(capitals, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	if isOneWord && (keyword == capitals || hasArguments) { // a lone word may also name a bookmark
		skip += len(keyword)
	}
	block.Hiding = doc.Script
	switch capitals {
	case "HYPERLINK", "INCLUDEPICTURE", "INCLUDETEXT", "LINK":
		if target := strings.TrimLeft(instruction[len(keyword):], ` "`); !strings.HasPrefix(target, `\l`) {
			block.Hiding = linkHiding(target)
		}
	}
	var rest []run
	for _, x := range runs {
		if x.Form == AsWordText && strings.Contains(x.text, "%") {
			x.text, x.Form = decodeURL(x.text), AsWordURL
		}
		n := min(skip, len(x.text))
		rest = append(rest, x.slice(n, len(x.text)).as(Code))
		skip -= n
	}
	if hasText(rest) {
		r.aside().add(block, doc.Labels{}, rest...)
	}
}

// space adds text that stands for an element, such as a tab, to the open paragraph.
func (sc *scope) space(text string) {
	if sc.runs != nil {
		*sc.runs = append(*sc.runs, run{text: text, hiding: sc.runHiding, inserted: sc.inserted})
	}
}

func shownText(n *xmlscan.Node) string {
	var b strings.Builder
	for t := range n.All("t") {
		b.WriteString(t.Content())
	}
	return b.String()
}
