// Package officetest builds small Word, Excel and PowerPoint files for tests.
// Callers write the XML; the usual prefixes (w, a, p, r, c and others) are declared for them.
package officetest

import (
	"bytes"
	"fmt"
	"html"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

const (
	schemas    = "http://schemas.openxmlformats.org/"
	officeType = "application/vnd.openxmlformats-officedocument."
	namespaces = ` xmlns="` + ooxml.Sheet + `" xmlns:w="` + ooxml.Word + `" xmlns:a="` + ooxml.Drawing + `" xmlns:p="` + ooxml.Presentation +
		`" xmlns:r="` + ooxml.Relationships + `" xmlns:c="` + ooxml.Chart + `" xmlns:m="` + ooxml.Math +
		`" xmlns:wp="` + schemas + `drawingml/2006/wordprocessingDrawing" xmlns:xdr="` + schemas + `drawingml/2006/spreadsheetDrawing"` +
		` xmlns:dgm="` + schemas + `drawingml/2006/diagram" xmlns:mc="` + schemas + `markup-compatibility/2006"` +
		` xmlns:cp="` + schemas + `package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"` +
		` xmlns:vt="` + schemas + `officeDocument/2006/docPropsVTypes" xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"` +
		` xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"`
)

// File is a package being built.
type File struct {
	Main string // the name of the main part

	names   []string
	content map[string]string
	types   strings.Builder
}

// XML returns a part whose root element declares the usual prefixes. root may include attributes.
func XML(root, content string) string {
	name, _, _ := strings.Cut(root, " ")
	return `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n<" + root + namespaces + ">" + content + "</" + name + ">"
}

func newFile(main, contentType, content string) *File {
	f := &File{Main: main, content: map[string]string{}}
	return f.Add("", "officeDocument", main, contentType, content)
}

// Put stores a part that nothing refers to, or replaces a part's content.
func (f *File) Put(name, content string) *File {
	if _, exists := f.content[name]; !exists {
		f.names = append(f.names, name)
	}
	f.content[name] = content
	return f
}

// Add stores a part that the part from, or with "" the package, refers to. The
// relationship's id is the new part's base name without its extension. A content
// type without a slash is short for an Office XML one, as in "wordprocessingml.header".
func (f *File) Add(from, kind, name, contentType, content string) *File {
	if !strings.Contains(contentType, "/") {
		contentType = officeType + contentType + "+xml"
	}
	fmt.Fprintf(&f.types, `<Override PartName="/%s" ContentType="%s"/>`, name, contentType)
	id := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return f.Put(name, content).relate(from, id, kind, `Target="/`+name+`"`)
}

// Link adds a relationship to something outside the package.
func (f *File) Link(from, id, kind, target string) *File {
	return f.relate(from, id, kind, `Target="`+html.EscapeString(target)+`" TargetMode="External"`)
}

func (f *File) relate(from, id, kind, target string) *File {
	root := ooxml.Relationships + "/"
	if kind == "core-properties" || kind == "thumbnail" {
		root = schemas + "package/2006/relationships/metadata/"
	}
	name := ooxml.RelationshipsPart(from)
	return f.Put(name, f.content[name]+`<Relationship Id="`+id+`" Type="`+root+kind+`" `+target+`/>`)
}

// Properties adds core properties, such as <dc:title>.
func (f *File) Properties(content string) *File {
	const contentType = "application/vnd.openxmlformats-package.core-properties+xml"
	return f.Add("", "core-properties", "docProps/core.xml", contentType, XML("cp:coreProperties", content))
}

// Bytes returns the file.
func (f *File) Bytes() []byte {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	write := func(name, content string) {
		w, _ := archive.Create(name) // writing to memory cannot fail
		_, _ = w.Write([]byte(content))
	}
	write(ooxml.ContentTypesPart, `<Types xmlns="`+schemas+`package/2006/content-types">`+
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`+f.types.String()+`</Types>`)
	for _, name := range f.names {
		content := f.content[name]
		if strings.HasSuffix(name, ".rels") {
			content = `<Relationships xmlns="` + schemas + `package/2006/relationships">` + content + `</Relationships>`
		}
		write(name, content)
	}
	_ = archive.Close()
	return b.Bytes()
}

