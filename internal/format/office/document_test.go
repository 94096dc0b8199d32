package office_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/format/office"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/plan"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
)

func TestText(t *testing.T) {
	box := `<mc:AlternateContent><mc:Choice><w:txbxContent>` + ot.Paragraph(ot.Run("Boxed")) + `</w:txbxContent></mc:Choice>` +
		`<mc:Fallback><w:txbxContent>` + ot.Paragraph(ot.Run("Boxed")) + `</w:txbxContent></mc:Fallback></mc:AlternateContent>`
	file := ot.Docx(ot.Paragraph(box, ot.Run("Write to"), "<w:r><w:tab/></w:r>", ot.Run(secret), ot.Run(" now", "<w:vanish/>"))+
		ot.Paragraph(ot.Run("Buy "), ot.Run("Acme", `<w:highlight w:val="black"/>`))).
		Add(mainPart, "footer", "word/footer1.xml", "footer", ot.XML("w:ftr", ot.Paragraph(ot.Run("Page")))).
		Add(mainPart, "diagramData", "word/data1.xml", "diagramData", ot.XML("dgm:dataModel", "<dgm:t><a:p><a:r><a:t>Step</a:t></a:r></a:p></dgm:t>"))
	desk := deskSeeing(t)
	want := "Boxed\nWrite to\t••••.•••@•••••••••.•••\nBuy ••••\n\n[document, hidden text]\n •••\n\n[footer]\nPage\n\n[SmartArt]\nStep\n"
	if got := desk.Text(file.Bytes(), true).Pages[0].Text; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := placeOf(desk.Open(file.Bytes()), secret); got != "document, paragraph 1" {
		t.Errorf("the address is in %q", got)
	}
}

func TestSheetText(t *testing.T) {
	rows := ot.Row(`<c t="s"><v>0</v></c>`, `<c r="C1" s="4"><v>78051120</v></c>`, `<c s="5"><v>29222</v></c>`, `<c><v>4.111111111111111E+15</v></c>`)
	file := styled(ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows, After: `<headerFooter><oddHeader>&amp;LLeft&amp;R&amp;"Arial,Bold"&amp;12Right</oddHeader></headerFooter>`}))
	data := file.Strings("a_x000A_b").Bytes()
	assertHolds(t, textOf(t, data), "[sheet 1]\na\nb\t\t078-05-1120\t1/2/1980\t4111111111111111\n Left Right")
	if got := placeOf(deskSeeing(t).Open(data), "1980"); got != "sheet 1, cell D1" {
		t.Errorf("the date is in %q", got)
	}
}

// afterLabel finds the four characters that follow "Code: ".
type afterLabel struct{}

func (afterLabel) Detect(text string) (found []detect.Finding) {
	for i := range text {
		if strings.HasSuffix(text[:i], "Code: ") {
			found = append(found, detect.Finding{Kind: detect.ID, Start: i, End: i + 4, Confidence: 1})
		}
	}
	return found
}

func TestHeadersLabelCells(t *testing.T) {
	table := func(rows ...[]string) *ot.File {
		body := "<w:tbl>"
		for _, row := range rows {
			body += "<w:tr>"
			for _, cell := range row {
				body += "<w:tc>" + ot.Paragraph(ot.Run(cell)) + "</w:tc>"
			}
			body += "</w:tr>"
		}
		return ot.Docx(body + "</w:tbl>")
	}
	sheet := func(rows ...[]string) *ot.File {
		s := ot.Sheet{Name: "Data"}
		for _, row := range rows {
			s.Rows += ot.Row(row...)
		}
		return ot.Xlsx("", s)
	}
	codes := plan.Request{Kinds: []detect.Kind{detect.SSN}, Terms: []detect.Provider{afterLabel{}}}
	years := sheet([]string{"Client", "Acme"}, []string{"Room", "Code", "2021", "2022", "2023"}, []string{"1200", "7731", "1", "2", "3"})
	out, _ := redacted(t, years.Bytes(), codes)
	assertGone(t, out, "7731")
	for _, rows := range [][][]string{
		{{"Title"}, {"Code", "Room", "Desk"}, {"7731", "1200", "3"}, {"7731", "1300", "4"}},
		{{"Room", "Blue"}, {"Code", "7731"}, {"Floor", "1200"}},
	} {
		for _, file := range []*ot.File{table(rows...), sheet(rows...)} {
			out, _ := redacted(t, file.Bytes(), codes)
			assertGone(t, out, "7731")
			assertHolds(t, textOf(t, out), "1200", "Room")
		}
	}
}

