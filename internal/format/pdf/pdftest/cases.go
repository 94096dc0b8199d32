package pdftest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
)

// Secret is the value that every leak in Cases hides.
const Secret = "536-90-4399"

// Case is a file with a known outcome.
type Case struct {
	Name string
	// Class is the class of its leak, or "" if it only looks like one.
	Class string
	PDF   []byte
}

// Pieces of the page on which the cases are built. The value is at (200, 700).
const (
	lead        = "BT /F1 12 Tf 101 700 Td (Taxpayer number) Tj ET\n"
	value       = "BT /F1 12 Tf 200 700 Td (" + Secret + ") Tj ET\n"
	plain       = "BT /F1 12 Tf 200 700 Td (is pending) Tj ET\n"
	tail        = "BT /F1 12 Tf 272 700 Td (remains unchanged) Tj ET\n"
	box         = "198 696 72 15 re f\n"
	wholePage   = "0 0 612 792 re f "
	throughMask = "q /G gs " + wholePage + "Q "
	rect        = "/Rect[198 696 270 711]"
	line        = lead + value + tail
	honest      = lead + plain + tail
	sound       = lead + tail + box // properly redacted
)

func page(content, resources, entries string) []byte {
	return build(func(f *File) { f.Page(content, resources, entries) })
}

func build(fill func(*File)) []byte {
	var f File
	fill(&f)
	return f.Bytes()
}

func annotated(content, annotation string) []byte {
	return page(content, "", "/Annots[<</Type/Annot"+annotation+">>]")
}

func catalogued(entries func(*File) string) []byte {
	return build(func(f *File) {
		f.Page(sound, "", "")
		f.Catalog = entries(f)
	})
}

func form(f *File, content string) string {
	return f.Stream("/Type/XObject/Subtype/Form/BBox[0 0 612 792]/Resources<<"+Fonts+">>", content)
}

// patterned returns a page that selects a pattern as large as itself, and goes on with content.
func patterned(cell, content string) []byte {
	return build(func(f *File) {
		pattern := f.Stream("/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 612 792]/XStep 612/YStep 792/Resources<<"+Fonts+">>", cell)
		f.Page("/Pattern cs /P scn "+content, "/Pattern<</P "+pattern+">>", "")
	})
}

// masked returns a page on which /G sets a soft mask.
func masked(mask, content string) []byte {
	return build(func(f *File) {
		group := f.Stream("/Subtype/Form/BBox[0 0 612 792]/Group<</S/Transparency/CS/DeviceGray>>/Resources<<"+Fonts+">>", mask)
		f.Page(content, "/ExtGState<</G<</SMask<</S/Luminosity/G "+group+">>>>>>", "")
	})
}

// Attached returns a properly redacted page with one attachment.
func Attached(name string, data []byte) []byte {
	return catalogued(func(f *File) string {
		spec := f.Add(fmt.Sprintf("<</Type/Filespec/F(%s)/EF<</F %s>>>>", name, f.Stream("/Type/EmbeddedFile", string(data))))
		return fmt.Sprintf("/Names<</EmbeddedFiles<</Names[(%s) %s]>>>>", name, spec)
	})
}

func zipped(name, data string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	entry, _ := archive.Create(name) // a Buffer does not fail
	_, _ = entry.Write([]byte(data))
	_ = archive.Close()
	return out.Bytes()
}

func repeat(n int, format func(i int) string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(format(i))
	}
	return out.String()
}

// Cases returns a file for each way in which a redaction fails, and harmless look-alikes.
func Cases() []Case { return append(append(markCases(), unseenCases()...), offPageCases()...) }

