package office

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// A reader turns one part into flows. It visits every node: the vocabularies
// say what is shown and how, and whatever they do not know is read as markup.
type reader struct {
	*part
	body, aside *flow // paragraphs and cells; everything else
	paragraphs  int32
	sheet       *sheetState
	scene       *scene
	names       map[string]bool // of custom elements, already added
	authors     map[string]bool
	covers      map[int32][]cover // by the source offset of a run's text
	floaters    floaters
	headers     wordHeaders
}

// A scope is what a node inherits from the elements around it.
type scope struct {
	hide        hiding
	traits      traits
	back        colour // behind the text
	labels      labels
	runs        *[]run // of the open paragraph
	runHide     hiding
	inserted    bool
	style       string // of a Word paragraph
	tableStyle  string
	styledTable bool       // in a Word table whose style colours cells
	frame       *textFrame // of a DrawingML paragraph
}

func (p *part) read() error {
	r := &reader{part: p}
	first := len(p.pack.doc.flows)
	r.partName()
	switch {
	case p.removal == RemovedSignature:
		p.flagged = authorship
		return nil
	case p.Size() == 0:
		return nil
	case !p.isXML():
		return r.binary()
	case p.isShadowed():
		p.removal = RemovedUnknown
	}
	if err := p.load(); err != nil {
		return err
	}
	sc := scope{hide: p.hide}
	tree := p.tree
	if tree == nil {
		var err error
		if tree, err = xmlscan.Parse(p.src, func(n *xmlscan.Node) bool { return r.stream(n, sc) }); err != nil {
			return err
		}
	}
	r.children(tree, sc)
	r.headers.hideUnused(p)
	p.pack.doc.putAsidesLast(first)
	if p.kind == "slide" {
		p.tree = nil
	}
	return nil
}

// stream reads at once the elements of which a part can have any number.
func (r *reader) stream(n *xmlscan.Node, sc scope) bool {
	switch parent := n.Parent.Local; {
	case parent == "sheetData" && n.Local == "row" && r.pack.book != nil && r.kind != "externalLink":
		r.row(n, sc)
	case parent == "body" && n.Space == ooxml.Word:
		sc.back = r.pack.styles.page(n.Parent.Parent)
		if r.pack.styles != nil {
			r.coverBlock(n)
		}
		r.walk(n, sc)
	case parent == "pivotCacheRecords", parent == "calcChain", parent == "latentStyles":
		r.walk(n, sc)
	default:
		return false
	}
	return true
}

func (r *reader) children(n *xmlscan.Node, sc scope) {
	for c := n.First; c != nil; c = c.Next {
		r.walk(c, sc)
	}
}

func (r *reader) walk(n *xmlscan.Node, sc scope) {
	switch n.Kind {
	case xmlscan.CharData:
		r.text(n, sc)
		return
	case xmlscan.Comment, xmlscan.Instruction:
		if !strings.HasPrefix(n.Text, "xml ") {
			r.note(markup, 0, "", run{text: n.Text, source: sourceOf(n, asMarkup)})
		}
		return
	}
	r.attributes(n, sc)
	var done bool
	switch n.Space {
	case ooxml.Word:
		done = r.word(n, &sc)
	case ooxml.Drawing:
		done = r.drawing(n, &sc)
	case ooxml.Sheet:
		done = r.sheetElement(n, &sc)
	default:
		done = r.other(n, &sc)
	}
	if !done {
		r.children(n, sc)
	}
}

// other handles the elements outside the three main vocabularies.
func (r *reader) other(n *xmlscan.Node, sc *scope) (done bool) {
	if !isStandard(n.Space) {
		r.customName(n.Local)
		r.customName(n.Space)
		return false
	}
	switch n.Local {
	case "Fallback": // repeats its Choice for older programs
		sc.traits |= isRepeat
		sc.hide = markup
	case "sld", "sldLayout", "sldMaster", "notes":
		r.scene = r.survey(n)
	case "sp", "graphicFrame", "grpSp", "wsp", "pic", "cxnSp":
		r.shape(n, sc)
	case "anchor", "inline":
		if r.floating(n, *sc); isTrue(n.Child("docPr").Attr("hidden")) && !sc.hide.routine() {
			sc.hide = hiddenShape
		}
	case "mentions": // of people who become anonymous, at offsets that an edit would move
		r.cleanups = append(r.cleanups, cleanup{n.Start, n.End, "", RemovedAuthorship})
	case "rect", "roundrect", "shape", "oval":
		r.legacyShape(n, sc)
	case "div", "text":
		r.paragraph(n, *sc)
		return true
	case "strCache", "numCache", "multiLvlStrCache", "strLit", "numLit", "strDim", "numDim", "datalabelsRange":
		sc.hide = r.chartHiding().within(sc.hide)
	case "r": // of an equation
		sc.runHide = r.pack.styles.hiding(n, *sc).within(sc.runHide)
	case "ink":
		r.gap(finding.Review, "handwriting is not read")
	}
	return false
}

// chartHiding tells a chart that mirrors its own workbook from one whose data is found nowhere else.
func (r *reader) chartHiding() hiding {
	external := func(rel ooxml.Relationship) bool { return rel.External }
	if r.pack.book != nil && !slices.ContainsFunc(r.rels, external) {
		return chartCopy
	}
	return chartCache
}

func isStandard(space string) bool {
	for _, root := range []string{
		"http://schemas.openxmlformats.org/", "http://schemas.microsoft.com/", "urn:schemas-microsoft-com:",
		"http://purl.org/dc/", "http://www.w3.org/", "http://schemas.libreoffice.org/",
	} {
		if strings.HasPrefix(space, root) {
			return true
		}
	}
	return false
}

// customName adds a name from somebody's own schema. It cannot be edited, so a value in it removes the part.
func (r *reader) customName(name string) {
	if r.names == nil {
		r.names = map[string]bool{}
	}
	if !r.names[name] && (r.hide == customData || r.hide == leftover) {
		r.names[name] = true
		r.note(markup, isOpaque, "", run{text: name, source: source{form: asPart}})
	}
}

// note adds a unit that is no part of the running text.
func (r *reader) note(hide hiding, t traits, label string, runs ...run) {
	if hasText(runs) {
		r.flow(&r.aside, false).add(unit{hide: hide, traits: t}, labels{header: label}, runs...)
	}
}

// flow returns the flow to add to, starting a new one when the last is full.
func (r *reader) flow(current **flow, prose bool) *flow {
	limit := int32(flowSize)
	if prose {
		limit *= 16 // a cut loses the context between two paragraphs
	}
	if full := *current; full == nil || full.size() > limit {
		f := &flow{part: r.part, aside: current == &r.aside, prose: prose}
		if full != nil {
			f.text.Grow(int(limit) + 1024)
			f.units, f.pieces = make([]unit, 0, len(full.units)*33/32), make([]piece, 0, len(full.pieces)*33/32)
		}
		*current, r.pack.doc.flows = f, append(r.pack.doc.flows, f)
	}
	return *current
}

func hasText(runs []run) bool {
	for i := range runs {
		if !isBlank(runs[i].text) {
			return true
		}
	}
	return false
}

func sourceOf(n *xmlscan.Node, f form) source {
	return source{from: int32(n.Start), to: int32(n.End), form: f}
}

func attrSource(a xmlscan.Attr, f form) source {
	return source{from: int32(a.Start), to: int32(a.Start + len(a.Raw)), form: f}
}
