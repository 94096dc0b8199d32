package redact

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdfedit/pixels"
)

// streamPlan is the edits to one use of a content stream.
type streamPlan struct {
	content.Stream
	splices []splice
	boxes   []geom.Quad
	// respaced says that each run now sets its own spacing, from none.
	respaced bool
}

type splice struct {
	start, end int32
	text       []byte
}

func (s *streamPlan) replace(start, end int32, text []byte) {
	s.splices = append(s.splices, splice{start, end, text})
}

// bytes returns the edited stream. Of splices that overlap, the outer one wins.
func (s *streamPlan) bytes() []byte {
	for _, op := range s.StrayRestores { // they would undo the q that is added
		s.replace(op.Start, op.End, nil)
	}
	slices.SortStableFunc(s.splices, func(a, b splice) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	out, at := append(make([]byte, 0, len(s.Data)*3/2), "q\n"...), int32(0)
	if s.respaced {
		out = append(out, "0 Tc 0 Tw\n"...)
	}
	for _, edit := range s.splices {
		if edit.start >= at {
			out, at = append(append(append(append(out, s.Data[at:edit.start]...), ' '), edit.text...), ' '), edit.end
		}
	}
	out = append(append(out, s.Data[at:]...), '\n')
	if s.OpenText {
		out = append(out, "ET "...)
	}
	out = append(out, strings.Repeat("EMC ", s.OpenSpans)+strings.Repeat("Q ", s.OpenSaves)+"Q\n"...)
	return s.appendBoxes(out)
}

func (s *streamPlan) appendBoxes(out []byte) []byte {
	if len(s.boxes) == 0 {
		return out
	}
	fromPage, _ := s.Matrix.Invert()
	out = append(out, "/Artifact BMC q 0 g\n"...)
	for _, box := range slices.Compact(s.boxes) {
		for i, corner := range box.Transform(fromPage) {
			out = appendOperator(out, []string{"m", "l", "l", "l"}[i], corner.X, corner.Y)
		}
		out = append(out, "h f\n"...)
	}
	return append(out, "Q EMC\n"...)
}

// editor applies plans to a document. A form or image may be drawn in other
// places too, so each edited use gets a copy; the original goes once nothing draws it.
type editor struct {
	survey  *diagnose.Survey
	record  *record
	copies  map[[sha256.Size]byte]cos.Value // equal edits share a copy
	uses    map[int]int                     // of the originals, less those replaced
	dropped map[cos.Identity]bool           // annotations
}

func newEditor(survey *diagnose.Survey, record *record) *editor {
	e := &editor{survey, record, map[[sha256.Size]byte]cos.Value{}, map[int]int{}, map[cos.Identity]bool{}}
	for i := range survey.Facts {
		for _, number := range survey.Facts[i].Drawn {
			e.uses[number]++
		}
	}
	return e
}

func (e *editor) apply(p *plan) error {
	page := e.survey.Pages[p.index]
	if page.Resources.IsNull() {
		page.Set("Resources", cos.Dict{})
		p.streams[0].Resources = page.Key("Resources")
	}
	for _, image := range p.images {
		blanked, err := e.copyOf(image.image, fmt.Append(nil, image.areas), func() (cos.Value, error) {
			return pixels.Overwrite(image.image, image.areas, e.survey.Pictures.Codec)
		})
		if err != nil {
			return err
		}
		drawInstead(p, image.Source, blanked)
		e.record.count(removedPixels, len(image.areas))
	}
	for i := len(p.streams) - 1; i >= 0; i-- { // a form's edit is an edit of the stream that draws it
		if stream := &p.streams[i]; len(stream.splices)+len(stream.boxes) > 0 {
			e.rewrite(p, stream, page)
		}
	}
	for _, properties := range p.properties {
		properties.Delete(standInKeys...)
	}
	e.editAnnotations(p)
	return nil
}

func (e *editor) copyOf(original cos.Value, edit []byte, create func() (cos.Value, error)) (cos.Value, error) {
	if original.Number() == 0 {
		return create()
	}
	e.uses[original.Number()]--
	key := sha256.Sum256(fmt.Append(edit, " ", original.Number()))
	if known, ok := e.copies[key]; ok {
		return known, nil
	}
	created, err := create()
	e.copies[key] = created
	return created, err
}

func (e *editor) rewrite(p *plan, stream *streamPlan, page cos.Page) {
	data := stream.bytes()
	switch stream.Role {
	case content.PageContent:
		page.Set("Contents", e.survey.PDF.NewStream(cos.Dict{}, data))
		return
	case content.Cell: // it repeats, so every use loses the same
		stream.Object.SetData(data)
		return
	}
	edited, _ := e.copyOf(stream.Object, slices.Clip(data), func() (cos.Value, error) {
		clone := stream.Object.Clone()
		clone.SetData(data)
		return clone, nil
	})
	if stream.Role == content.Form {
		drawInstead(p, stream.Call, edited)
		return
	}
	annotation := p.lookOwners[stream.Annotation]
	looks := annotation.Key("AP").Clone()
	if looks.Key("N").Kind() == cos.KindDict {
		states := looks.Key("N").Clone()
		states.Set(annotation.Key("AS").Name(), edited)
		edited = states
	}
	looks.Set("N", edited)
	annotation.Set("AP", looks)
}

// drawInstead replaces an operator by one that draws an XObject.
func drawInstead(p *plan, op content.Source, object cos.Value) {
	stream := &p.streams[op.Stream]
	if stream.Resources.IsNull() {
		stream.Resources = p.streams[0].Resources
	}
	if stream.Resources.Key("XObject").Kind() != cos.KindDict {
		stream.Resources.Set("XObject", cos.Dict{})
	}
	objects, name := stream.Resources.Key("XObject"), fmt.Sprintf("R%d", object.Number())
	for objects.Has(name) && objects.Key(name).Number() != object.Number() {
		name += "a"
	}
	objects.Set(name, object)
	stream.replace(op.Start, op.End, append(cos.AppendName(nil, name), " Do"...))
}

// dropReplaced removes the originals that nothing draws any more, and the dropped annotations.
func (e *editor) dropReplaced() {
	for number, uses := range e.uses {
		if uses <= 0 {
			e.survey.PDF.Remove(e.survey.PDF.Object(number))
		}
	}
	e.record.count(removedAnnotations, dropAnnotations(e.survey, func(a cos.Value) bool { return e.dropped[a.Identity()] }))
}

// dropAnnotations removes annotations with their pop-ups and replies, and counts them.
func dropAnnotations(survey *diagnose.Survey, unwanted func(cos.Value) bool) int {
	count := 0
	for _, page := range survey.Pages {
		var kept, gone []cos.Value
		for _, a := range page.Key("Annots").Items() {
			if unwanted(a) || unwanted(a.Key("IRT")) || a.Key("Subtype").Name() == "Popup" && unwanted(a.Key("Parent")) {
				gone = append(gone, a)
			} else {
				kept = append(kept, a)
			}
		}
		for _, a := range gone {
			survey.PDF.Remove(a) // tags may refer to it too
		}
		if count += len(gone); len(gone) > 0 {
			page.Set("Annots", kept)
		}
	}
	return count
}