func markCases() []Case {
	hatching := "1.3 w " + repeat(52, func(i int) string { return fmt.Sprintf("%g 695 m %g 712 l S ", 190+1.5*float64(i), 196+1.5*float64(i)) })
	tiled := func(content, cell string) []byte {
		return build(func(f *File) {
			pattern := f.Stream("/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 4 4]/XStep 4/YStep 4/Resources<<>>", cell)
			f.Page(content+"/Pattern cs /P scn "+box, "/Pattern<</P "+pattern+">>", "")
		})
	}
	const gradient = "/Shading<</S<</ShadingType 2/ColorSpace/DeviceGray/Coords[198 0 270 0]/Function<</FunctionType 2/Domain[0 1]/C0[0]/C1[0.5]/N 1>>>>>>"
	return []Case{
		{"a box", "covered", page(line+box, "", "")},
		{"a white box", "covered", page(line+"1 g "+box, "", "")},
		{"a broad stroke", "covered", page(line+"15 w 198 703 m 270 703 l S", "", "")},
		{"hatching", "covered", page(line+hatching, "", "")},
		{"strips", "covered", page(line+repeat(15, func(i int) string { return fmt.Sprintf("198 %d 72 1 re f ", 696+i) }), "", "")},
		{"a dense pattern", "covered", tiled(line, "0 0 4 3.6 re f")},
		{"a gradient", "covered", page(line+"q 198 696 72 15 re W n /S sh Q", gradient, "")},
		{"a box through a clear soft mask", "covered", masked("1 g "+wholePage, line+"/G gs "+box)},
		{"many translucent coats", "covered", page(line+"/G gs "+strings.Repeat(box, 5), "/ExtGState<</G<</ca 0.5>>>>", "")},
		{"a multiplied black box", "covered", page(line+"/G gs "+box, "/ExtGState<</G<</BM/Multiply>>>>", "")},
		{"an inline image", "covered", page(line+"q 72 0 0 15 198 696 cm BI /W 2 /H 2 /BPC 8 /CS /G ID \x00\x00\x00\x00 EI Q", "", "")},
		{"typed blocks", "covered", build(func(f *File) {
			blocks := "/F4<</Type/Font/Subtype/Type1/BaseFont/Courier/FirstChar 65/LastChar 65/Widths[600]/Encoding<</Differences[65/uni2588]>>>>"
			f.Page(line+"BT /F4 12 Tf 198 700 Td (AAAAAAAAAA) Tj ET", strings.Replace(Fonts, "<<", "<<"+blocks, 1), "")
		})},
		{"a black highlight", "covered", annotated(line, "/Subtype/Highlight/C[0]"+rect)},
		{"an ink scribble", "covered", annotated(line, "/Subtype/Ink/C[0]/BS<</W 9>>/InkList[[200 707 268 707 200 700 268 700]]"+rect)},
		{"an unapplied Redact annotation", "unapplied-redaction", annotated(line, "/Subtype/Redact"+rect)},
		{"black on black", "same-colour", page(box+line, "", "")},
		{"a box inside a pattern", "covered", patterned(line+box, wholePage)},
		{"a box over a pattern", "covered", patterned(line, "0 400 612 392 re f 0 g "+box)},
		{"a box over text in a soft mask", "covered", masked("1 g "+line, throughMask+box)},
		{"one digit typed over", "covered", page(line+"1 g "+box+"0 g "+Text(200, 700, "536-90-4389"), "", "")},

		{"a true redaction", "", page(sound, "", "")},
		{"a label on a true redaction", "", page(sound+"1 g BT /F1 9 Tf 202 700 Td (Exempt) Tj ET", "", "")},
		{"a covered placeholder", "", page(lead+Text(200, 700, "REDACTED")+tail+box, "", "")},
		{"light text on a dark cell", "", page("90 696 300 15 re f 1 g "+honest, "", "")},
		{"a translucent highlight", "", page(honest+"/G gs 1 1 0 rg "+box, "/ExtGState<</G<</ca 0.4>>>>", "")},
		{"a yellow highlight", "", annotated(honest, "/Subtype/Highlight/C[1 1 0]/CA 0.6"+rect)},
		{"a strike-through", "", page(honest+"198 703 72 1 re f", "", "")},
		{"a frame", "", page(honest+"190 690 90 26 re 198 696 72 15 re f*", "", "")},
		{"a sparse pattern", "", tiled(honest, "0 0 1 1 re f")},
		{"a box that its soft mask hides", "", masked(wholePage, honest+"/G gs "+box)},
		{"a page drawn as a pattern", "", patterned(honest, wholePage)},
		{"a page drawn through a soft mask", "", masked("1 g "+honest, throughMask)},
		{"text painted again over a panel", "", page(honest+"0.9 g "+box+"0 g "+plain, "", "")},
	}
}

