package diagnose

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Holding is a carrier with what it says.
type Holding struct {
	Carrier
	Text string
	// Label is the name that a form gives the value, which helps to recognise it.
	Label string
	// Problem says why Text may not be all of it.
	Problem string
	// Glyphs are those that it would draw, if it is page content.
	Glyphs content.Usage

	authorship bool
	wasPage    bool   // it is content or a field value that a page once had
	typeset    bool   // viewers show it, though no stream draws it
	pictured   bool   // its words were read from pixels or outlines
	giveaway   string // why it is a leak whatever it says
}

// offPage is all that a file holds besides what its pages draw.
type offPage struct {
	holdings  []Holding
	revisions int
}

// Labelled returns the text as the detector should see it.
func (h *Holding) Labelled() string {
	if h.Label == "" {
		return h.Text
	}
	return h.Label + ": " + h.Text
}

// WithoutLabel turns findings in Labelled into findings in Text.
func (h *Holding) WithoutLabel(findings []detect.Finding) []detect.Finding {
	var inText []detect.Finding
	for _, f := range findings {
		if skip := len(h.Labelled()) - len(h.Text); f.End > skip {
			f.Start, f.End = max(f.Start-skip, 0), f.End-skip
			inText = append(inText, f)
		}
	}
	return inText
}

func (s *Survey) readOffPage(ctx context.Context, env *job.Env, depth int) (*offPage, error) {
	s.offPage.Lock()
	defer s.offPage.Unlock()
	if s.offPage.found != nil {
		return s.offPage.found, nil
	}
	history := s.PDF.History()
	own := s.sealing(history.Residue)
	w := s.walk(own)
	carriers := slices.DeleteFunc(w.carriers, own.isName)
	var orphans []cos.Value
	for v := range s.PDF.Objects() {
		if !w.seen[v.Number()] {
			orphans = append(orphans, v)
		}
	}
	orphanClass := Orphan
	if history.Revisions > 0 {
		orphanClass = Prior
	}
	carriers = append(append(carriers, leftOvers(orphanClass, orphans)...), leftOvers(Prior, history.Objects)...)

	r := newHoldingReader(ctx, env, s, carriers, depth)
	maps.Copy(r.drawn, w.glyphParts)
	for i := range carriers {
		if r.read(&carriers[i]); i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	r.readPageNotes()
	r.readResidue(slices.DeleteFunc(history.Residue, own.isSeal))
	r.add(own.licensee())
	if len(s.PDF.Damaged) > 0 {
		r.add(Holding{Carrier: Carrier{Class: Other, Page: -1}, Problem: "some objects are damaged or nested too deeply to read"})
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	s.offPage.found = &offPage{r.holdings, history.Revisions}
	return s.offPage.found, nil
}

type holdingReader struct {
	*Survey
	ctx      context.Context
	env      *job.Env
	depth    int // of attachments
	unpacked *nest
	holdings []Holding

	drawn       map[cos.Identity]bool
	owners      map[int]int // from a content stream's number to its page's
	pageIndexes map[int]int
	fields      map[cos.Identity]int // from a blacked-out annotation or field to its page
	bare        map[cos.Identity]int // likewise, those that viewers draw themselves
	interpreter *content.Interpreter
	builder     layout.Builder
}

func newHoldingReader(ctx context.Context, env *job.Env, s *Survey, carriers []Carrier, depth int) *holdingReader {
	r := &holdingReader{
		Survey: s, ctx: ctx, env: env, depth: depth, unpacked: cmp.Or(s.nest, &nest{}), holdings: make([]Holding, 0, len(carriers)),
		drawn: map[cos.Identity]bool{}, owners: map[int]int{}, pageIndexes: map[int]int{},
		fields:      s.fieldsOf(func(f *PageFacts) []cos.Value { return f.marked.annotations }),
		bare:        s.fieldsOf(func(f *PageFacts) []cos.Value { return f.bare }),
		interpreter: content.NewInterpreter(s.Library),
	}
	own := func(page cos.Value) {
		for _, stream := range page.Key("Contents").List() {
			r.drawn[stream.Identity()], r.owners[stream.Number()] = true, page.Number()
		}
	}
	for i, page := range s.Pages {
		r.pageIndexes[page.Number()] = i
		own(page.Value)
		for _, number := range s.Facts[i].Drawn {
			r.drawn[s.PDF.Object(number).Identity()] = true
		}
	}
	for i := range carriers {
		if v := carriers[i].Value; v.Kind() == cos.KindDict && !carriers[i].IsKey { // a lost page reads its own content
			own(v)
		}
	}
	return r
}

func (r *holdingReader) add(h Holding) {
	if h.Text != "" || h.Problem != "" || h.Class == Unused || h.giveaway != "" || h.authorship || h.Class == Attachment {
		r.holdings = append(r.holdings, h)
	}
}

func (r *holdingReader) read(c *Carrier) {
	switch h := (Holding{Carrier: *c}); {
	case c.IsKey || c.Value.Kind() <= cos.KindName:
		r.readString(h)
	case c.Value.Kind() == cos.KindDict:
		h.wasPage = true
		r.readScene(h, r.interpreter.Page(cos.PageOf(c.Value), content.Graphics))
	default:
		r.readStream(h)
		r.env.Progress(len(r.Pages), len(r.Pages))
	}
}

func (r *holdingReader) readPageNotes() {
	for page := range r.Facts {
		facts, place := &r.Facts[page], Carrier{Class: PageData, Page: page}
		for _, text := range facts.marked.actualTexts {
			if r.tellsMore(page, text) {
				r.add(Holding{Carrier: place, Text: text, giveaway: "the text that is copied or read aloud still says what is blacked out"})
			}
		}
		for _, text := range slices.Compact(slices.Sorted(slices.Values(facts.Notes))) {
			r.add(Holding{Carrier: place, Text: text})
		}
	}
}

func (r *holdingReader) readResidue(lines [][]byte) {
	var text []byte
	for _, line := range lines {
		if !bytes.HasPrefix(line, []byte("%PDF-")) && !bytes.HasPrefix(line, []byte("%%EOF")) {
			text = append(append(text, line...), '\n')
		}
	}
	r.add(Holding{Carrier: Carrier{Class: Residue, Page: -1}, Text: strings.ToValidUTF8(string(text), " ")})
}
