package cos

import (
	"errors"
	"fmt"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// Page is a page dictionary. It is null where the page tree names a page that
// cannot be read.
type Page struct {
	Value
	// Resources, the boxes and the rotation include what the page inherits.
	Resources Value
	MediaBox  geom.Rect
	CropBox   geom.Rect // the part that is shown
	Rotate    int       // 0, 90, 180 or 270
}

// Pages walks the page tree. It does not trust /Count, and where the tree
// loops or repeats a branch, it reads that branch once.
func (d *Document) Pages() ([]Page, error) {
	walk := pageWalk{nodes: map[int]bool{}}
	err := walk.visit(d.Catalog().Key("Pages"), Page{MediaBox: letter()}, 0)
	if walk.loops && len(walk.pages) == 0 {
		err = errPageTree
	}
	return walk.pages, err
}

var errPageTree = errors.New("the PDF is damaged: its page tree loops or is nested too deeply")

type pageWalk struct {
	pages []Page
	nodes map[int]bool
	loops bool
}

func (w *pageWalk) visit(node Value, inherited Page, depth int) error {
	page := inherited.with(node)
	kids := node.Key("Kids")
	if kids.Kind() != KindArray {
		if node.Key("Type").Name() == "Pages" {
			return nil
		}
		if len(w.pages) == MaxPages {
			return fmt.Errorf("the PDF has more than the limit of %d pages: split it", MaxPages)
		}
		if page.CropBox = page.CropBox.Intersect(page.MediaBox); page.CropBox.Empty() {
			page.CropBox = page.MediaBox
		}
		w.pages = append(w.pages, page)
		return nil
	}
	if depth > MaxDepth {
		return errPageTree
	}
	for _, number := range []int{node.number, kids.number} {
		if number != 0 && w.nodes[number] {
			w.loops = true
			return nil
		}
		w.nodes[number] = true
	}
	for _, kid := range kids.Items() {
		if err := w.visit(kid, page, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// with returns the page that node makes of what it inherits from p.
func (p Page) with(node Value) Page {
	p.Value = node
	if node.Has("Resources") {
		p.Resources = node.Key("Resources")
	}
	if box := node.Key("MediaBox").Rect(); !box.Empty() {
		p.MediaBox = box
	}
	if box := node.Key("CropBox").Rect(); !box.Empty() {
		p.CropBox = box
	}
	if rotate := node.Key("Rotate"); rotate.IsNumber() {
		p.Rotate = (rotate.Int()/90%4 + 4) % 4 * 90
	}
	return p
}

// PageOf reads a page dictionary that is not, or no longer, in the page tree.
func PageOf(v Value) Page {
	return Page{Value: v, Resources: v.Inherited("Resources"), MediaBox: letter(), CropBox: letter()}.with(v)
}

func letter() geom.Rect { return geom.Rect{X1: 612, Y1: 792} }
