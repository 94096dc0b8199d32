package office

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// paragraph gathers the runs below n and adds a unit for each way of reading them.
func (r *reader) paragraph(n *xmlscan.Node, sc scope) {
	var runs []run
	r.paragraphs++
	u, l := unit{row: r.paragraphs, hide: sc.hide, traits: sc.traits}, sc.labels
	sc.runs, sc.labels = &runs, labels{}
	if !sc.runHide.covering() && sc.runHide != plainSight { // a text box inside a deleted or hidden run
		u.hide = sc.runHide.within(u.hide)
		sc.hide = u.hide
	}
	sc.runHide = plainSight
	r.children(n, sc)
	r.addReadings(u, l, runs)
}

// addReadings adds the text that is shown, then each stretch that is not. A value can
// also lie across both, so the paragraph is read again with its hidden text, and as it
// was before tracked changes.
func (r *reader) addReadings(u unit, l labels, runs []run) {
	isShown := func(x run) bool { return x.hide == plainSight || x.hide.covering() }
	shown := filter(runs, isShown)
	if hasText(shown) {
		r.flow(&r.body, r.sheet == nil).add(u, l, shown...)
	}
	if len(shown) == len(runs) {
		return
	}
	var concealed hiding
	for _, stretch := range stretches(runs) {
		hidden := u
		switch hide := stretch[0].hide; {
		case isShown(stretch[0]) || !hasText(stretch):
		case hide == code:
			r.field(u, stretch)
		default:
			hidden.hide, concealed = hide.within(u.hide), hide
			r.flow(&r.aside, false).add(hidden, l, stretch...)
		}
	}
	if concealed == plainSight {
		return
	}
	u.hide, u.traits = concealed, u.traits|isRepeat
	for i := range runs {
		runs[i].covers = nil
		if runs[i].hide.covering() {
			runs[i].hide = plainSight
		}
	}
	whole := filter(runs, func(x run) bool { return x.hide != code })
	original := filter(whole, func(x run) bool { return !x.inserted })
	r.flow(&r.aside, false).add(u, l, original...)
	if len(original) < len(whole) {
		r.flow(&r.aside, false).add(u, l, whole...)
	}
}

// stretches splits runs where the way that they are hidden changes.
func stretches(runs []run) [][]run {
	var all [][]run
	for start, i := 0, 1; i <= len(runs); i++ {
		if i == len(runs) || runs[i].hide != runs[start].hide {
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
func (r *reader) field(u unit, runs []run) {
	instruction := strings.TrimLeft(joined(runs), " ")
	keyword, _, _ := strings.Cut(instruction, " ")
	skip := len(joined(runs)) - len(instruction)
	if strings.Trim(strings.ToUpper(keyword), "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && (keyword == strings.ToUpper(keyword) || keyword != instruction) {
		skip += len(keyword)
	}
	u.hide, u.traits = code, u.traits|isCode
	switch strings.ToUpper(keyword) {
	case "HYPERLINK", "INCLUDEPICTURE", "INCLUDETEXT", "LINK":
		if target := strings.TrimLeft(instruction[len(keyword):], ` "`); !strings.HasPrefix(target, `\l`) {
			u.hide = linkHiding(target)
		}
	}
	var rest []run
	for _, x := range runs {
		if x.form == asWordText && strings.Contains(x.text, "%") {
			x.form = asWordURL
			x.text, _ = unpercent(x.text)
		}
		n := min(skip, len(x.text))
		rest, skip = append(rest, x.slice(n, len(x.text))), skip-n
	}
	if hasText(rest) {
		r.flow(&r.aside, false).add(u, labels{}, rest...)
	}
}

func (x run) slice(start, end int) run {
	x.text, x.skip = x.text[start:end], x.skip+int32(start)
	return x
}

func joined(runs []run) string {
	if len(runs) == 1 {
		return runs[0].text
	}
	var b strings.Builder
	for _, x := range runs {
		b.WriteString(x.text)
	}
	return b.String()
}

// space adds text that stands for an element, such as a tab, to the open paragraph.
func (sc *scope) space(text string) {
	if sc.runs != nil {
		*sc.runs = append(*sc.runs, run{text: text, hide: sc.runHide, inserted: sc.inserted})
	}
}