func unseenCases() []Case {
	alone := func(state string) string { return lead + tail + "q " + state + value + "Q" }
	return []Case{
		{"a pattern that paints nothing", "invisible", patterned(value, "0 g "+lead+tail)},
		{"black text in a soft mask", "invisible", masked(value, throughMask+lead+tail)},
		{"white text", "invisible", page(alone("1 g "), "", "")},
		{"render mode 3", "invisible", page(alone("3 Tr "), "", "")},
		{"transparent text", "invisible", page(alone("/G gs "), "/ExtGState<</G<</ca 0>>>>", "")},
		{"clipped text", "clipped", page(alone("0 0 9 9 re W n "), "", "")},
		{"tiny text", "tiny", page(alone("0.02 0 0 0.02 196 686 cm "), "", "")},
		{"text outside the crop box", "off-page", page(sound+Text(72, 20, Secret), "", "/CropBox[0 100 612 792]")},
		{"a layer that is off", "hidden-layer", build(func(f *File) {
			group := f.Add("<</Type/OCG/Name(Notes)>>")
			f.Catalog = fmt.Sprintf("/OCProperties<</OCGs[%s]/D<</OFF[%[1]s]>>>>", group)
			f.Page(lead+tail+"/OC /L BDC "+value+"EMC", "/Properties<</L "+group+">>", "")
		})},
		{"a hidden annotation", "hidden-layer", build(func(f *File) {
			f.Page(lead+tail, "", "/Annots[<</Subtype/Stamp/F 2/Rect[0 0 612 792]/AP<</N "+form(f, value)+">>>>]")
		})},
	}
}

