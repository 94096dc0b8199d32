package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

const (
	flated      = "/Filter/FlateDecode"
	twiceFlated = "/Filter[/FlateDecode/FlateDecode]"
	aForm       = "/Subtype/Form/BBox[0 0 612 792]"
	manyPages   = 3000
)

// deflate compresses a piece, repeated.
func deflate(piece string, times int) string {
	var out bytes.Buffer
	w, data := zlib.NewWriter(&out), []byte(piece)
	for range times {
		_, _ = w.Write(data) // a Buffer does not fail
	}
	_ = w.Close()
	return out.String()
}

func blanks(mebibytes int) string { return deflate(strings.Repeat(" ", 1<<20), mebibytes) }

// sharedPage returns a file whose pages all have the same entries.
func sharedPage(pages int, entries func(*pdftest.File) string) func() []byte {
	return func() []byte {
		var f pdftest.File
		page := "<</Type/Page" + entries(&f) + ">>"
		var kids strings.Builder
		for range pages {
			kids.WriteString(f.Add(page) + " ")
		}
		return f.Updated("2 0 R", fmt.Sprintf("<</Type/Pages/MediaBox[0 0 612 792]/Resources<<%s>>/Count %d/Kids[%s]>>", pdftest.Fonts, pages, &kids))
	}
}

func flatedPages(pages int, content func() string) func() []byte {
	return sharedPage(pages, func(f *pdftest.File) string { return "/Contents " + f.Stream(flated, content()) })
}

// nestedForms draws forms that each draw the next, fanOut times.
func nestedForms(depth, fanOut int) func(*pdftest.File) string {
	return func(f *pdftest.File) string {
		form := f.Stream(aForm, "q Q")
		for range depth {
			form = f.Stream(aForm+"/Resources<</XObject<</X "+form+">>>>", strings.Repeat("/X Do ", fanOut))
		}
		return "/Resources<</XObject<</X " + form + ">>>>/Contents " + f.Stream("", "/X Do")
	}
}

func pictureObject(side int, data func() string) func(*pdftest.File) string {
	return func(f *pdftest.File) string {
		image := f.Stream(fmt.Sprintf("/Subtype/Image/Width %d/Height %[1]d/ColorSpace/DeviceGray/BitsPerComponent 8%s", side, flated), data())
		return "/Resources<</XObject<</I " + image + ">>>>/Contents " + f.Stream("", "612 0 0 792 0 0 cm /I Do")
	}
}

// beside returns a plain page with n more objects.
func beside(n int, object func() string) func() []byte {
	return sharedPage(1, func(f *pdftest.File) string {
		syntax := object()
		for range n {
			f.Add(syntax)
		}
		return "/Contents " + f.Stream("", pdftest.Text(72, 720, "Nothing here"))
	})
}

func nestedAttachments(depth, fanOut int) []byte {
	data := titledPDF()
	for range depth {
		var f pdftest.File
		f.Page("", "", "")
		packed, names := deflate(string(data), 1), ""
		for i := range fanOut {
			names += fmt.Sprintf("(%d)<</EF<</F %s>>>>", i, f.Stream("/Type/EmbeddedFile"+flated, packed))
		}
		f.Catalog = "/Names<</EmbeddedFiles<</Names[" + names + "]>>>>"
		data = f.Bytes()
	}
	return data
}

func revisions(n int) []byte {
	data := pdftest.Lines("Nothing here")
	for previous := bytes.LastIndex(data, []byte("\nxref\n")) + 1; n > 0; n-- {
		object := len(data)
		data = fmt.Appendf(data, "3 0 obj\n%s\nendobj\n", pdftest.Stream("", pdftest.Text(72, 720, "Nothing here")))
		table := len(data)
		data = fmt.Appendf(data, "xref\n3 1\n%010d 00000 n \ntrailer\n<</Size 5/Root 1 0 R/Prev %d>>\nstartxref\n%d\n%%%%EOF\n", object, previous, table)
		previous = table
	}
	return data
}

func wideFonts(f *pdftest.File) string {
	toUnicode := f.Stream(flated, deflate("1 beginbfrange <00000000> <FFFFFFFF> <0041> endbfrange\n", 1<<20))
	widths := f.Add("[" + strings.Repeat("0 4294967295 500 ", 1<<16) + "]")
	var fonts, content string
	for i := range 500 {
		fonts += fmt.Sprintf("/F%d<</Subtype/Type0/Encoding/Identity-H/ToUnicode %s/DescendantFonts[<</Subtype/CIDFontType2/W %s>>]>>", i, toUnicode, widths)
		content += fmt.Sprintf("BT /F%d 9 Tf 72 %d Td <0001> Tj ET ", i, 100+i)
	}
	return "/Resources<</Font<<" + fonts + ">>>>/Contents " + f.Stream("", content)
}

