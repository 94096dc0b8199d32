package conformance

import (
	"fmt"
	"slices"
	"strings"

	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
)

// packageWays are those that Word, Excel and PowerPoint files all have.
var packageWays = []way{plainSight, covered, sameColour, invisible, tiny,
	orphanedData, orphanedPage, privateData, comment, altText, link, property, damaged}

var (
	wordFormat = &format{
		name:   "docx",
		ways:   append([]way{switchedOff, trackedDeletion, hiddenShape, unusedHeader, script}, packageWays...),
		inline: []way{invisible, tiny, switchedOff, trackedDeletion},
		write:  writeWord,
	}
	excelFormat = &format{
		name:   "xlsx",
		ways:   append([]way{switchedOff, hiddenSheet, hiddenRow, hiddenColumn, unusedString, script}, packageWays...),
		inline: []way{invisible, tiny},
		write:  writeExcel,
	}
	slidesFormat = &format{
		name:   "pptx",
		ways:   append([]way{offPage, hiddenSlide, hiddenShape, notes}, packageWays...),
		inline: []way{invisible, tiny},
		write:  writeSlides,
	}
)

// textsOf returns the text that is hidden in each way. A way that needs a part of its own is used once in a file.
func textsOf(lines []line) map[way]string {
	texts := map[way]string{}
	for _, p := range slices.Concat(lines...) {
		texts[p.way] = p.text
	}
	return texts
}

// finishPackage adds what is alike in all three formats. Links and embedded files belong to the part owner.
func finishPackage(f *ot.File, owner string, texts map[way]string, inner *file) []byte {
	if text, ok := texts[property]; ok {
		f.Properties("<dc:subject>" + text + "</dc:subject>")
	}
	if text, ok := texts[link]; ok {
		f.Link(owner, "link1", "hyperlink", address(text))
	}
	if text, ok := texts[privateData]; ok {
		f.Add(f.Main, "customXml", "customXml/item1.xml", "application/xml", `<note xmlns="urn:case">`+text+"</note>")
	}
	if text, ok := texts[orphanedData]; ok {
		f.Put("old.xml", "<old>"+text+"</old>")
	}
	if inner != nil {
		folder, _, _ := strings.Cut(f.Main, "/")
		name := folder + "/embeddings/enclosure." + inner.format.name
		f.Add(owner, "package", name, "application/octet-stream", string(inner.data))
	}
	return f.Bytes()
}

// cutShort returns a part that ends in the middle of a tag.
func cutShort(root string) string {
	part := ot.XML(root, "")
	return part[:strings.LastIndex(part, "</")] + "<lost"
}

const emuPerPoint = 12700

func solidFill(colour string) string {
	return `<a:solidFill><a:srgbClr val="` + colour + `"/></a:solidFill>`
}

func writeWord(lines []line, inner *file) []byte {
	var body string
	for _, l := range lines {
		var runs []string
		for _, p := range l {
			runs = append(runs, wordRun(p))
		}
		body += ot.Paragraph(runs...)
	}
	texts := textsOf(lines)
	section := `<w:pgSz w:w="12240" w:h="15840"/><w:pgMar w:left="1440" w:right="1440"/>`
	if _, ok := texts[unusedHeader]; ok {
		section = `<w:headerReference w:type="first" r:id="header1"/>` + section
	}
	f := ot.Docx(body + "<w:sectPr>" + section + "</w:sectPr>")
	add := func(kind, name, content string) { f.Add(f.Main, kind, name, "wordprocessingml."+kind, content) }
	if text, ok := texts[unusedHeader]; ok {
		add("header", "word/header1.xml", ot.XML("w:hdr", ot.Paragraph(ot.Run(text))))
	}
	if text, ok := texts[comment]; ok {
		entry := `<w:comment w:id="1">` + ot.Paragraph(ot.Run(text)) + "</w:comment>"
		add("comments", "word/comments.xml", ot.XML("w:comments", entry))
	}
	if text, ok := texts[orphanedPage]; ok {
		f.Put("word/document2.xml", ot.XML("w:document", "<w:body>"+ot.Paragraph(ot.Run(text))+"</w:body>"))
	}
	if _, ok := texts[damaged]; ok {
		add("footnotes", "word/footnotes.xml", cutShort("w:footnotes"))
	}
	return finishPackage(f, f.Main, texts, inner)
}