func offPageCases() []Case {
	var revised, added File
	revised.Page(line, "", "")
	added.Page(honest, "", "")
	const firstStream = "3 0 R"
	entry := func(syntax string) []byte { return catalogued(func(*File) string { return syntax }) }
	return []Case{
		{"an earlier revision", "prior-revision", revised.Updated(firstStream, Stream("", sound))},
		{"an orphaned content stream", "orphan-object", build(func(f *File) { f.Stream("", line); f.Page(sound, "", "") })},
		{"an unused form", "unused-content", build(func(f *File) { f.Page(sound, "/XObject<</Old "+form(f, line)+">>", "") })},
		{"a deleted page that a bookmark keeps", "unused-content", catalogued(func(f *File) string {
			lost := f.Add("<</Type/Page/Resources<<" + Fonts + ">>/Contents " + f.Stream("", line) + ">>")
			return "/Outlines<</First " + f.Add("<</Title(Annex)/Dest["+lost+"/Fit]>>") + ">>"
		})},
		{"bytes after the end", "stray-bytes", append(page(sound, "", ""), "note: "+Secret+"\n"...)},
		{"a comment in the content", "page-data", page(sound+"% was "+Secret+"\n", "", "")},
		{"inline ActualText", "page-data", page(lead+tail+"/Span<</ActualText("+Secret+")>>BDC "+box+"EMC", "", "")},
		{"the Info dictionary", "metadata", build(func(f *File) { f.Page(sound, "", ""); f.Trailer = "/Info " + f.Add("<</Subject(For "+Secret+")>>") })},
		{"XMP", "metadata", catalogued(func(f *File) string {
			return "/Metadata " + f.Stream("/Type/Metadata", `<rdf:RDF><rdf:Description pdf:Keywords="`+Secret+`"/></rdf:RDF>`)
		})},
		{"a bookmark", "bookmark", catalogued(func(f *File) string { return "/Outlines<</First " + f.Add("<</Title(About "+Secret+")>>") + ">>" })},
		{"a named destination", "destination", entry("/Names<</Dests<</Names[(ssn " + Secret + ")[4 0 R/Fit]]>>>>")},
		{"a page label", "object", entry("/PageLabels<</Nums[0<</P(" + Secret + " )>>]>>")},
		{"a layer's name", "object", catalogued(func(f *File) string {
			return "/OCProperties<</D<<>>/OCGs[" + f.Add("<</Type/OCG/Name("+Secret+")>>") + "]>>"
		})},
		{"a script", "javascript", entry("/OpenAction<</S/JavaScript/JS(var n = '" + Secret + "';)>>")},
		{"a comment", "annotation", annotated(sound, "/Subtype/Text/Rect[9 9 29 29]/Contents(It was "+Secret+")")},
		{"a link", "link", annotated(sound, "/Subtype/Link/Rect[9 9 29 29]/A<</S/URI/URI(https://example.com/?q=536%2D90%2D4399)>>")},
		{"a blacked-out field", "form-field", build(func(f *File) {
			field := f.Add("<</Subtype/Widget/FT/Tx/T(entry)/V(" + Secret + ")/MK<</BG[0]>>" + rect + ">>")
			f.Page(lead+tail, "", "/Annots["+field+"]")
			f.Catalog = "/AcroForm<</Fields[" + field + "]>>"
		})},
		{"a field whose value is a stream", "form-field", build(func(f *File) {
			f.Page(lead+tail, "", "/Annots[<</Subtype/Widget/FT/Tx/V "+f.Stream("", "Marisol Thackeby")+"/MK<</BG[0]>>"+rect+">>]")
		})},
		{"a field that shows a row of crosses", "form-field", build(func(f *File) {
			f.Page(lead+tail, "", "/Annots[<</Subtype/Widget/FT/Tx/V(Marisol Thackeby)/Rect[0 0 612 792]/AP<</N "+form(f, Text(200, 700, "XXXXXX"))+">>>>]")
		})},
		{"a text box under a mark", "annotation", page(lead+tail, "", "/Annots[<</Subtype/FreeText/Contents(Marisol Thackeby)"+rect+">><</Subtype/Square/IC[0]"+rect+">>]")},
		{"the ActualText of a label", "page-data", page(lead+tail+"/Span<</ActualText(Marisol Thackeby)>>BDC "+Text(200, 700, "[REDACTED]")+"EMC", "", "")},
		{"a link with a stray percent sign", "link", annotated(sound, "/Subtype/Link/Rect[9 9 29 29]/A<</S/URI/URI(https://example.com/5%/?q=536%2D90%2D4399)>>")},
		{"a property that is a name", "metadata", build(func(f *File) { f.Page(sound, "", ""); f.Trailer = "/Info " + f.Add("<</Client/"+Secret+">>") })},
		{"a JPEG's comment", "image-metadata", build(func(f *File) {
			f.Page(sound+"9 0 0 9 9 9 cm /I Do", "/XObject<</I "+commentedJPEG(f, "scan of "+Secret)+">>", "")
		})},
		{"an attached text file", "attachment", Attached("notes.txt", []byte("number "+Secret))},
		{"an attachment's name", "attachment", Attached(Secret+".txt", []byte("notes"))},
		{"an attached document, its value split over runs", "attachment", Attached("a.docx", zipped("word/document.xml",
			"<w:p><w:r><w:t>536-9</w:t></w:r><w:r><w:t>0-4399</w:t></w:r></w:p>"))},
		{"a failed redaction three attachments deep", "attachment", Attached("a.zip", zipped("b.pdf", string(Attached("c.pdf", page(line+box, "", "")))))},

		{"a revision that only adds", "", added.Updated(firstStream, Stream("", honest+Text(72, 600, "Filed and stamped")))},
		{"an ordinary title and link", "", build(func(f *File) {
			f.Page(honest, "", "/Annots[<</Subtype/Link"+rect+"/A<</S/URI/URI(https://example.com/help)>>>>]")
			f.Trailer = "/Info " + f.Add("<</Title(Quarterly notice)/CreationDate(D:20200101120000Z)>>")
		})},
	}
}
