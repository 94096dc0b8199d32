package pdf

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// An inventory lists, without reading them, all the entries of a file that may hold words.
type inventory struct {
	// entries has the current ones first, and then the left-over ones.
	entries []Entry
	// glyphParts are the forms, images and patterns that Type 3 glyphs may draw.
	glyphParts map[cos.Identity]bool
	strayLines [][]byte
	revisions  int
	licensee   string
}

func (f *File) takeInventory(data []byte, report *Report) *inventory {
	history := f.PDF.History()
	own := findSealing(data, history.Residue, report)
	w := walker{
		inventory: inventory{
			glyphParts: map[cos.Identity]bool{}, revisions: history.Revisions, licensee: own.licensee(),
			strayLines: slices.DeleteFunc(history.Residue, own.isSeal),
		},
		seen: make([]bool, f.PDF.Len()), streamsOnly: f.textOnly,
	}
	if own.report != nil {
		w.seen[own.report.Spec.Number()], w.seen[own.report.Stream.Number()] = true, true
	}
	w.walkCurrent(f)
	w.entries = slices.DeleteFunc(w.entries, own.isReportName)

	w.leftOver = true
	unreached := doc.Orphan
	if history.Revisions > 0 {
		unreached = doc.PriorRevision
	}
	for v := range f.PDF.Objects() {
		if !w.seen[v.Number()] {
			w.enter(Entry{Class: unreached, Page: noPage, Value: v}, 0)
		}
	}
	for _, v := range history.Objects {
		w.enter(Entry{Class: doc.PriorRevision, Page: noPage, Value: v}, 0)
	}
	return &w.inventory
}

// walker fills an inventory from a graph of objects. It has a stack of its own,
// since chains of bookmarks are as long as the document.
type walker struct {
	inventory
	seen        []bool // by object number
	pending     []Entry
	streamsOnly bool // strings and names are left out
	leftOver    bool // references are not followed, and classes do not change
}

// walkCurrent lists all that the trailer leads to. Pages come before the catalog,
// so that what both lead to is said to be on its page.
func (w *walker) walkCurrent(f *File) {
	trailer, catalog := f.PDF.Trailer(), f.PDF.Catalog()
	for _, page := range f.Pages {
		w.seen[page.Number()] = true
	}
	w.seen[catalog.Number()], w.seen[trailer.Key("Encrypt").Number()] = true, true
	w.follow(Entry{Class: doc.Property, Page: noPage, Value: trailer.Key("Info"), Dict: trailer, Key: "Info"})
	w.drain()
	for i, page := range f.Pages {
		if page.Kind() == cos.KindDict { // any other is reported as missing
			w.enter(Entry{Class: doc.PageData, Page: i, Value: page.Value}, 0)
			w.drain()
		}
	}
	w.enter(Entry{Class: doc.Markup, Page: noPage, Value: catalog}, 0)
	w.drain()
}

func (w *walker) drain() {
	for len(w.pending) > 0 {
		next := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		w.enter(next, 0)
	}
}

// follow puts a new indirect object on the stack. A string is listed for each
// place that refers to it, so that each can be edited.
func (w *walker) follow(e Entry) {
	if w.leftOver {
		return
	}
	if number := e.Value.Number(); !w.seen[number] || e.Value.Kind() == cos.KindString {
		w.seen[number] = true
		w.pending = append(w.pending, e)
	}
}

func (w *walker) visit(e Entry, depth int) {
	if e.Value.Number() != 0 {
		w.follow(e)
	} else if depth <= 2*cos.MaxDepth {
		w.enter(e, depth)
	}
}

// matters reports whether a value can be, or lead to, an entry of the inventory.
func (w *walker) matters(v cos.Value) bool {
	if w.streamsOnly {
		return v.Kind() >= cos.KindArray
	}
	return v.Kind() >= cos.KindString || v.Number() != 0
}

func (w *walker) enter(e Entry, depth int) {
	v := e.Value
	if !w.matters(v) {
		return
	}
	switch v.Kind() {
	case cos.KindString:
		if !e.isViewerString() {
			w.entries = append(w.entries, e)
		}
	case cos.KindName:
		if e.isUserName() {
			w.entries = append(w.entries, e)
		}
	case cos.KindArray:
		e.Array = v
		for i, item := range v.Items() {
			if w.matters(item) {
				e.Index, e.Value = i, item
				w.visit(e, depth+1)
			}
		}
	case cos.KindDict, cos.KindStream:
		w.enterDict(e, depth)
	}
}

func (w *walker) enterDict(e Entry, depth int) {
	dict := e.Value
	isLostPage := dict.Key("Type").Name() == "Page" && (e.Key != "" || w.leftOver)
	switch {
	case w.leftOver:
	case isLostPage:
		e.Class = doc.Undrawn
	default:
		e.Class = classOfDict(dict, e.Class)
	}
	if dict.Kind() == cos.KindStream || isLostPage {
		w.entries = append(w.entries, e)
	}
	if !w.leftOver && dict.Has("CharProcs") {
		w.addGlyphParts(dict, 0)
	}
	listsKeys := !w.streamsOnly && e.hasUserKeys()
	for key, value := range dict.Entries() {
		child := Entry{Class: e.Class, Page: e.Page, Value: value, Dict: dict, Key: key}
		if !w.leftOver {
			child.Class = classOfKey(key, e.Class)
		}
		if listsKeys && !isStandardState(key) {
			named := child
			named.IsKey = true
			w.entries = append(w.entries, named)
		}
		if key == "Parent" && child.Class == doc.PageData { // the page tree belongs to no one page
			child.Page = noPage
		}
		if w.matters(value) {
			w.visit(child, depth+1)
		}
	}
}

func (w *walker) addGlyphParts(owner cos.Value, depth int) {
	for _, category := range []string{"XObject", "Pattern", "ExtGState"} {
		for part := range owner.Key("Resources").Key(category).Children() {
			if category == "ExtGState" {
				part = part.Key("SMask").Key("G")
			}
			if part.Kind() == cos.KindStream && !w.glyphParts[part.Identity()] && depth < cos.MaxDepth {
				w.glyphParts[part.Identity()] = true
				w.addGlyphParts(part, depth+1)
			}
		}
	}
}