func TestEmbeddedPDF(t *testing.T) {
	var covered pdftest.File
	covered.Page(pdftest.Text(72, 700, "quiet merger")+"0 g 70 695 120 18 re f", "", "")
	for name, c := range map[string]struct {
		pdf  []byte
		want check.Outcome
	}{
		"plain":      {pdftest.Lines("nothing"), check.Review},
		"identifier": {pdftest.Lines(secret), check.Leak},
		"leaking":    {covered.Bytes(), check.Leak},
		"damaged":    {[]byte("%PDF-1.7"), check.Incomplete},
	} {
		file := plainDocx().Add(mainPart, "package", "word/embeddings/file.pdf", "application/pdf", string(c.pdf))
		if got := judge(t, file.Bytes()); got.Outcome != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	is := func(target error) func(error) bool { return func(err error) bool { return errors.Is(err, target) } }
	pastLimit := func(err error) bool { _, ok := errors.AsType[*guard.LimitError](err); return ok }
	open := func(data []byte) (*doc.Document, error) {
		return office.Format().Open(t.Context(), doc.FromBytes(data), doc.Options{Budget: guard.NewBudget(1 << 20)})
	}
	whole := plainDocx().Bytes()
	for name, c := range map[string]struct {
		data []byte
		ok   func(error) bool
	}{
		"text":         {[]byte("plain"), is(doc.ErrOtherFormat)},
		"plain zip":    {plainDocx().Put("_rels/.rels", "").Bytes(), is(doc.ErrOtherFormat)},
		"cut short":    {whole[:len(whole)/2], is(guard.ErrDamaged)},
		"damaged body": {ot.Docx("<w:p>").Bytes(), is(guard.ErrDamaged)},
		"deep nesting": {ot.Docx(strings.Repeat("<w:p>", xmlscan.MaxDepth)).Bytes(), pastLimit},
	} {
		if _, err := open(c.data); !c.ok(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
	d, err := open(plainDocx().Put("_rels/.rels", "").Put("Index/Document.iwa", "data").Bytes())
	if err != nil || !d.Unread || d.Kind != doc.IWork {
		t.Errorf("iWork: %+v, %v", d, err)
	}
}

// FuzzPart replaces one part of a file. Nothing may panic, and a redaction that succeeds must be readable.
func FuzzPart(f *testing.F) {
	places := hidingPlaces()
	for i, place := range places {
		for name, content := range unpack(f, place.hide(secret).Bytes()) {
			if strings.Contains(content, "north") && strings.HasSuffix(name, ".xml") && !strings.Contains(name, "!") {
				f.Add(uint8(i), name, content)
			}
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, name, content string) {
		if !strings.HasSuffix(name, ".xml") || len(name) > 100 {
			return
		}
		data := places[int(i)%len(places)].hide(secret).Put(name, content).Bytes()
		desk := deskSeeing(t)
		_, err := desk.TryOpen(data)
		if err == nil {
			desk.Check(data)
			desk.Text(data, true)
			_, err = desk.TryRedact(data, literal("northwind"))
		}
		// A panic is turned into the first of these.
		if message := fmt.Sprint(err); strings.Contains(message, "internal error") || strings.Contains(message, "read back") {
			t.Error(err)
		}
	})
}

func customerList(rows int) []byte {
	texts := []string{"Name", "Email", "SSN", "Joined", "Balance", "Status", "open"}
	var b strings.Builder
	shared := func(i int) string { return fmt.Sprintf(`<c t="s"><v>%d</v></c>`, i) }
	b.WriteString(ot.Row(shared(0), shared(1), shared(2), shared(3), shared(4), shared(5)))
	for i := range rows {
		name := []string{"Maria Keller", "John Okafor", "Priya Nair", "Tom Baker"}[i%4]
		texts = append(texts, name, fmt.Sprintf("customer%d@northwind.org", i))
		b.WriteString(ot.Row(shared(len(texts)-2), shared(len(texts)-1), fmt.Sprintf(`<c s="4"><v>%d</v></c>`, 200_110_001+i*7),
			fmt.Sprintf(`<c s="5"><v>%d</v></c>`, 40000+i%5000), fmt.Sprintf(`<c><v>%d.25</v></c>`, i*37%9000), shared(6)))
	}
	return styled(ot.Xlsx("", ot.Sheet{Name: "Customers", Rows: b.String()}).Strings(texts...)).Bytes()
}

func BenchmarkCheckAndRedactWorkbook(b *testing.B) {
	for _, rows := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint(rows, "rows"), func(b *testing.B) {
			data := customerList(rows)
			desk := deskSeeing(b)
			for b.Loop() {
				desk.Check(data)
				desk.Redact(data, plan.Request{Kinds: detect.DefaultKinds()})
			}
		})
	}
}

func TestRulesSeeTheHeaders(t *testing.T) {
	number := func(style, value string) string { return `<c s="` + style + `"><v>` + value + "</v></c>" }
	rows := ot.Row("Name", "Passport", "date_of_birth", "Account No.", "Joined", "Total") +
		ot.Row("Maria Keller", "533380006", number("5", "29222"), number("0", "40012877"), number("5", "43000"), number("0", "40012878"))
	out, _ := redacted(t, styled(ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows})).Bytes(), plan.Request{Kinds: detect.DefaultKinds()})
	want := "Name\tPassport\tdate_of_birth\tAccount No.\tJoined\tTotal\n[REDACTED]\t[REDACTED]\t[REDACTED]\t[REDACTED]\t9/22/2017\t40012878"
	assertHolds(t, textOf(t, out), want)
}

func TestTitle(t *testing.T) {
	if d := deskSeeing(t).Open(plainDocx().Properties("<dc:title>Q&amp;A</dc:title>").Bytes()); d.Title != "Q&A" {
		t.Errorf("got %q", d.Title)
	}
}