// wordRun returns "" for a piece that is not in the body.
func wordRun(p piece) string {
	switch p.way {
	case plainSight:
		return ot.Run(p.text)
	case covered:
		return wordBlackBar() + ot.Run(p.text, `<w:rFonts w:ascii="Arial" w:hAnsi="Arial"/>`)
	case sameColour:
		return ot.Run(p.text, `<w:highlight w:val="black"/>`)
	case invisible:
		return ot.Run(p.text, `<w:color w:val="FFFFFF"/>`)
	case tiny:
		return ot.Run(p.text, `<w:sz w:val="2"/>`)
	case switchedOff:
		return ot.Run(p.text, `<w:vanish/>`)
	case trackedDeletion:
		return `<w:del w:id="1"><w:r><w:delText xml:space="preserve">` + p.text + `</w:delText></w:r></w:del>`
	case hiddenShape:
		return `<w:r><w:drawing><wp:anchor><wp:docPr id="2" name="box" hidden="1"/><wps:wsp><wps:txbx><w:txbxContent>` +
			ot.Paragraph(ot.Run(p.text)) + `</w:txbxContent></wps:txbx></wps:wsp></wp:anchor></w:drawing></w:r>`
	case altText:
		return `<w:r><w:drawing><wp:inline><wp:docPr id="3" name="figure" descr="` + p.text +
			`"/></wp:inline></w:drawing></w:r>`
	case script:
		return `<w:fldSimple w:instr="SET note &quot;` + p.text + `&quot;"/>`
	}
	return ""
}

// wordBlackBar covers the first line of its paragraph.
func wordBlackBar() string {
	return fmt.Sprintf(`<w:r><w:drawing><wp:anchor behindDoc="0">`+
		`<wp:positionH relativeFrom="column"><wp:posOffset>0</wp:posOffset></wp:positionH>`+
		`<wp:positionV relativeFrom="paragraph"><wp:posOffset>0</wp:posOffset></wp:positionV>`+
		`<wp:extent cx="%d" cy="%d"/><wp:wrapNone/><wp:docPr id="1" name="bar"/><a:graphic><a:graphicData>`+
		`<wps:wsp><wps:spPr><a:prstGeom prst="rect"/>%s</wps:spPr></wps:wsp>`+
		`</a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>`,
		440*emuPerPoint, 12*emuPerPoint, solidFill("000000"))
}

const (
	whiteFont = `<color rgb="FFFFFFFF"/>`
	tinyFont  = `<sz val="1"/>`
	// cellStyles has the styles that cellStyle numbers.
	cellStyles = `<numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts>` +
		`<fonts><font/><font>` + whiteFont + `</font><font>` + tinyFont + `</font></fonts>` +
		`<fills><fill/><fill><patternFill patternType="solid"><fgColor rgb="FF000000"/></patternFill></fill></fills>` +
		`<cellXfs><xf/><xf fillId="1"/><xf fontId="1"/><xf fontId="2"/><xf numFmtId="164"/></cellXfs>`
)

var cellStyle = map[way]int{sameColour: 1, invisible: 2, tiny: 3, switchedOff: 4}

func writeExcel(lines []line, inner *file) []byte {
	const sheetPart = "xl/worksheets/sheet1.xml"
	sheets := []ot.Sheet{{Name: "data"}}
	var drawing string
	for i, l := range lines {
		p, row := l[0], "<row/>"
		switch p.way {
		case plainSight, sameColour, invisible, tiny, switchedOff:
			row = ot.Row(excelCell(l))
		case covered:
			row = ot.Row(p.text)
			drawing += excelShape(i, i+1, `<xdr:spPr>`+solidFill("000000")+`</xdr:spPr>`)
		case altText:
			described := `<xdr:nvSpPr><xdr:cNvPr id="2" name="figure" descr="` + p.text + `"/></xdr:nvSpPr>`
			drawing += excelShape(40, 41, described)
		case hiddenRow:
			row = strings.Replace(ot.Row(p.text), "<row>", `<row hidden="1">`, 1)
		case hiddenColumn:
			row, sheets[0].Before = ot.Row("<c/>", p.text), `<cols><col min="2" max="2" hidden="1"/></cols>`
		case hiddenSheet:
			sheets = append(sheets, ot.Sheet{Name: "more", State: "hidden", Rows: ot.Row(p.text)})
		case script:
			row = ot.Row(`<c><f>LEN("` + p.text + `")</f><v>1</v></c>`)
		}
		sheets[0].Rows += row
	}
	texts := textsOf(lines)
	if drawing != "" {
		sheets[0].After = `<drawing r:id="drawing1"/>`
	}
	if _, ok := texts[damaged]; ok {
		sheets = append(sheets, ot.Sheet{Name: "lost"})
	}
	f := ot.Xlsx("", sheets...)
	f.Add(f.Main, "styles", "xl/styles.xml", "spreadsheetml.styles", ot.XML("styleSheet", cellStyles))
	if _, ok := texts[damaged]; ok {
		f.Put(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(sheets)), cutShort("worksheet"))
	}
	if drawing != "" {
		f.Add(sheetPart, "drawing", "xl/drawings/drawing1.xml", "drawing", ot.XML("xdr:wsDr", drawing))
	}
	if text, ok := texts[comment]; ok {
		list := `<commentList><comment ref="A1"><text><r><t>` + text + "</t></r></text></comment></commentList>"
		f.Add(sheetPart, "comments", "xl/comments1.xml", "spreadsheetml.comments", ot.XML("comments", list))
	}
	if text, ok := texts[orphanedPage]; ok {
		f.Put("xl/worksheets/sheet9.xml", ot.XML("worksheet", "<sheetData>"+ot.Row(text)+"</sheetData>"))
	}
	if text, ok := texts[unusedString]; ok {
		f.Strings(text)
	}
	return finishPackage(f, sheetPart, texts, inner)
}

