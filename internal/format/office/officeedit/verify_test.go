package officeedit_test

import (
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/format/office/officeedit"
	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
	"github.com/lacuna-mcp/lacuna/internal/search"
)

// The editor's own tests are beside the reader's, whose files they share.

func TestVerify(t *testing.T) {
	values := search.NewValues([]search.Value{{Kind: detect.Text, Text: "Quill"}, {Kind: detect.SSN, Text: "536-90-4399"}})
	body := func(runs ...string) *ot.File { return ot.Docx(ot.Paragraph(runs...)) }
	for name, c := range map[string]struct {
		file     *ot.File
		survives bool
	}{
		"nothing":               {body(ot.Run("Minutes")), false},
		"across runs":           {body(ot.Run("Qu"), ot.Run("ill")), true},
		"across paragraphs":     {ot.Docx(ot.Paragraph(ot.Run("Qu")) + ot.Paragraph(ot.Run("ill"))), false},
		"a word in a setting":   {body(ot.Run("Minutes", `<w:rFonts w:ascii="Quill Sans Light"/>`)), false},
		"a number in a setting": {body(ot.Run("Minutes", `<w:rFonts w:ascii="536%2D90%2D4399"/>`)), true},
		"in a comment":          {body("<!-- 536-90-4399 -->"), true},
		"in a part's name":      {body().Put("536-90-4399.xml", "<a/>"), true},
		"in UTF-16":             {body().Put("data.bin", "\x01Q\x00u\x00i\x00l\x00l\x00"), true},
		"in an embedded file":   {body().Put("inner.bin", string(body(ot.Run("Quill")).Bytes())), true},
		"in a damaged part":     {body().Put("old.xml", "<a>"), true},
	} {
		err := officeedit.Format().Verify(c.file.Bytes(), values)
		if (err != nil) != c.survives {
			t.Errorf("%s: got %v", name, err)
		}
		if err != nil && (strings.Contains(err.Error(), "Quill") || strings.Contains(err.Error(), "4399")) {
			t.Errorf("%s: the error quotes a value: %v", name, err)
		}
	}
}
