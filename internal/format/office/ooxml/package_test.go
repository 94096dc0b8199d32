package ooxml

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

func openArchive(limits unzip.Limits, namesAndContents ...string) (*Package, error) {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(namesAndContents); i += 2 {
		f, _ := w.Create(namesAndContents[i])
		_, _ = f.Write([]byte(namesAndContents[i+1]))
	}
	_ = w.Close()
	return Open(bytes.NewReader(b.Bytes()), int64(b.Len()), limits)
}

func TestMainAndRelationships(t *testing.T) {
	p, err := openArchive(unzip.Limits{Entries: 10, Budget: guard.NewBudget(1 << 20)},
		"[content_types].xml", `<Types><Default Extension="PNG" ContentType="image/png"/><Override PartName="/WORD/main.xml" ContentType="Main"/></Types>`,
		"_rels/.rels", "\ufeff"+`<R><Relationship Type="`+xmlscan.StrictRoot+`officeDocument/relationships/officeDocument" Target="word/Main.xml"/></R>`,
		`word\main.xml`, "<a/>",
		"word/_rels/main.xml.rels", `<R><Relationship Type="x/image" Target="../media/a%20b.png"/><Relationship Target="main.xml" TargetMode="External"/></R>`,
		"media/a b.png", "")
	if err != nil {
		t.Fatal(err)
	}
	main, err := p.Main()
	if err != nil || main.Part.Name != "word/main.xml" || main.ContentType != "main" || !main.Strict {
		t.Fatalf("%+v, %v", main, err)
	}
	rels, err := p.Relationships(main.Part.Name)
	types, _ := p.ContentTypes()
	if err != nil || rels[0].Kind != "image" || types.Of(rels[0].Part.Name) != "image/png" || rels[1].Part != nil {
		t.Errorf("%+v, %v", rels, err)
	}
}

func TestLimits(t *testing.T) {
	if _, err := openArchive(unzip.Limits{Entries: 1, Budget: guard.NewBudget(100)}, "a", "", "b", ""); !errors.As(err, new(*guard.LimitError)) {
		t.Errorf("too many entries: %v", err)
	}
	budget := guard.NewBudget(100)
	p, _ := openArchive(unzip.Limits{Entries: 2, Budget: budget}, "a", strings.Repeat("x", 60), "b", strings.Repeat("x", 60))
	if _, err := p.Part("a").Bytes(); err != nil {
		t.Fatal(err)
	}
	if _, err := p.Part("b").Bytes(); !errors.As(err, new(*guard.LimitError)) || budget.Spent() != 60 {
		t.Errorf("too many bytes: %v after %d", err, budget.Spent())
	}
}
