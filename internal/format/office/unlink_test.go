package office_test

import (
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/office"
	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
	"github.com/lacuna-mcp/lacuna/internal/plan"
)

func allMarkup(t *testing.T, file []byte) (all string) {
	t.Helper()
	for name, content := range unpack(t, file) {
		all += name + content
	}
	return all
}

func TestALinkGoesWithItsText(t *testing.T) {
	const profile, help = "https://staff.example/u7731", "https://staff.example/help"
	links := func(f *ot.File, from string) *ot.File {
		return f.Link(from, "own", "hyperlink", profile).Link(from, "help", "hyperlink", help)
	}
	word := func(runs ...string) *ot.File {
		other := `<w:hyperlink r:id="help">` + ot.Run("Help") + "</w:hyperlink>"
		return ot.Docx(ot.Paragraph(runs...)+ot.Paragraph(other)).Link(mainPart, "help", "hyperlink", help)
	}
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	text := ot.Run("Profile of Thackeby")
	slide := strings.Replace(ot.Slide(ot.Shape(50, 50, 400, 40, "", "Profile of Thackeby")), "<a:rPr/>",
		`<a:rPr><a:hlinkClick r:id="own"/></a:rPr>`, 1)
	for name, file := range map[string]*ot.File{
		"relationship": word(`<w:hyperlink r:id="own">`+text+`</w:hyperlink><w:hyperlink r:id="again">`+ot.Run(" more")+"</w:hyperlink>").
			Link(mainPart, "own", "hyperlink", profile).Link(mainPart, "again", "hyperlink", profile),
		"simple field": word(`<w:fldSimple w:instr="HYPERLINK &quot;` + profile + `&quot;">` + text + "</w:fldSimple>"),
		"field": word(mark("begin"), `<w:r><w:instrText> HYPERLINK "`+profile+`" \o "Tip"</w:instrText></w:r>`,
			mark("separate"), text, mark("end")),
		"cell": links(ot.Xlsx("", ot.Sheet{
			Name: "Staff", Rows: ot.Row("Help") + ot.Row("1", "Profile of Thackeby"),
			After: `<hyperlinks><hyperlink ref="A1" r:id="help"/><hyperlink ref="B2" r:id="own"/></hyperlinks>`,
		}), "xl/worksheets/sheet1.xml"),
		"formula": ot.Xlsx("", ot.Sheet{
			Name: "Staff", Rows: ot.Row("Profile of "+help, `<c><f>HYPERLINK("`+profile+`","Thackeby")</f></c>`),
		}),
		"slide": links(ot.Pptx(slide), "ppt/slides/slide1.xml"),
	} {
		t.Run(name, func(t *testing.T) {
			out, _ := redacted(t, file.Bytes(), literal("Thackeby"))
			all := allMarkup(t, out)
			if strings.Contains(all, "u7731") || strings.Contains(all, `"own"`) || strings.Contains(all, "fldChar") {
				t.Errorf("the link is left in %s", all)
			}
			assertHolds(t, all, help, "Profile of ")
		})
	}
}

func TestARedactionDropsTrackedDeletions(t *testing.T) {
	deleted := func(text string) string { return "<w:del><w:r><w:delText>" + text + "</w:delText></w:r></w:del>" }
	row := func(properties, runs string) string {
		return "<w:tr><w:trPr>" + properties + "</w:trPr><w:tc>" + ot.Paragraph(runs) + "</w:tc></w:tr>"
	}
	const picture = `<w:del><w:r><w:drawing><a:blip r:embed="old"/></w:drawing></w:r></w:del>`
	file := ot.Docx(ot.Paragraph(ot.Run("Thackeby offers "), deleted("withdrawn sum"), picture, "<w:ins>"+ot.Run("less")+"</w:ins>")+
		ot.Paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", deleted("withdrawn clause"))+
		ot.Paragraph("<w:moveFromRangeStart/><w:moveFrom>"+ot.Run("withdrawn move")+"</w:moveFrom><w:moveFromRangeEnd/>")+
		"<w:tbl>"+row("<w:del/>", deleted("withdrawn row"))+row("", ot.Run("kept"))+"</w:tbl>"+
		"<w:tbl>"+row("<w:del/>", deleted("withdrawn table"))+"</w:tbl>"+ot.Paragraph()).
		Add(mainPart, "image", "word/media/old.png", "image/png", office.BlankPicture).Bytes()
	out, _ := redacted(t, file, literal("Thackeby"))
	all := allMarkup(t, out)
	for _, gone := range []string{"withdrawn", "<w:del", "moveFrom", "old.png"} {
		if strings.Contains(all, gone) {
			t.Errorf("%s is left in %s", gone, all)
		}
	}
	if strings.Count(all, "<w:tbl>") != 1 || strings.Count(all, "<w:tr>") != 1 || strings.Count(all, "<w:p>") != 4 {
		t.Errorf("the structure is %s", all)
	}
	assertHolds(t, all, "less", "kept")
	authored := ot.Docx(ot.Paragraph(deleted("withdrawn sum"))).Properties("<dc:creator>Ann Lee</dc:creator>")
	repaired, _ := redacted(t, authored.Bytes(), plan.Request{})
	assertHolds(t, allMarkup(t, repaired), "withdrawn sum")
}
