package text

import (
	"errors"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
)

func read(t *testing.T, content string) *doc.Document {
	t.Helper()
	d, err := doc.Formats{Format()}.Open(t.Context(), doc.FromBytes([]byte(content)), doc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEncodings(t *testing.T) {
	for content, encoding := range map[string]plaintext.Encoding{
		"é": "", "\xe9": "windows-1252", "\xff\xfe\xe9\x00": "utf-16le", "\ufeffé": "utf-8-bom",
	} {
		if d := read(t, content); len(d.Parts) != 1 || d.Parts[0].Text != "é" || d.Native != encoding {
			t.Errorf("%q: got %+v", content, d)
		}
	}
	if d := read(t, ""); d.Kind != doc.Text || d.Gaps != nil {
		t.Errorf("an empty file gave %+v", d)
	}
	for _, binary := range []string{"\x00\x01", strings.Repeat("a", 2000) + "\x00"} {
		if d := read(t, binary); !d.Unread {
			t.Error("binary data was read")
		}
	}
}

func TestLargeFileIsNotRead(t *testing.T) {
	source := doc.NewSource("", nil, MaxSize+1, func() ([]byte, error) { return nil, errors.New("it was read") })
	d, err := open(t.Context(), source, doc.Options{})
	if err != nil || !d.Unread || !strings.Contains(d.Gaps[0].Reason, "64 MiB") {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestEncodedContentIsAGap(t *testing.T) {
	const from = "From: ana@example.com\n"
	for content, want := range map[string]bool{
		" <html>": true, `{\rtf1`: true, "%!PS": true, "see data:image/png;base64,AAAA": true,
		"Content-Transfer-Encoding: base64\n\nQQ==":                                true,
		from + "CONTENT-TRANSFER-ENCODING : Quoted-Printable\n\n=41":               true,
		from + "Subject: =?UTF-8?B?QW5h?=\n\nHello":                                true,
		from + "Subject: Re:\n =?iso-8859-1?q?Jos=E9?=\n\nHello":                   true,
		from + "Content-Disposition: inline;\n filename*=UTF-8''Jos%C3%A9\n":       true,
		from + "Content-Type: text/HTML\n\nA<b>na":                                 true,
		from + "\nbegin 644 a.txt\n#0V%T\nend":                                     true,
		from + "\n> Content-Transfer-Encoding: base64\n":                           true,
		from + strings.Repeat("word\n", 20_000) + "content-transfer-encoding: x\n": true,
		from + "Subject: 1+1=? or x*=2\n\nPlain words.":                            false,
		"HTTP/1.1 200 OK\nContent-Type: text/html\n":                               false,
	} {
		variants := []string{content, "\ufeff" + content, strings.ReplaceAll(content, "\n", "\r\n")}
		if strings.HasPrefix(content, from) {
			variants = append(variants, "From ana@example.com Sat Jan  2 10:00:00 2027\n"+content)
		}
		for _, variant := range variants {
			if got := len(read(t, variant).Gaps) > 0; got != want {
				t.Errorf("%.100q: gap is %v", variant, got)
			}
		}
	}
}

func TestMarkupPart(t *testing.T) {
	part := read(t, `<a id="plain" to="a&#64;b.example"><ssn>078<b>05</b>1120</ssn></a>`).Parts[1]
	if len(part.Blocks) != 2 || part.Slice(part.SpanOf(0)) != "a@b.example" ||
		part.Label(1) != "ssn" || part.Slice(part.SpanOf(1)) != "078051120" || !part.Blocks[1].Has(doc.Repeat) {
		t.Errorf("got %q", part.Text)
	}
}
