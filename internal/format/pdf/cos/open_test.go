package cos_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdfedit/rewrite"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

func firstContent(data []byte) (string, error) {
	doc, err := cos.OpenBytes(data, "")
	if err != nil {
		return "", err
	}
	pages, err := doc.Pages()
	if err != nil || len(pages) == 0 {
		return "", errors.Join(err, errors.New("no page"))
	}
	content, err := pages[0].Key("Contents").Data()
	return strings.TrimSpace(string(content)), err
}

func TestADamagedIndexGivesTheSameContent(t *testing.T) {
	plain := pdftest.Lines("Hello", "and goodbye")
	doc, _ := cos.OpenBytes(plain, "")
	want, _ := firstContent(plain)
	edit := func(data []byte, pattern, with string) []byte {
		return regexp.MustCompile(pattern).ReplaceAll(data, []byte(with))
	}
	packed := rewrite.Bytes(doc)
	for name, data := range map[string][]byte{
		"object streams":             packed,
		"wrong startxref":            edit(plain, `startxref\n\d+`, "startxref\n7"),
		"wrong startxref, packed":    edit(packed, `startxref\n\d+`, "startxref\n7"),
		"offsets all zero":           edit(plain, `\d{10} 00000 n`, "0000000000 00000 n"),
		"offsets all the same":       edit(plain, `\d{10} 00000 n`, "0000000015 00000 n"),
		"shifted by an insertion":    edit(plain, `\n2 0 obj`, "\n% a comment that an editor added\n2 0 obj"),
		"shifted, packed":            edit(packed, `^%PDF-1.7\n`, "%PDF-1.7\n% a comment that an editor added\n"),
		"no index":                   plain[:bytes.Index(plain, []byte("xref"))],
		"mail headers before":        append([]byte("Content-Type: application/pdf\r\n\r\n"), plain...),
		"padding after":              append(bytes.Clone(plain), make([]byte, 5000)...),
		"Windows line ends":          edit(plain, `(obj|stream|n |f |xref|trailer|>>)\n`, "$1\r\n"),
		"a length that is too short": edit(plain, `/Length \d\d`, "/Length 10"),
		"a length that is too long":  edit(plain, `/Length \d\d`, "/Length 99"),
		"an unknown version":         edit(plain, `PDF-1.7`, "PDF-1.9"),
	} {
		if got, err := firstContent(data); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	whole := pdftest.Lines("Hello")
	for want, data := range map[error][]byte{
		cos.ErrEmpty: nil, cos.ErrNotPDF: []byte("Dear reader"), cos.ErrDamaged: []byte("%PDF-1.7\nnothing\nstartxref\n0\n%%EOF\n"),
	} {
		if _, err := cos.OpenBytes(data, ""); !errors.Is(err, want) {
			t.Errorf("want %v, got %v", want, err)
		}
	}
	for size := 10; size < bytes.LastIndex(whole, []byte("endobj")); size += 7 {
		if _, err := cos.OpenBytes(whole[:size], ""); !errors.Is(err, cos.ErrTruncated) {
			t.Fatalf("cut at %d of %d: got %v", size, len(whole), err)
		}
	}
}

func TestLimits(t *testing.T) {
	loop := bytes.Replace(pdftest.Lines("Hello"), []byte("/Kids[4 0 R]"), []byte("/Kids[2 0 R]"), 1)
	if _, err := firstContent(loop); err == nil || !strings.Contains(err.Error(), "loops") {
		t.Errorf("a looping page tree: %v", err)
	}
	var deep, bomb pdftest.File
	deep.Add(strings.Repeat("[", 5000) + strings.Repeat("]", 5000))
	if damaged := deep.Open(t).Damaged(); len(damaged) != 1 {
		t.Errorf("deep nesting: damaged objects are %v", damaged)
	}
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	for range cos.MaxStreamBytes>>20 + 1 {
		_, _ = w.Write(make([]byte, 1<<20))
	}
	_ = w.Close()
	if _, err := bomb.Value(t, pdftest.Stream("/Filter/FlateDecode", packed.String())).Data(); !errors.Is(err, cos.ErrExpansion) {
		t.Errorf("a stream past the limit: %v", err)
	}
}

func TestHistoryResolvesReferencesAsTheyWere(t *testing.T) {
	var f pdftest.File
	f.Add("<</Old 4 0 R>>")
	f.Add("(then)")
	updated := f.Updated("3 0 R", "<</New true>>\nendobj\n9 0 obj\n(unlisted)")
	doc, err := cos.OpenBytes(append(updated, "afterthought"...), "")
	if err != nil {
		t.Fatal(err)
	}
	h := doc.History()
	if h.Revisions != 1 || len(h.Objects) != 2 || h.Objects[0].Key("Old").Text() != "then" || h.Objects[1].Text() != "unlisted" ||
		string(h.Residue[len(h.Residue)-1]) != "afterthought" {
		t.Errorf("got %+v", h)
	}
}

func TestObjectsSurviveWritingAndParsing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, name := rapid.StringMatching(`[^\x1b\x{feff}]*`).Draw(t, "text"), rapid.StringN(1, 9, -1).Draw(t, "name")
		raw, number := rapid.SliceOf(rapid.Byte()).Draw(t, "raw"), float64(rapid.Int32().Draw(t, "number"))/1000
		doc := cos.New()
		lexer := cos.Lexer{Data: cos.Formatter{}.Append(nil, doc.New(cos.Dict{name: []any{text, cos.Name(name), raw, number}}))}
		v, err := doc.Parse(&lexer, lexer.Next())
		if got := v.Key(name); err != nil || got.Index(0).Text() != text || got.Index(1).Name() != name || !bytes.Equal(got.Index(2).Bytes(), raw) || got.Index(3).Float() != number {
			t.Fatalf("%s read back wrongly: %v", lexer.Data, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`<</A[1 0 R -.5 (a\051\n) <4> /B#20c true]>>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		write := func(syntax []byte) []byte {
			lexer := cos.Lexer{Data: syntax}
			v, _ := cos.New().Parse(&lexer, lexer.Next())
			return cos.Formatter{}.Append(nil, v)
		}
		if once := write(write(data)); len(data) < 15 && !bytes.Equal(once, write(once)) {
			t.Errorf("%q is not stable", once)
		}
	})
}
