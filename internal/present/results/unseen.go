package results

import (
	"cmp"
	"slices"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// Unseen describes content that a reader of the document does not see.
type Unseen struct {
	Kind     string        `json:"kind" help:"the kind of identifier in it, or hidden"`
	Preview  string        `json:"preview" help:"masked"`
	Severity check.Outcome `json:"severity" help:"leak or review"`
	Class    string        `json:"class" help:"a fixed code for how it is hidden"`
	How      string        `json:"how" help:"how it is hidden"`
	Fix      string        `json:"fix" help:"what to do"`

	StillVisibleOn []int `json:"stillVisibleOn,omitempty" help:"pages, from 0, that show the covered value too"`
}

// Survivor is something on a page that a reader does not see.
type Survivor struct {
	doc.Area
	Unseen
}

// OffPage is unseen content that has a place in the file rather than on a page.
type OffPage struct {
	Source string `json:"source" help:"where it is; pages count from 1 here"`
	Unseen
}

// InPlainSight describes a visible value as unseen ones are described.
func InPlainSight(kind, preview string) Unseen {
	return Unseen{Kind: kind, Preview: preview, Severity: check.Review, How: "in plain sight"}
}

// describe takes a nil part for a finding that is a whole file.
func describe(f check.Finding, d *doc.Document, part *doc.Part) Unseen {
	unseen := Unseen{
		Kind:     string(f.Kind),
		Preview:  detect.Preview(detect.Hidden, ""),
		Severity: f.Severity,
		Class:    classOf(d, part, f.Hiding),
		How:      howOf(f, part),
		Fix:      fixOf(f, d),
	}
	if f.Reason == check.Identifier || f.Reason == check.UnshownIdentifier { // the span is the identifier alone
		unseen.Preview = detect.Preview(f.Kind, part.Slice(f.Span))
	}
	return unseen
}

// describeIn is describe for one of a report's findings, with where its value is in plain sight too.
func describeIn(report *check.Report, f check.Finding) Unseen {
	part := report.Parts[f.Part]
	unseen := describe(f, part.Document, part)
	if len(f.StillVisibleOn) == 0 {
		return unseen
	}
	for _, i := range f.StillVisibleOn {
		if shown := report.Parts[i]; shown.Document.Host == nil && shown.IsPage() {
			unseen.StillVisibleOn = append(unseen.StillVisibleOn, i)
		}
	}
	first := report.Parts[f.StillVisibleOn[0]]
	where := "in " + cmp.Or(first.Document.Within(first.Place), "the text")
	if len(unseen.StillVisibleOn) > 0 {
		where = "on " + doc.PageList(unseen.StillVisibleOn)
	}
	unseen.How += "; it is also in plain sight " + where
	return unseen
}

// addUnseen lists the findings on the outermost file's pages with their boxes, and the rest by place.
func (c *Checked) addUnseen(report *check.Report) {
	list := offPageList{indexes: map[offPageKey]int{}}
	for _, f := range report.Unseen {
		if f.File != nil {
			list.addFile(f)
			continue
		}
		part := report.Parts[f.Part]
		if f.Hidden == nil || f.Hidden.Area == nil || part.Document.Host != nil {
			list.add(report, f)
			continue
		}
		if f.Hiding.Deliberate() && slices.ContainsFunc(part.FirstReadings(f.Span), isHiddenIn(part)) {
			continue // it is listed as the text layer has it
		}
		survivor := Survivor{doc.Area{Page: part.Page - 1, Box: geom.BoxOf(*f.Hidden.Area)}, describeIn(report, f)}
		if f.Severity == check.Leak {
			c.Survivors = append(c.Survivors, survivor)
		} else {
			c.Hidden = append(c.Hidden, survivor)
		}
	}
	for i, entry := range list.entries {
		entry.Source = andMore(entry.Source, list.others[i])
		c.OffPage = append(c.OffPage, entry)
	}
	slices.SortStableFunc(c.OffPage, func(a, b OffPage) int { return b.Severity.Rank() - a.Severity.Rank() })
}

func isHiddenIn(part *doc.Part) func(doc.Span) bool {
	isDeliberate := func(h doc.HiddenSpan) bool { return h.Hiding.Deliberate() }
	return func(s doc.Span) bool { return slices.ContainsFunc(part.HiddenIn(s), isDeliberate) }
}

// addLoneMarks lists the signatures and stamps.
func (c *Checked) addLoneMarks(marks []doc.LoneMark) {
	unseen := Unseen{
		Kind: string(detect.Hidden), Preview: detect.Preview(detect.Hidden, ""), Severity: check.Review,
		Class: "signature-or-stamp", How: "a signature, stamp or other short writing cannot be read",
		Fix: "look at it; if it may not go out, redact its area",
	}
	for _, mark := range marks {
		if mark.Area != nil {
			c.Hidden = append(c.Hidden, Survivor{*mark.Area, unseen})
		} else {
			c.OffPage = append(c.OffPage, OffPage{mark.Place, unseen})
		}
	}
}

// An offPageList groups findings, so that a hidden column is one entry however long it is.
type offPageList struct {
	entries []OffPage
	others  []int
	indexes map[offPageKey]int
}

type offPageKey struct {
	document       *doc.Document
	place          string
	hiding         doc.Hiding
	kind           detect.Kind
	severity       check.Outcome
	value          string
	isStillVisible bool
}

func (l *offPageList) add(report *check.Report, f check.Finding) {
	part := report.Parts[f.Part]
	d := part.Document
	isRepeat := part.Blocks[f.Block].Has(doc.Repeat)
	if isRepeat && part.Blocks[f.Block].Hiding == doc.UnusedString {
		return // it is listed at the cell that covers it
	}
	key := offPageKey{d, part.Place, f.Hiding, f.Kind, f.Severity, "", len(f.StillVisibleOn) > 0}
	listsEachValue := d.Kind == doc.PDF && d.Host == nil
	if listsEachValue && f.Kind != detect.Person {
		key.value = detect.Fold(part.Slice(f.Span))
	}
	index, known := l.indexes[key]
	switch {
	case !known:
		l.indexes[key] = len(l.entries)
		l.entries = append(l.entries, OffPage{part.PlaceOf(f.Span), describeIn(report, f)})
		l.others = append(l.others, 0)
		index = len(l.entries) - 1
	case !isRepeat && !listsEachValue:
		l.others[index]++
	}
	if !listsEachValue {
		l.others[index] += f.Others
	}
}

func (l *offPageList) addFile(f check.Finding) {
	l.entries = append(l.entries, OffPage{f.File.Document.Within(""), describe(f, f.File.Parent, nil)})
	l.others = append(l.others, 0)
}
