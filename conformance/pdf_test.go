package conformance

import (
	"fmt"
	"net/url"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

var pdfFormat = &format{
	name: "pdf",
	ways: []way{plainSight, covered, sameColour, markedToRedact, invisible, tiny, clipped, offPage, switchedOff,
		earlierRevision, orphanedData, orphanedPage, undrawn, strayBytes, privateData,
		comment, altText, link, property, bookmark, script, formField, damaged},
	inline: []way{invisible, tiny, clipped, switchedOff},
	write:  writePDF,
}

// The page is set in 10-point Courier.
const (
	leftMargin  = 72
	firstLine   = 720
	lineSpacing = 30
	letterWidth = 6
)

const pageSizedForm = "/Type/XObject/Subtype/Form/BBox[0 0 612 792]/Resources<<" + pdftest.Fonts + ">>"

// A pdfWriter collects the parts of a one-page file. A way off the page can be used once in a file.
type pdfWriter struct {
	pdftest.File
	content, resources, forms, annotations string
	earlier, stray                         string
	layer                                  string // one that is switched off
}

func writePDF(lines []line, inner *file) []byte {
	var w pdfWriter
	for i, l := range lines {
		x := leftMargin
		for _, p := range l {
			w.add(p, x, firstLine-i*lineSpacing)
			if p.way == plainSight { // so that hidden pieces leave the look of the line as it was
				x += letterWidth * len(p.text)
			}
		}
	}
	if inner != nil {
		name, data := "enclosure."+inner.format.name, w.Stream("/Type/EmbeddedFile", string(inner.data))
		spec := w.Add(fmt.Sprintf("<</Type/Filespec/F(%s)/EF<</F %s>>>>", name, data))
		w.Catalog += fmt.Sprintf("/Names<</EmbeddedFiles<</Names[(%s) %s]>>>>", name, spec)
	}
	return w.finish()
}

func (w *pdfWriter) add(p piece, x, y int) {
	show := func(size float64, x int) string {
		return fmt.Sprintf("BT /F3 %g Tf %d %d Td (%s) Tj ET\n", size, x, y, p.text)
	}
	text, width := show(10, x), letterWidth*len(p.text)
	box := fmt.Sprintf("%d %d %d 15 re f\n", x-2, y-4, width+4)
	rect := fmt.Sprintf("/Rect[%d %d %d %d]", x-2, y-4, x+width+2, y+11)
	switch p.way {
	case plainSight:
		w.content += text
	case covered:
		w.content += text + box
	case sameColour:
		w.content += box + text
	case markedToRedact:
		w.content += text
		w.annotations += "<</Type/Annot/Subtype/Redact" + rect + ">>"
	case invisible:
		w.content += "q 3 Tr " + text + "Q\n"
	case tiny:
		w.content += show(0.2, x)
	case clipped:
		w.content += "q 0 0 9 9 re W n " + text + "Q\n"
	case offPage:
		w.content += show(10, 700)
	case switchedOff:
		if w.layer == "" {
			w.layer = w.Add("<</Type/OCG/Name(layer)>>")
			w.Catalog += fmt.Sprintf("/OCProperties<</OCGs[%s]/D<</OFF[%[1]s]>>>>", w.layer)
			w.resources += "/Properties<</L " + w.layer + ">>"
		}
		w.content += "/OC /L BDC " + text + "EMC\n"
	case earlierRevision:
		w.earlier += text
	case orphanedData:
		w.Add("<</Note(" + p.text + ")>>")
	case orphanedPage:
		w.Stream("", text)
	case undrawn:
		w.forms += "/Old " + w.Stream(pageSizedForm, text)
	case strayBytes:
		w.stray = p.text + "\n"
	case privateData:
		w.Catalog += "/PieceInfo<</Editor<</Private(" + p.text + ")>>>>"
	case comment:
		w.annotations += "<</Type/Annot/Subtype/Text/Rect[9 9 29 29]/Contents(" + p.text + ")>>"
	case altText:
		figure := w.Add("<</Type/StructElem/S/Figure/Alt(" + p.text + ")>>")
		w.Catalog += "/StructTreeRoot " + w.Add("<</Type/StructTreeRoot/K "+figure+">>")
	case link:
		w.annotations += "<</Type/Annot/Subtype/Link/Rect[40 9 60 29]/A<</S/URI/URI(" + address(p.text) + ")>>>>"
	case property:
		w.Trailer = "/Info " + w.Add("<</Subject("+p.text+")>>")
	case bookmark:
		w.Catalog += "/Outlines " + w.Add("<</First "+w.Add("<</Title("+p.text+")>>")+">>")
	case script:
		w.Catalog += "/OpenAction<</S/JavaScript/JS(var note = '" + p.text + "';)>>"
	case formField:
		const hiddenFlag = "/F 2"
		field := w.Add("<</Type/Annot/Subtype/Widget/FT/Tx/T(entry)/V(" + p.text + ")" + hiddenFlag + rect + ">>")
		w.annotations += " " + field + " "
		w.Catalog += "/AcroForm<</Fields[" + field + "]>>"
	case damaged:
		w.forms += "/Lost " + w.Stream(pageSizedForm+"/Filter/FlateDecode", "\xff\xfe\xfd\xfc")
		w.content += "/Lost Do\n"
	default:
		panic("a PDF has no " + p.way)
	}
}

func (w *pdfWriter) finish() []byte {
	contents := w.Next(0)
	w.Page(w.content+w.earlier, w.resources+"/XObject<<"+w.forms+">>", "/Annots["+w.annotations+"]")
	if w.earlier != "" {
		return append(w.Updated(contents, pdftest.Stream("", w.content)), w.stray...)
	}
	return append(w.Bytes(), w.stray...)
}

// address returns a link's target that holds the text.
func address(text string) string { return "https://example.com/?q=" + url.PathEscape(text) }
