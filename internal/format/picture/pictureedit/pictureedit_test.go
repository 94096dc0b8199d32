package pictureedit_test

import (
	"bytes"
	"image"
	"slices"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	pt "github.com/lacuna-mcp/lacuna/internal/encoding/pixmap/pixmaptest"
	"github.com/lacuna-mcp/lacuna/internal/plan"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
	"github.com/lacuna-mcp/lacuna/internal/vision/visiontest"
)

const secret = "536-22-8147"

var (
	patch          = image.Rect(16, 16, 48, 32)
	written, blank = pt.Page(patch), pt.Page(image.Rectangle{})
	numbers        = plan.Request{Kinds: []detect.Kind{detect.SSN}}
)

func newDesk(t *testing.T) *tooltest.Desk {
	desk := tooltest.New(t)
	job.Provide(desk.Env, pt.Reading(secret))
	return desk
}

func TestOnlyTheValueGoes(t *testing.T) {
	for name, file := range map[string][]byte{
		"png": pt.Encode(pixmap.PNG, written), "jpeg": pt.Encode(pixmap.JPEG, written), "bmp": pt.Encode(pixmap.BMP, written),
		"second frame": pt.Encode(pixmap.GIF, blank, written), "second page": pt.Encode(pixmap.TIFF, blank, written),
	} {
		desk := newDesk(t)
		if report := desk.Check(file); report.Outcome != check.Review || len(report.Regions) != 1 {
			t.Errorf("%s: got %+v", name, report)
		}
		result := desk.Redact(file, numbers)
		frames, err := pt.Decode(result.File)
		if err != nil || result.Report.Verdict != audit.Pass || pixmap.Sniff(result.File) != pixmap.Sniff(file) {
			t.Fatalf("%s: got %+v, %v", name, result.Report, err)
		}
		last := frames[len(frames)-1]
		if last.NRGBAAt(15, 15).G > 8 || last.NRGBAAt(48, 32).G > 8 || last.NRGBAAt(56, 24).G < 247 {
			t.Errorf("%s: the wrong pixels went", name)
		}
		if len(frames) > 1 && !bytes.Equal(frames[0].Pix, blank.Pix) {
			t.Errorf("%s: the first changed", name)
		}
		if after := desk.Check(result.File); after.Outcome != check.Clean {
			t.Errorf("%s: then got %+v", name, after)
		}
	}
}

func TestAPhotoIsTurnedUprightAndLosesItsExif(t *testing.T) {
	photo := pt.Encode(pixmap.JPEG, written)
	result := newDesk(t).Redact(pt.WithExif(photo, 6, photo), numbers)
	frames, err := pt.Decode(result.File)
	if err != nil || frames[0].Rect.Dx() != 64 || frames[0].NRGBAAt(40, 32).G > 8 || bytes.Contains(result.File, []byte("Exif")) {
		t.Errorf("got %+v, %v", result.Report, err)
	}
}

func TestWhatDoesNotShow(t *testing.T) {
	erased := pt.Page(image.Rectangle{})
	for y := 8; y < 56; y++ {
		for x := 8; x < 88; x++ {
			pixel := erased.Pix[erased.PixOffset(x, y):]
			pixel[3] = 0
			if x%4 == 0 && image.Pt(x, y).In(patch) {
				copy(pixel, []byte{pt.Ink, pt.Ink, pt.Ink})
			}
		}
	}
	photo, original := pt.Encode(pixmap.JPEG, blank), pt.Encode(pixmap.JPEG, written)
	animation := pt.Encode(pixmap.GIF, blank)
	for name, c := range map[string]struct {
		file []byte
		want check.Outcome
	}{
		"under transparency":  {pt.Encode(pixmap.PNG, erased), check.Leak},
		"an older thumbnail":  {pt.WithExif(photo, 1, original), check.Leak},
		"a true thumbnail":    {pt.WithExif(photo, 1, photo), check.Clean},
		"an appended picture": {slices.Concat(photo, original), check.Leak},
		"appended text":       {slices.Concat(animation, []byte("SSN "+secret)), check.Leak},
		"appended data":       {slices.Concat(photo, bytes.Repeat([]byte{1, 0, 0x90}, 5000)), check.Incomplete},
		"a motion photo":      {slices.Concat(photo, []byte("\x00\x00\x00\x18ftypmp42"), make([]byte, 5000)), check.Review},
		"a comment":           {slices.Concat(animation[:len(animation)-1], []byte("\x21\xfe\x0b"+secret+"\x00;")), check.Leak},
	} {
		desk := newDesk(t)
		if report := desk.Check(c.file); report.Outcome != c.want {
			t.Errorf("%s: got %+v", name, report)
		}
		repaired := desk.Redact(c.file, plan.Request{}).File
		file, err := pixmap.Open(repaired)
		if err != nil || file.Trailer != nil || len(file.Thumbnails) > 0 || desk.Check(repaired).Outcome != check.Clean {
			t.Errorf("%s: something is left: %v", name, err)
		}
	}
}

// Writing it anew would fill in what is missing, and so take away the gap.
func TestADamagedPictureIsNotEdited(t *testing.T) {
	photo := pt.Encode(pixmap.JPEG, written)
	file := slices.Concat(photo[:2], []byte("\xff\xfe\x00\x0d"+secret), photo[2:len(photo)-20])
	if result, err := newDesk(t).TryRedact(file, numbers); err == nil {
		t.Errorf("got %+v", result)
	}
}

func TestRegions(t *testing.T) {
	region := func(x float64) doc.Region {
		return doc.Region{Area: doc.Area{Box: geom.Box{X: x, Y: 28, Width: 38, Height: 24}}}
	}
	desk := newDesk(t)
	result := desk.Redact(pt.Encode(pixmap.PNG, written), plan.Request{Regions: []doc.Region{region(12), region(55)}})
	if !slices.Equal(result.EmptyRegions, []int{1}) || desk.Check(result.File).Outcome != check.Clean {
		t.Errorf("got %+v", result)
	}
}

func TestAHeadingNamesTheValueBelowIt(t *testing.T) {
	desk := tooltest.New(t)
	job.Provide(desk.Env, visiontest.Using(func(*image.Gray) ([]ocr.Word, error) {
		return []ocr.Word{
			{Text: "Passport", Box: image.Rect(0, 0, 30, 8)}, {Text: "Plan", Box: image.Rect(60, 0, 80, 8)},
			{Text: "X4412098", Box: image.Rect(0, 12, 30, 20), Line: 1}, {Text: "Gold", Box: image.Rect(60, 12, 80, 20), Line: 1},
		}, nil
	}))
	if report := desk.Check(pt.Encode(pixmap.PNG, blank)); len(report.Regions) != 1 {
		t.Errorf("got %+v", report)
	}
}