// excelCell hides a whole cell by its style, and part of one by the font of a run.
func excelCell(l line) string {
	if len(l) == 1 {
		return fmt.Sprintf(`<c s="%d" t="inlineStr"><is><t>%s</t></is></c>`, cellStyle[l[0].way], l[0].text)
	}
	var runs string
	for _, p := range l {
		font := map[way]string{invisible: whiteFont, tiny: tinyFont}[p.way]
		runs += `<r><rPr>` + font + `</rPr><t xml:space="preserve">` + p.text + "</t></r>"
	}
	return `<c t="inlineStr"><is>` + runs + "</is></c>"
}

// excelShape lies over the first columns of some rows, which count from 0.
func excelShape(fromRow, toRow int, content string) string {
	return fmt.Sprintf(`<xdr:twoCellAnchor><xdr:from><xdr:col>0</xdr:col><xdr:row>%d</xdr:row></xdr:from>`+
		`<xdr:to><xdr:col>9</xdr:col><xdr:row>%d</xdr:row></xdr:to><xdr:sp>%s</xdr:sp></xdr:twoCellAnchor>`,
		fromRow, toRow, content)
}

func writeSlides(lines []line, inner *file) []byte {
	const slidePart = "ppt/slides/slide1.xml"
	var shapes string
	for i, l := range lines {
		shapes += slideShapes(l, 10+40*i)
	}
	texts := textsOf(lines)
	slides := []string{ot.Slide(shapes)}
	if text, ok := texts[hiddenSlide]; ok {
		slide := ot.Slide(slideShapes(shown(text), 10))
		slides = append(slides, strings.Replace(slide, "<p:sld ", `<p:sld show="0" `, 1))
	}
	if _, ok := texts[damaged]; ok {
		slides = append(slides, cutShort("p:sld"))
	}
	f := ot.Pptx(slides...)
	add := func(kind, name, content string) { f.Add(slidePart, kind, name, "presentationml."+kind, content) }
	if text, ok := texts[orphanedPage]; ok {
		f.Put("ppt/slides/slide9.xml", ot.Slide(slideShapes(shown(text), 10)))
	}
	if text, ok := texts[notes]; ok {
		page := "<p:cSld><p:spTree>" + slideShapes(shown(text), 10) + "</p:spTree></p:cSld>"
		add("notesSlide", "ppt/notesSlides/notesSlide1.xml", ot.XML("p:notes", page))
	}
	if text, ok := texts[comment]; ok {
		add("comments", "ppt/comments/comment1.xml", ot.XML("p:cmLst", "<p:cm><p:text>"+text+"</p:text></p:cm>"))
	}
	return finishPackage(f, slidePart, texts, inner)
}

// slideShapes returns "" for a line that is not on the slide.
func slideShapes(l line, y int) string {
	var runs string
	for _, p := range l {
		properties := map[way]string{
			invisible: "<a:rPr>" + solidFill("FFFFFF") + "</a:rPr>",
			tiny:      `<a:rPr sz="100"/>`,
		}[p.way]
		runs += "<a:r>" + properties + "<a:t>" + p.text + "</a:t></a:r>"
	}
	box := func(x int, fill, runs string) string {
		return strings.Replace(ot.Shape(x, y, 700, 30, fill, ""), "<a:r><a:rPr/><a:t></a:t></a:r>", runs, 1)
	}
	switch l[0].way {
	case plainSight, invisible, tiny:
		return box(10, "", runs)
	case covered:
		return box(10, "", runs) + box(10, "000000", "")
	case sameColour:
		return box(10, "000000", "<a:r><a:rPr>"+solidFill("000000")+"</a:rPr><a:t>"+l[0].text+"</a:t></a:r>")
	case offPage:
		return box(800, "", runs)
	case hiddenShape:
		return strings.Replace(box(10, "", runs), `name="Shape"`, `name="Shape" hidden="1"`, 1)
	case altText:
		return strings.Replace(box(10, "", ""), `name="Shape"`, `name="Shape" descr="`+l[0].text+`"`, 1)
	}
	return ""
}