// pdfExcesses includes a few files that break no limit, and must be read as quickly.
func pdfExcesses() []excess {
	check, both := []route{viaCheck}, []route{viaCheck, viaText}
	bomb := func() string { return blanks(300) }
	repeated := func(piece string, times int) func() string {
		return func() string { return deflate(strings.Repeat(piece, 1000), times/1000) }
	}
	letters := "BT /F1 9 Tf 9 400 Td (" + strings.Repeat("some text ", 10) + ") Tj ET\n"
	return []excess{
		{"pages.pdf", sharedPage(cos.MaxPages+1, func(*pdftest.File) string { return "" }), "100000 pages", both},
		{"objects.pdf", func() []byte {
			data := titledPDF()
			index := pdftest.Stream("/Type/XRef/Root 1 0 R/W[1 2 1]/Size 9000000"+flated, deflate(strings.Repeat("\x02\x00\x01\x00", 1000), 9000))
			return fmt.Appendf(data, "9 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF\n", index, len(data))
		}, "CLEAN|Nothing here", both},
		{"nested-arrays.pdf", beside(1, func() string { return strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20) }), "nested too deeply", check},
		{"nested-forms.pdf", sharedPage(1, nestedForms(50, 1)), "40 nested forms", both},
		{"stream.pdf", flatedPages(1, bomb), "limit of 128 MiB", both},
		{"stream-on-all-pages.pdf", flatedPages(manyPages, bomb), "limit of", both},
		{"stream-many-times-on-a-page.pdf", sharedPage(1, func(f *pdftest.File) string {
			return "/Contents[" + strings.Repeat(f.Stream(flated, bomb())+" ", manyPages) + "]"
		}), "limit of", both},
		{"streams.pdf", beside(manyPages, func() string { return pdftest.Stream(twiceFlated, deflate(bomb(), 1)) }), "limit of", check},
		{"lesser-streams.pdf", beside(manyPages, func() string { return pdftest.Stream(twiceFlated, deflate(blanks(20), 1)) }), "limit of", check},
		{"object-streams.pdf", beside(manyPages, func() string {
			return pdftest.Stream("/Type/ObjStm/N 1/First 4"+twiceFlated, deflate(blanks(100), 1))
		}), "limit of", both},
		{"content-on-all-pages.pdf", flatedPages(manyPages, func() string { return blanks(100) }), "limit of", both},
		{"glyphs.pdf", flatedPages(1, repeated(letters, 11_000)), "limit of 1000000", both},
		{"glyphs-on-all-pages.pdf", flatedPages(manyPages, repeated(letters, 9000)), "limit of", both},
		{"paths.pdf", flatedPages(1, repeated("9 9 9 9 re f ", 2_100_000)), "limit of", check},
		{"paths-on-all-pages.pdf", flatedPages(manyPages, repeated("9 9 9 9 re f ", 1_000_000)), "limit of", check},
		{"multiplying-forms.pdf", sharedPage(1, nestedForms(12, 10)), "limit of", both},
		{"multiplying-forms-on-all-pages.pdf", sharedPage(manyPages, nestedForms(12, 10)), "limit of", both},
		{"image.pdf", sharedPage(1, pictureObject(100_000, bomb)), "limit of", check},
		{"image-on-all-pages.pdf", sharedPage(manyPages, pictureObject(100_000, bomb)), "limit of", check},
		{"image-stream-on-all-pages.pdf", sharedPage(manyPages, pictureObject(1000, bomb)), "limit of 256 MiB", check},
		{"font-ranges.pdf", sharedPage(1, wideFonts), "CLEAN|B", both},
		{"revisions.pdf", func() []byte { return revisions(50_000) }, "CLEAN", check},
		{"deep-attachments.pdf", func() []byte { return nestedAttachments(7, 1) }, "limit of 5", check},
		{"multiplying-attachments.pdf", func() []byte { return nestedAttachments(4, 40) }, "limit of", check},
	}
}

func otherExcesses() []excess {
	all := []route{viaCheck, viaProtect}
	docx := func(body func() string) func() []byte {
		return func() []byte { return officetest.Docx(body()).Bytes() }
	}
	return []excess{
		{"entries.docx", func() []byte {
			f := officetest.Docx("")
			for i := range unzip.MaxEntries {
				f.Put(fmt.Sprint(i), "")
			}
			return f.Bytes()
		}, "entries", append(all, viaProbe)},
		{"expansion.docx", docx(func() string { return strings.Repeat(" ", doc.MaxExpanded+1) }), "limit of 536870912", all},
		{"properties.docx", func() []byte { return officetest.Docx("").Properties(strings.Repeat(" ", 100<<20)).Bytes() }, "BUDGET_EXCEEDED|expand", []route{viaProbe}},
		{"nesting.docx", docx(func() string { return strings.Repeat("<w:sdt>", 1<<20) + strings.Repeat("</w:sdt>", 1<<20) }), "256", all},
		{"nodes.pptx", func() []byte { return officetest.Pptx(officetest.Slide(strings.Repeat("<p:x/>", 4_000_000))).Bytes() }, "2,?000,?000", all},
		{"shared-string.xlsx", func() []byte {
			rows := strings.Repeat(officetest.Row(`<c t="s"><v>0</v></c>`), 100_000)
			return officetest.Xlsx("", officetest.Sheet{Name: "Sheet1", Rows: rows}).Strings(strings.Repeat("some text ", 3000)).Bytes()
		}, "limit of 536870912", all},
		{"text.txt", func() []byte { return bytes.Repeat([]byte("word "), 13<<20) }, "64 MiB", all},
	}
}
