package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// Class says what sort of place holds something off the page.
type Class string

// The classes of Carrier.
const (
	Metadata     Class = "metadata"
	Bookmark     Class = "bookmark"
	Field        Class = "form-field"
	XFA          Class = "xfa"
	Comment      Class = "annotation"
	Link         Class = "link"
	Tag          Class = "tag"
	Script       Class = "javascript"
	Attachment   Class = "attachment"
	Thumbnail    Class = "thumbnail"
	PrivateData  Class = "private-data"
	Signature    Class = "signature"
	Destination  Class = "destination"
	Unused       Class = "unused-content" // a form, image or page that nothing shows
	PageData     Class = "page-data"      // in a page's dictionary or content, but not drawn
	PictureNotes Class = "image-metadata"
	Other        Class = "object"
	Orphan       Class = "orphan-object"
	Prior        Class = "prior-revision"
	Residue      Class = "stray-bytes"
)

// Carrier is a string, name, stream or lost page, and where it is.
type Carrier struct {
	Class Class
	Page  int // the page that it belongs to, or -1
	Value cos.Value
	// Dict is the nearest dictionary around it, and Key its entry there. If that
	// entry is an array, the value is item Index of Array.
	Dict  cos.Value
	Key   string
	Array cos.Value
	Index int
	// IsKey says that what is carried is Key itself.
	IsKey bool
}

// Source names the place for people.
func (c *Carrier) Source() string {
	if c.Page < 0 || c.Class == Field {
		return string(c.Class)
	}
	return fmt.Sprintf("%s:page%d", c.Class, c.Page+1)
}

// IsLeftOver reports whether the file's current objects do not lead to the carrier.
func (c *Carrier) IsLeftOver() bool {
	return c.Class == Orphan || c.Class == Prior || c.Class == Residue
}

// walker lists the carriers in a graph of objects. It has its own queue, since
// chains of bookmarks are as long as the document.
type walker struct {
	seen     []bool // by object number
	queue    []Carrier
	carriers []Carrier
	// glyphParts are the forms, images and patterns that Type 3 glyphs may draw.
	glyphParts map[cos.Identity]bool
	shallow    bool // references are not followed
}

// walk lists every carrier that the trailer leads to.
func (d *Document) walk(own sealing) *walker {
	w := walker{seen: make([]bool, d.PDF.Len()), glyphParts: map[cos.Identity]bool{}, carriers: make([]Carrier, 0, min(d.PDF.Len()/2, 1<<16))}
	own.skip(&w)
	for _, page := range d.Pages {
		w.seen[page.Number()] = true
	}
	w.seen[d.PDF.Catalog().Number()], w.seen[d.PDF.Trailer().Key("Encrypt").Number()] = true, true
	w.reach(Carrier{Class: Metadata, Page: -1, Value: d.PDF.Trailer().Key("Info"), Dict: d.PDF.Trailer(), Key: "Info"})
	w.drain()
	for i, page := range d.Pages {
		if page.Kind() == cos.KindDict { // any other is reported as missing
			w.enter(Carrier{Class: PageData, Page: i, Value: page.Value}, 0)
			w.drain()
		}
	}
	w.enter(Carrier{Class: Other, Page: -1, Value: d.PDF.Catalog()}, 0)
	w.drain()
	return &w
}

// leftOvers lists the carriers in objects that the trailer does not lead to.
func leftOvers(class Class, objects []cos.Value) []Carrier {
	w := walker{shallow: true}
	for _, v := range objects {
		w.enter(Carrier{Class: class, Page: -1, Value: v}, 0)
	}
	return w.carriers
}

func (w *walker) drain() {
	for len(w.queue) > 0 {
		next := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		w.enter(next, 0)
	}
}

// reach queues an indirect object that is new. A string is listed for each
// place that refers to it, so that each can be edited.
func (w *walker) reach(c Carrier) {
	number := c.Value.Number()
	if w.shallow || w.seen[number] && c.Value.Kind() != cos.KindString {
		return
	}
	w.seen[number], w.queue = true, append(w.queue, c)
}

func (w *walker) child(c Carrier, depth int) {
	if c.Value.Number() != 0 {
		w.reach(c)
	} else if depth <= 2*cos.MaxDepth {
		w.enter(c, depth)
	}
}

func (w *walker) enter(c Carrier, depth int) {
	switch v := c.Value; v.Kind() {
	case cos.KindString:
		if !isMachineString(&c) {
			w.carriers = append(w.carriers, c)
		}
	case cos.KindName:
		if isChosenName(&c) {
			w.carriers = append(w.carriers, c)
		}
	case cos.KindArray:
		c.Array = v
		for c.Index, c.Value = range v.Items() {
			if c.Value.Kind() >= cos.KindString || c.Value.Number() != 0 {
				w.child(c, depth+1)
			}
		}
	case cos.KindDict, cos.KindStream:
		w.enterDict(c, depth)
	}
}

