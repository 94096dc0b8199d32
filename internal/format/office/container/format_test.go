package container

import (
	"bytes"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
)

func TestIdentify(t *testing.T) {
	retyped := func(contentType string) []byte {
		f := officetest.Docx("").Put("_rels/.rels", "")
		return f.Add("", "officeDocument", "any/name.xml", contentType, "<a/>").Bytes()
	}
	for _, c := range []struct {
		data    []byte
		kind    doc.Kind
		profile string
	}{
		{nil, doc.Other, ""},
		{[]byte("From a mail gateway\n%PDF-1.4"), doc.Other, ""},
		{officetest.Docx("%PDF-").Bytes(), doc.Word, "docx"},
		{officetest.Xlsx("").Bytes(), doc.Excel, "xlsx"},
		{officetest.Pptx().Bytes(), doc.PowerPoint, "pptx"},
		{retyped("application/vnd.ms-word.template.macroEnabledTemplate.main+xml"), doc.Word, "dotm"},
		{retyped("application/vnd.ms-excel.sheet.binary.macroEnabled.main"), doc.Excel, "xlsb"},
		{retyped("presentationml.slideshow.main"), doc.PowerPoint, "ppsx"},
		{retyped("application/vnd.ms-visio.drawing.main+xml"), doc.Other, ""},
	} {
		got, err := Identify(bytes.NewReader(c.data), int64(len(c.data)), unzip.Limits{Entries: 100, Budget: guard.NewBudget(1 << 20)})
		if err != nil || got.Kind != c.kind || got.Profile != c.profile {
			t.Errorf("want %s %q, got %s %q, %v", c.kind, c.profile, got.Kind, got.Profile, err)
		}
	}
}
