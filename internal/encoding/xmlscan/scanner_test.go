package xmlscan

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
)

func scanned(src string) (tokens []string, err error) {
	s, end := NewScanner(src), 0
	for s.Next() {
		if s.Start != end {
			return nil, fmt.Errorf("a token starts at %d, after one that ended at %d", s.Start, end)
		}
		switch end = s.End; s.Kind {
		case StartTag:
			tokens = append(tokens, "<"+s.Space+" "+s.Local)
			for _, a := range s.Attrs {
				tokens = append(tokens, a.Local+"="+Unescape(src[a.Start:a.Start+len(a.Raw)]))
			}
		case EndTag:
			tokens = append(tokens, ">"+s.Space+" "+s.Local)
		case CharData, Comment:
			tokens = append(tokens, s.Text())
		}
	}
	return tokens, s.Err()
}

func decoded(src string) (tokens []string, err error) {
	for d := xml.NewDecoder(strings.NewReader(src)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return tokens, nil
		}
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			tokens = append(tokens, "<"+token.Name.Space+" "+token.Name.Local)
			for _, a := range token.Attr {
				tokens = append(tokens, a.Name.Local+"="+a.Value)
			}
		case xml.EndElement:
			tokens = append(tokens, ">"+token.Name.Space+" "+token.Name.Local)
		case xml.CharData:
			tokens = append(tokens, string(token))
		case xml.Comment:
			tokens = append(tokens, string(token))
		case xml.Directive:
			return nil, errors.New("a directive")
		}
	}
}

// FuzzScanner checks that whatever encoding/xml accepts gives the same tokens.
func FuzzScanner(f *testing.F) {
	f.Add(`<?xml version="1.0"?><a xmlns="u" xmlns:p='v'><p:b p:c = "1>&lt;&#x41;&#66;"/><!-- c --><b xmlns="">t&amp;<![CDATA[<&]]></b ></a>`)
	f.Add(`<a:b xmlns:a="1"><a:b xmlns:a="2"/><a:c xml:space="preserve">é</a:c></a:b>`)
	f.Fuzz(func(t *testing.T, src string) {
		got, err := scanned(src)
		want, invalid := decoded(src)
		_, limited := errors.AsType[*guard.LimitError](err)
		if invalid != nil || limited || strings.Contains(src, "\r") || strings.Contains(src, StrictRoot) || strings.Contains(src, "<xmlns") {
			return
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestScannerRefuses(t *testing.T) {
	for _, src := range []string{"<a>", "<a></b>", "</a>", "<a b>", `<a b="`, "<a><!-- ", `<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>`, "<"} {
		if _, err := scanned(src); !errors.Is(err, guard.ErrDamaged) {
			t.Errorf("%s: %v", src, err)
		}
	}
	if _, err := scanned(strings.Repeat("<a>", MaxDepth+1)); !errors.As(err, new(*guard.LimitError)) {
		t.Errorf("deep nesting: %v", err)
	}
}

func TestStrictNamespaces(t *testing.T) {
	const relationships = TransitionalRoot + "officeDocument/2006/relationships"
	s := NewScanner(`<a xmlns="` + StrictRoot + `spreadsheetml/main" xmlns:r="` + StrictRoot + `officeDocument/relationships" id="1" r:id="2"/>`)
	if !s.Next() || s.Space != TransitionalRoot+"spreadsheetml/2006/main" || s.AttrIn(relationships, "id") != "2" {
		t.Errorf("got %q and id %q", s.Space, s.AttrIn(relationships, "id"))
	}
}

func TestParseStreams(t *testing.T) {
	var taken []string
	tree, err := Parse(`<a><b k="1"/><row n="1">x</row><row n="2"><c/>y</row><b k="2"/></a>`, func(n *Node) bool {
		if n.Is("row") {
			taken = append(taken, n.Attr("n")+n.Content())
		}
		return n.Is("row")
	})
	for n := range tree.Child("a").All("") {
		taken = append(taken, n.Local+n.Attr("k"))
	}
	if want := []string{"1x", "2y", "b1", "b2"}; err != nil || !slices.Equal(taken, want) {
		t.Errorf("got %q, %v", taken, err)
	}
}
