package office_test

import (
	"archive/zip"
	"bytes"
	"image"
	"io/fs"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	pt "github.com/lacuna-mcp/lacuna/internal/encoding/pixmap/pixmaptest"
	"github.com/lacuna-mcp/lacuna/internal/format/office"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"

	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

func TestWordsInPictures(t *testing.T) {
	onTheLeft := ocr.Word{Text: secret, Box: image.Rect(0, 40, 30, 50)}
	blip := func(crop string) string {
		return `<a:blipFill><a:blip r:embed="image1"/><a:srcRect ` + crop + `/></a:blipFill>`
	}
	for name, c := range map[string]struct {
		run     string
		outcome check.Outcome
		class   string
	}{
		"shown":             {blip(""), check.Review, ""},
		"cropped off":       {blip(`l="40000"`), check.Leak, "cropped_picture"},
		"left by a crop":    {blip(`r="40000"`), check.Review, "cropped_picture"},
		"shown by one copy": {blip(`l="40000"`) + blip(""), check.Review, ""},
		"hidden":            {`<w:rPr><w:vanish/></w:rPr>` + blip(""), check.Leak, "hidden_text"},
	} {
		file := ot.Docx("<w:p><w:r>"+c.run+"</w:r></w:p>").Add(mainPart, "image", "word/media/image1.png", "image/png", pngWithText("")).Bytes()
		desk := deskSeeing(t, onTheLeft)
		report, class := desk.Check(file), ""
		if len(report.OffPage) > 0 {
			class = report.OffPage[0].Class
		}
		if report.Outcome != c.outcome || class != c.class {
			t.Errorf("%s: got %+v", name, report)
		}
		result, err := desk.TryRedact(file, literal(secret))
		if err != nil || removed(result)[office.RemovedPicture] != 1 || len(result.Gaps) > 0 {
			t.Fatalf("%s: got %+v, %v", name, result, err)
		}
		if after := desk.Check(result.File); after.Outcome != check.Clean {
			t.Errorf("%s: the picture is still there: %+v", name, after)
		}
	}
}

func TestAnUnreadPictureIsIncomplete(t *testing.T) {
	file := ot.Docx("<w:p/>").Add(mainPart, "image", "word/media/image1.pict", "image/x-pict", "pixels").Bytes()
	if report := judge(t, file); report.Outcome != check.Incomplete {
		t.Errorf("got %+v", report)
	}
}

func TestPicturesOutOfSight(t *testing.T) {
	const drawing = "xl/drawings/drawing1.xml"
	onSlide := ot.Pptx(ot.Slide(`<p:pic><p:blipFill><a:blip r:embed="image1"/></p:blipFill>` +
		`<p:spPr><a:xfrm><a:off x="9900000" y="0"/><a:ext cx="900" cy="900"/></a:xfrm></p:spPr></p:pic>`))
	anchored := func(content string) string {
		return `<xdr:oneCellAnchor><xdr:from><xdr:col>4</xdr:col><xdr:row>4</xdr:row></xdr:from><xdr:ext cx="900000" cy="900000"/>` + content + `</xdr:oneCellAnchor>`
	}
	onSheet := plainXlsx().Add(sheetPart, "drawing", drawing, "drawing", ot.XML("xdr:wsDr",
		anchored(`<xdr:pic><xdr:blipFill><a:blip r:embed="image1"/></xdr:blipFill></xdr:pic>`)+
			anchored(`<xdr:sp><xdr:spPr><a:solidFill><a:srgbClr val="000000"/></a:solidFill></xdr:spPr></xdr:sp>`)))
	for from, file := range map[string]*ot.File{slidePart: onSlide, drawing: onSheet} {
		data := file.Add(from, "image", "media/image1.png", "image/png", greyPNG(true)).Bytes()
		if report := deskSeeing(t, ocr.Word{Text: secret, Box: image.Rect(0, 0, 1, 1)}).Check(data); report.Outcome != check.Leak {
			t.Errorf("%s: got %+v", from, report)
		}
	}
}

func TestOnlyTheValueGoesFromAPicture(t *testing.T) {
	written, blank := pt.Page(image.Rect(16, 16, 48, 32)), pt.Page(image.Rectangle{})
	photo := pt.Encode(pixmap.JPEG, written)
	for name, c := range map[string]struct {
		picture []byte
		crop    string
		outcome check.Outcome
	}{
		"second page":  {pt.Encode(pixmap.TIFF, blank, written), "", check.Review},
		"second frame": {pt.Encode(pixmap.GIF, blank, written), "", check.Review},
		"cropped off":  {pt.Encode(pixmap.PNG, written), `l="60000"`, check.Leak},
		"turned photo": {pt.WithExif(photo, 6, photo), `r="45000"`, check.Review},
		"with a copy":  {append(pt.Encode(pixmap.BMP, written), photo...), "", check.Review},
	} {
		run := `<w:p><w:r><a:blipFill><a:blip r:embed="image1"/><a:srcRect ` + c.crop + `/></a:blipFill></w:r></w:p>`
		file := ot.Docx(run).Add(mainPart, "image", "word/media/image1.img", "image/any", string(c.picture)).Bytes()
		desk := tooltest.New(t)
		job.Provide(desk.Env, pt.Reading(secret))
		if report := desk.Check(file); report.Outcome != c.outcome {
			t.Errorf("%s: got %+v", name, report)
		}
		result := desk.Redact(file, literal(secret))
		archive, _ := zip.NewReader(bytes.NewReader(result.File), int64(len(result.File)))
		edited, _ := fs.ReadFile(archive, "word/media/image1.img")
		frames, err := pt.Decode(edited)
		if err != nil || len(result.Gaps) > 0 {
			t.Fatalf("%s: got %+v, %v", name, result.Report, err)
		}
		if last := frames[len(frames)-1]; last.NRGBAAt(30, 24).G > 8 || last.NRGBAAt(80, 24).G < 247 {
			t.Errorf("%s: the wrong pixels went", name)
		}
	}
}
