package office

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
)

func TestRedactKeepsFormatting(t *testing.T) {
	file := ot.Docx(`<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>For Ada Love</w:t></w:r><w:r><w:t>lace &amp; co</w:t></w:r></w:p>`)
	out, result := redact(t, file.Bytes(), literal("ada lovelace"))
	assertHolds(t, unpack(t, out)[mainPart], `<w:rPr><w:b/></w:rPr><w:t>For [REDACTED]</w:t></w:r><w:r><w:t xml:space="preserve"> &amp; co</w:t>`)
	if result.Count != 1 || result.Places[0] != (Sighting{"document, paragraph 1", detect.Text, "••••", 1}) {
		t.Errorf("%+v", result)
	}
}

// However a sentence is split into runs and escaped, only the value goes.
func TestRedactAnySplit(t *testing.T) {
	const sentence = `Tell <Zoë> that Ångström & Söhne paid "in full"`
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var runs []string
		for rest := []rune(sentence); len(rest) > 0; {
			n := min(1+random.IntN(9), len(rest))
			run := ot.Run(string(rest[:n]))
			if random.IntN(4) == 0 {
				run = `<w:ins><w:r><w:t xml:space="preserve"><![CDATA[` + string(rest[:n]) + "]]></w:t></w:r></w:ins>"
			}
			runs, rest = append(runs, run), rest[n:]
		}
		out, _ := redact(t, ot.Docx(ot.Paragraph(runs...)).Bytes(), literal("ångström & söhne"))
		if got := open(t, out).Text(literal().Detector()).Content; got != "Tell <Zoë> that [REDACTED] paid \"in full\"\n" {
			t.Fatalf("%q from %q", got, runs)
		}
	}
}

func TestRedactUTF16(t *testing.T) {
	xml := strings.Replace(ot.XML("w:document", "<w:body>"+ot.Paragraph(ot.Run("Zoë Quill"))+"</w:body>"), "UTF-8", "UTF-16", 1)
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(xml)
		out, _ := redact(t, ot.Docx("").Put(mainPart, encoded).Bytes(), literal("Quill"))
		assertHolds(t, unpack(t, out)[mainPart], `encoding="UTF-8"`, "Zoë [REDACTED]")
	}
}

func TestRedactSheetNames(t *testing.T) {
	const long = "Quill, the accounts of the year"
	formulas := ot.Row(`<c><f>SUM('Quill''s list'!A1:B2)+Quill!C3+Marsh!A1+Quill_rate+'` + long + `'!A1</f><v>1</v></c>`)
	file := ot.Xlsx(`<definedNames><definedName name="Quill_rate">Quill!$A$1</definedName></definedNames>`,
		ot.Sheet{Name: "Quill's list", Rows: formulas}, ot.Sheet{Name: "Quill"}, ot.Sheet{Name: "Marsh"}, ot.Sheet{Name: long})
	out, _ := redact(t, file.Bytes(), literal("Quill", "Marsh", "sum"))
	assertGone(t, out, "Quill")
	parts := unpack(t, out)
	assertHolds(t, parts[file.Main], `"REDACTED1s list"`, `"REDACTED1"`, `"REDACTED2"`, `"REDACTED3"`, `"REDACTED1_rate">REDACTED1!$A$1<`)
	assertHolds(t, strings.ReplaceAll(parts[sheetPart], "&#39;", "'"), `SUM('REDACTED1s list'!A1:B2)+REDACTED1!C3+REDACTED2!A1+REDACTED1_rate+'REDACTED3'!A1`)
}

func TestRedactNumbersAndResults(t *testing.T) {
	rows := ot.Row(`<c r="A1" s="4"><v>536904399</v></c>`, `<c r="B1"><f>IF(A1=536904399,1,2)</f><v>1</v></c>`) +
		ot.Row(`<c r="A2" t="str"><f t="shared" si="0" ref="A2:B2">C9&amp;D9</f><v>=Quill+1</v></c>`, `<c r="B2" t="str"><f t="shared" si="0"/><v>other</v></c>`)
	file := styled(ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows}))
	file.Add(file.Main, "calcChain", "xl/calcChain.xml", "calcChain", ot.XML("calcChain", `<c r="A2"/>`))
	file.Add(sheetPart, "chart", "xl/chart1.xml", "chart", ot.XML("c:chartSpace", "<c:numCache><c:pt><c:v>536904399</c:v></c:pt></c:numCache>"))
	out, result := redact(t, file.Bytes(), Search{[]detect.Kind{detect.SSN}, literal("Quill").Providers})
	assertGone(t, out, "536904399")
	assertGone(t, out, "calcChain")
	parts := unpack(t, out)
	assertHolds(t, parts[sheetPart], `<c r="A1" s="4" t="inlineStr"><is><t>[REDACTED]</t></is></c>`, "<f>IF(A1=0,1,2)</f>",
		`<c r="A2" t="inlineStr"><is><t>=[REDACTED]+1</t></is></c><c r="B2" t="str"><v>other</v></c>`)
	assertHolds(t, parts["xl/chart1.xml"], "<c:v>0</c:v>")
	if result.Removed[RemovedFormula] != 2 || result.ByKind[detect.SSN] == 0 {
		t.Errorf("%+v", result)
	}
}

