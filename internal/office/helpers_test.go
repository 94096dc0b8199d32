package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"io"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

const (
	secret    = "jane.doe@northwind.org"
	mainPart  = "word/document.xml"
	sheetPart = "xl/worksheets/sheet1.xml"
	slidePart = "ppt/slides/slide1.xml"
)

func open(t testing.TB, data []byte) *Document {
	t.Helper()
	return openSeeing(t, data)
}

// openSeeing opens a file in whose every picture are the given words.
func openSeeing(t testing.TB, data []byte, words ...ocr.Word) *Document {
	t.Helper()
	d, err := Open(bytes.NewReader(data), int64(len(data)), Options{Picture: func(image.Image) ([]ocr.Word, error) { return words, nil }})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func literal(texts ...string) Search {
	return Search{Providers: []detect.Provider{detect.NewTerms(detect.Text, texts)}}
}

func redact(t testing.TB, data []byte, search Search) ([]byte, Redaction) {
	t.Helper()
	var out bytes.Buffer
	result, err := open(t, data).Redact(&out, search)
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), result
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