// Docx returns a Word document with that body.
func Docx(body string) *File {
	return newFile("word/document.xml", "wordprocessingml.document.main", XML("w:document", "<w:body>"+body+"</w:body>"))
}

// Paragraph returns a Word paragraph of runs.
func Paragraph(runs ...string) string { return "<w:p>" + strings.Join(runs, "") + "</w:p>" }

// Run returns a Word run, with properties such as <w:vanish/>.
func Run(text string, properties ...string) string {
	return "<w:r><w:rPr>" + strings.Join(properties, "") + `</w:rPr><w:t xml:space="preserve">` + html.EscapeString(text) + "</w:t></w:r>"
}

// Sheet is a sheet of a workbook.
type Sheet struct {
	Name, State   string
	Before, After string // XML around the rows
	Rows          string
}

// Xlsx returns a workbook. Its sheets are xl/worksheets/sheet1.xml and so on; after is XML that follows their list.
func Xlsx(after string, sheets ...Sheet) *File {
	var list strings.Builder
	for i, s := range sheets {
		fmt.Fprintf(&list, `<sheet name="%s" sheetId="%d" r:id="sheet%[2]d"`, html.EscapeString(s.Name), i+1)
		if s.State != "" {
			list.WriteString(` state="` + s.State + `"`)
		}
		list.WriteString("/>")
	}
	f := newFile("xl/workbook.xml", "spreadsheetml.sheet.main", XML("workbook", "<sheets>"+list.String()+"</sheets>"+after))
	for i, s := range sheets {
		content := XML("worksheet", s.Before+"<sheetData>"+s.Rows+"</sheetData>"+s.After)
		f.Add(f.Main, "worksheet", fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1), "spreadsheetml.worksheet", content)
	}
	return f
}

// Strings adds a workbook's shared strings.
func (f *File) Strings(texts ...string) *File {
	var list strings.Builder
	for _, text := range texts {
		list.WriteString("<si><t>" + html.EscapeString(text) + "</t></si>")
	}
	return f.Add(f.Main, "sharedStrings", "xl/sharedStrings.xml", "spreadsheetml.sharedStrings", XML("sst", list.String()))
}

// Row returns a row of cells. A cell that is not XML already becomes an inline string.
func Row(cells ...string) string {
	var b strings.Builder
	for _, cell := range cells {
		if !strings.HasPrefix(cell, "<") {
			cell = `<c t="inlineStr"><is><t>` + html.EscapeString(cell) + "</t></is></c>"
		}
		b.WriteString(cell)
	}
	return "<row>" + b.String() + "</row>"
}

// Pptx returns a presentation of 720 by 540 points. Its slides are ppt/slides/slide1.xml and so on.
func Pptx(slides ...string) *File {
	var list strings.Builder
	for i := range slides {
		fmt.Fprintf(&list, `<p:sldId id="%d" r:id="slide%d"/>`, 256+i, i+1)
	}
	content := XML("p:presentation", "<p:sldIdLst>"+list.String()+`</p:sldIdLst><p:sldSz cx="9144000" cy="6858000"/>`)
	f := newFile("ppt/presentation.xml", "presentationml.presentation.main", content)
	for i, slide := range slides {
		f.Add(f.Main, "slide", fmt.Sprintf("ppt/slides/slide%d.xml", i+1), "presentationml.slide", slide)
	}
	return f
}

// Slide returns a slide of shapes, painted in that order.
func Slide(shapes ...string) string {
	return XML("p:sld", "<p:cSld><p:spTree>"+strings.Join(shapes, "")+"</p:spTree></p:cSld>")
}

// Shape returns a rectangle on a slide, placed in points, with a fill of RRGGBB or "" and 18-point text.
func Shape(x, y, width, height int, fill, text string) string {
	const emu = 12700
	if fill != "" {
		fill = `<a:solidFill><a:srgbClr val="` + fill + `"/></a:solidFill>`
	}
	return fmt.Sprintf(`<p:sp><p:nvSpPr><p:cNvPr id="2" name="Shape"/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm>`+
		`<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/></a:xfrm><a:prstGeom prst="rect"/>%s</p:spPr>`+
		`<p:txBody><a:bodyPr/><a:p><a:r><a:rPr/><a:t>%s</a:t></a:r></a:p></p:txBody></p:sp>`,
		x*emu, y*emu, width*emu, height*emu, fill, html.EscapeString(text))
}