func TestRedactTableHeader(t *testing.T) {
	file := ot.Xlsx("", ot.Sheet{Name: "Data", Rows: ot.Row("Quill", "Marsh") + ot.Row(`<c><f>Hours[[#This Row],[Marsh]]</f></c>`)})
	file.Add(sheetPart, "table", "xl/tables/table1.xml", "table", ot.XML("table", `<tableColumn name="Quill"/><tableColumn name="Marsh"/>`))
	out, _ := redact(t, file.Bytes(), literal("Quill", "Marsh"))
	parts := unpack(t, out)
	assertHolds(t, parts[sheetPart], "<t>REDACTED1</t>", "<t>REDACTED2</t>", "Hours[[#This Row],[REDACTED2]]")
	assertHolds(t, parts["xl/tables/table1.xml"], `<tableColumn name="REDACTED1"/><tableColumn name="REDACTED2"/>`)
}

func TestRepairLeavesWhatIsShown(t *testing.T) {
	rows := ot.Row(`<c t="s"><v>0</v></c>`, `<c t="s" s="1"><v>0</v></c>`, `<c t="s" s="1"><v>1</v></c>`)
	file := styled(ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows}).Strings("Approved", "Bluebird")).Properties("<dc:title>Bluebird plan</dc:title>")
	out, _ := redact(t, file.Bytes(), Search{})
	assertGone(t, out, "Bluebird")
	assertHolds(t, open(t, out).Text(literal().Detector()).Content, "Approved\t[REDACTED]\t[REDACTED]", "[REDACTED] plan")
}

func TestRepairUncoversASlide(t *testing.T) {
	slide := ot.Slide(ot.Shape(50, 50, 600, 40, "", "Acquire Wintergreen before the board meets"), ot.Shape(121, 52, 96, 24, "000000", ""))
	out, result := redact(t, ot.Pptx(slide).Bytes(), Search{})
	assertHolds(t, unpack(t, out)[slidePart], "Acquire [REDACTED] before the board meets")
	if result.Removed[RemovedCover] != 1 {
		t.Errorf("%+v", result)
	}
}

func pngWithText(text string) string {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 100, 100)))
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(text))), "tEXt"+text...)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return picture.String()[:33] + string(chunk) + picture.String()[33:]
}

func TestRedactRemovesAndLists(t *testing.T) {
	file := ot.Docx(`<w:p><w:ins w:author="Ivo Penn">`+ot.Run("Quill")+`</w:ins><w:control r:id="control1"/></w:p>`).
		Properties("<dc:creator>Ivo Penn</dc:creator>").
		Add("", "thumbnail", "docProps/thumbnail.png", "image/png", pngWithText("pixels")).
		Add(mainPart, "vbaProject", "word/vbaProject.bin", "application/vnd.ms-office.vbaProject", "code").
		Add("word/vbaProject.bin", "wordVbaData", "word/vbaData.xml", "data", "<data/>").
		Add(mainPart, "oleObject", "word/embeddings/oleObject1.bin", "application/x", "data").
		Add(mainPart, "image", "word/media/image1.emf", "image/x-emf", "\x01\x00Q\x00u\x00i\x00l\x00l\x00").
		Add(mainPart, "image", "word/media/image2.png", "image/png", pngWithText("Author\x00Quill")).
		Add(mainPart, "control", "word/control1.bin", "application/x", "state")
	file.Add(mainPart, "image", "word/Quill/image3.png", "image/png", pngWithText("pixels"))
	out, result := redact(t, file.Bytes(), literal("Quill"))
	for _, gone := range []string{"Quill", "Ivo Penn", "thumbnail", "vba", "control1"} {
		assertGone(t, out, gone)
	}
	want := "map[authorship:2 embedded_object:1 macros:1 other_part:1 picture:1 picture_metadata:2 thumbnail:1]"
	if got := fmt.Sprint(result.Removed); got != want {
		t.Errorf("removed %s, want %s", got, want)
	}
	if after := open(t, out).Check(); after.Outcome != finding.Clean || len(result.Gaps) > 0 {
		t.Errorf("nothing should be left: %+v, %+v", after, result.Gaps)
	}
}