func (w *walker) enterDict(c Carrier, depth int) {
	dict := c.Value
	lostPage := dict.Key("Type").Name() == "Page" && (c.Key != "" || c.IsLeftOver())
	if !c.IsLeftOver() {
		c.Class = classOfDict(&c, lostPage)
	}
	if dict.Kind() == cos.KindStream || lostPage {
		w.carriers = append(w.carriers, c)
	}
	if dict.Has("CharProcs") && !w.shallow {
		w.addGlyphParts(dict, 0)
	}
	for key, entry := range dict.Entries() {
		next := Carrier{Class: c.Class, Page: c.Page, Value: entry, Dict: dict, Key: key}
		if !c.IsLeftOver() {
			next.Class = classOfKey(key, c.Class)
		}
		if hasChosenKeys(&c) && key != "Off" && key != "Yes" {
			named := next
			named.IsKey = true
			w.carriers = append(w.carriers, named)
		}
		if key == "Parent" && next.Class == PageData {
			next.Page = -1
		}
		w.child(next, depth+1)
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

func classOfDict(c *Carrier, lostPage bool) Class {
	switch subtype := c.Value.Key("Subtype").Name(); {
	case lostPage:
		return Unused
	case subtype == "Widget":
		return Field
	case subtype == "Link":
		return Link
	case c.Value.Has("EF"):
		return Attachment
	case c.Value.Has("ByteRange"):
		return Signature
	case c.Value.Has("P") && c.Value.Has("S") && c.Value.Key("P").Kind() == cos.KindDict:
		return Tag
	}
	return c.Class
}

func classOfKey(key string, outer Class) Class {
	switch key {
	case "Metadata":
		return Metadata
	case "Outlines":
		return Bookmark
	case "AcroForm":
		return Field
	case "XFA":
		return XFA
	case "Annots":
		return Comment
	case "StructTreeRoot":
		return Tag
	case "JS", "JavaScript":
		return Script
	case "EmbeddedFiles", "AF":
		return Attachment
	case "Thumb":
		return Thumbnail
	case "PieceInfo", "SpiderInfo":
		return PrivateData
	case "DSS":
		return Signature
	case "Dests":
		return Destination
	}
	return outer
}

// isMachineString reports whether a string is data for the viewer, not words.
func isMachineString(c *Carrier) bool {
	switch c.Key {
	case "DA", "DS", "Registry", "Ordering", "CharSet", "Panose", "CheckSum", "Lang", "M", "CreationDate", "ModDate", "LastModified", "Cert", "DigestValue":
		return true
	case "Contents":
		return c.Dict.Has("ByteRange")
	}
	return c.Array.Index(0).Name() == "Indexed"
}

// isChosenName reports whether a name is one that a person made up: a
// destination, the state of a button, or a property of the document.
func isChosenName(c *Carrier) bool {
	if !c.Array.IsNull() || c.Dict.IsNull() {
		return false
	}
	isState := c.Class == Field && (c.Key == "AS" || c.Key == "V" || c.Key == "DV") && c.Value.Name() != "Off" && c.Value.Name() != "Yes"
	return isState || c.Dict.Identity() == c.Dict.Doc().Trailer().Key("Info").Identity() || c.Key == "Dest" || c.Key == "D" && strings.HasPrefix(c.Dict.Key("S").Name(), "GoTo")
}

func hasChosenKeys(c *Carrier) bool {
	isStates := c.Class == Field && slices.Contains([]string{"N", "D", "R"}, c.Key) && c.Value.Kind() == cos.KindDict && !c.Value.Has("S")
	return isStates || c.Key == "Info" && c.Class == Metadata || c.Key == "Dests" && c.Dict.Has("Pages")
}

// isValue reports whether the carrier is a form field's value.
func (c *Carrier) isValue() bool { return c.Key == "V" || c.Key == "DV" || c.Key == "RV" }

// isTyped reports whether the carrier is what a viewer sets in type for a field or a text box.
func (c *Carrier) isTyped() bool {
	return c.isValue() || c.Key == "Contents" && c.Dict.Key("Subtype").Name() == "FreeText"
}

// isAuthorship reports whether the carrier says who wrote, commented or signed.
func (c *Carrier) isAuthorship() bool {
	if c.IsKey {
		return false
	}
	subtype := c.Dict.Key("Subtype").Name()
	return c.Key == "T" && c.Dict.Has("Rect") && subtype != "Widget" && subtype != "" ||
		c.Dict.Has("ByteRange") || slices.Contains([]string{"author", "lastmodifiedby", "manager", "company"}, strings.ToLower(c.Key)) ||
		strings.HasPrefix(c.Key, "_Author")
}
