package office_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/plan"
	"github.com/lacuna-mcp/lacuna/internal/present/results"
	"github.com/lacuna-mcp/lacuna/internal/redact"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"

	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
	"github.com/lacuna-mcp/lacuna/internal/vision/visiontest"
)

const (
	secret    = "jane.doe@northwind.org"
	mainPart  = "word/document.xml"
	sheetPart = "xl/worksheets/sheet1.xml"
	slidePart = "ppt/slides/slide1.xml"
)

// repair asks for nothing, so only leaks go.
var repair plan.Request

func literal(texts ...string) plan.Request { return plan.Request{Texts: texts} }

// deskSeeing returns a desk that finds the given words in every picture.
func deskSeeing(t testing.TB, words ...ocr.Word) *tooltest.Desk {
	desk := tooltest.New(t)
	job.Provide(desk.Env, visiontest.Using(func(*image.Gray) ([]ocr.Word, error) { return slices.Clone(words), nil }))
	return desk
}

func judge(t testing.TB, data []byte) results.CheckedFile {
	t.Helper()
	return deskSeeing(t).Check(data)
}

func textOf(t testing.TB, data []byte) string {
	t.Helper()
	return deskSeeing(t).Text(data, false).Pages[0].Text
}

func redacted(t testing.TB, data []byte, request plan.Request) ([]byte, *redact.Result) {
	t.Helper()
	result := deskSeeing(t).Redact(data, request)
	return result.File, result
}

// removed returns the audit's counts by code.
func removed(result *redact.Result) map[string]int {
	counts := map[string]int{}
	for _, removal := range result.Report.Removed {
		counts[removal.What] = removal.Count
	}
	return counts
}

// placeOf says where a text first is.
func placeOf(d *doc.Document, text string) string {
	for _, part := range d.Parts {
		if at := strings.Index(part.Text, text); at >= 0 {
			return part.PlaceOf(part.SpanOf(part.BlockAt(int32(at))))
		}
	}
	return ""
}

// unpack reads an archive with the standard library alone. Embedded archives are unpacked too.
func unpack(t testing.TB, data []byte) map[string]string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]string{}
	for _, f := range archive.File {
		r, err := f.Open()
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(r)
		if err != nil {
			t.Fatal(err)
		}
		if parts[f.Name] = string(content); bytes.HasPrefix(content, []byte("PK")) {
			for name, inner := range unpack(t, content) {
				parts[f.Name+"!"+name] = inner
			}
		}
	}
	return parts
}

// assertGone fails if any part is ill formed, links to a missing part or holds value, even across tags.
func assertGone(t testing.TB, data []byte, value string) {
	t.Helper()
	parts := unpack(t, data)
	for name, content := range parts {
		searched := name + content + strings.ReplaceAll(content, "\x00", "")
		if ext := path.Ext(name); ext == ".xml" || ext == ".rels" {
			searched += decoded(t, name, content, parts)
		}
		if strings.Contains(strings.ToLower(searched), strings.ToLower(value)) {
			t.Errorf("%s still holds %q: %s", name, value, content)
		}
	}
}

func decoded(t testing.TB, name, content string, parts map[string]string) string {
	t.Helper()
	var text, attrs strings.Builder
	for d := xml.NewDecoder(strings.NewReader(content)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return text.String() + attrs.String()
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			for _, a := range token.Attr {
				plain, _ := url.PathUnescape(a.Value)
				attrs.WriteString(plain + "\n")
				target, internal := strings.CutPrefix(a.Value, "/")
				if _, exists := parts[name[:strings.LastIndex(name, "!")+1]+target]; internal && !exists {
					t.Errorf("%s refers to %s, which is missing", name, target)
				}
			}
		}
	}
}

func assertHolds(t testing.TB, content string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(content, want) {
			t.Errorf("missing %q in:\n%s", want, content)
		}
	}
}