func TestUntouchedPartsAreCopied(t *testing.T) {
	file := inRun()("Quill").Add(mainPart, "styles", "word/styles.xml", "styles", ot.XML("w:styles", strings.Repeat("<w:style/>", 500))).Bytes()
	out, _ := redact(t, file, literal("Quill"))
	archive, _ := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	styles := archive.File[len(archive.File)-2]
	offset, _ := styles.DataOffset()
	if styles.Name != "word/styles.xml" || !bytes.Contains(out, file[offset:offset+int64(styles.CompressedSize64)]) {
		t.Errorf("%s was compressed again", styles.Name)
	}
}

func TestRedactRefuses(t *testing.T) {
	for name, file := range map[string]*ot.File{
		"a damaged part":             inRun()("536-90-4399").Add(mainPart, "header", "word/header1.xml", "header", "<w:hdr>"),
		"imported HTML":              inRun()("536-90-4399").Add(mainPart, "aFChunk", "word/chunk.html", "text/html", "<p>text"),
		"a value that it cannot cut": ot.Docx(ot.Paragraph(ot.Run("536-90-4399", `<w:rFonts w:ascii="536-90-4399"/>`))),
	} {
		var out bytes.Buffer
		_, err := open(t, file.Bytes()).Redact(&out, literal("536-90-4399"))
		if !errors.Is(err, ErrRefused) || out.Len() > 0 || strings.Contains(err.Error(), "536") {
			t.Errorf("%s: %v, and %d bytes written", name, err, out.Len())
		}
	}
}

func TestRedactLeavesSettingsAlone(t *testing.T) {
	body := `<w:p><w:pPr><w:jc w:val="center"/></w:pPr>` + ot.Run("center page") + `<w:r><w:instrText> PAGE </w:instrText></w:r></w:p>`
	out, _ := redact(t, ot.Docx(body).Bytes(), literal("center", "page", "document"))
	assertHolds(t, unpack(t, out)[mainPart], `w:val="center"`, "[REDACTED] [REDACTED]", "> PAGE <")
}

func TestRedactSignedComment(t *testing.T) {
	comments := "<authors><author>Ivo Penn</author></authors><comment><text><r><t>Ivo Penn:</t></r><r><t> check this</t></r></text></comment>"
	out, _ := redact(t, plainXlsx().Add(sheetPart, "comments", "xl/comments1.xml", "comments", ot.XML("comments", comments)).Bytes(), Search{})
	assertGone(t, out, "Ivo Penn")
	assertHolds(t, open(t, out).Text(literal().Detector()).Content, "Author: check this")
}

func TestRepairBlanksACoveredPicture(t *testing.T) {
	picture := `<p:pic><p:blipFill><a:blip r:embed="image1"/></p:blipFill><p:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="6000000" cy="4000000"/></a:xfrm></p:spPr></p:pic>`
	file := ot.Pptx(ot.Slide(picture, ot.Shape(50, 50, 100, 20, "000000", ""))).Add(slidePart, "image", "ppt/media/image1.gif", "image/gif", "GIF89a pixels").Bytes()
	if report := open(t, file).Check(); report.Outcome != finding.Leak {
		t.Errorf("%+v", report)
	}
	out, _ := redact(t, file, Search{})
	assertGone(t, out, "pixels")
	if report := open(t, out).Check(); report.Outcome.Rank() > finding.Review.Rank() {
		t.Errorf("after repair: %+v", report)
	}
}

func TestNeighbouringCellsAreNotOneValue(t *testing.T) {
	rows := ot.Row("<c><v>53690</v></c>", "<c><v>4399</v></c>", "<c><v>1</v></c>") + ot.Row("SSN 536-90-4399")
	out, _ := redact(t, ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows}).Bytes(), Search{Kinds: []detect.Kind{detect.SSN}})
	assertHolds(t, open(t, out).Text(literal().Detector()).Content, "53690\t4399\t1\nSSN [REDACTED]")
}
