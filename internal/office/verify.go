package office

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// verify reopens a redacted file. It searches the raw tokens of every part for
// the needles, knowing nothing of flows, relationships or what is shown, so a
// place that the reader missed fails the redaction instead of leaking.
func (p *plan) verify(output []byte) error {
	if err := p.needles.searchArchive(output, 0); err != nil {
		return err
	}
	if !slices.ContainsFunc(p.doc.flows, func(f *flow) bool { return len(f.covers) > 0 }) {
		return nil
	}
	again, err := Open(bytes.NewReader(output), int64(len(output)), p.doc.options)
	if err != nil {
		return fmt.Errorf("%w: the result cannot be read: %w", ErrRefused, err)
	}
	for _, f := range again.flows {
		for _, c := range f.covers {
			if !finding.SaysNothing(f.slice(c.start, c.end)) {
				return fmt.Errorf("%w: text in %s would still be covered; remove the cover in the file's editor", ErrRefused, f.part.place)
			}
		}
	}
	return nil
}

func (n *needles) searchArchive(data []byte, depth int) error {
	archive, err := ooxml.Open(bytes.NewReader(data), int64(len(data)), Limits())
	if err != nil {
		return fmt.Errorf("%w: the result cannot be read: %w", ErrRefused, err)
	}
	types, err := archive.ContentTypes()
	if err != nil {
		return fmt.Errorf("%w: the result cannot be read: %w", ErrRefused, err)
	}
	return inParallel(len(archive.Parts), func(i int) error {
		file := &part{Part: archive.Parts[i], contentType: types.Of(archive.Parts[i].Name)}
		survives, err := n.searchPart(file, depth)
		if name, _ := unpercent(file.Name); err == nil && (survives || n.strongIn(name)) {
			return fmt.Errorf("%w: a value would survive in archive entry %d; delete it in the file's editor", ErrRefused, i+1)
		}
		return err
	})
}

func (n *needles) searchPart(file *part, depth int) (survives bool, err error) {
	if file.isXML() {
		return n.searchXML(file.Scan())
	}
	if len(n.values) == 0 || strings.HasPrefix(file.contentType, "video/") || strings.HasPrefix(file.contentType, "audio/") || strings.Contains(file.contentType, "font") {
		return false, nil
	}
	data, err := readBinary(file.Part)
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) && depth < MaxEmbedding {
		return false, n.searchArchive(data, depth+1)
	}
	_, metadata := photo.Split(data)
	return slices.ContainsFunc(metadata, n.inBinary), err
}

// barrier is no word but has letters, since a search steps over spaces and punctuation.
const barrier = "\nqxj\n"

// searchXML looks for any needle in text, and for the strong ones in attributes and
// codes too. There a word such as "center" or a short number is the format's own.
func (n *needles) searchXML(s *xmlscan.Scanner) (survives bool, err error) {
	var text, settings []byte
	found := func() bool {
		defer func() { text, settings = text[:0], settings[:0] }()
		return len(n.in(string(text))) > 0 || n.strongIn(string(settings))
	}
	cellType := ""
	for s.Next() {
		switch s.Kind {
		case xmlscan.StartTag:
			settings = appendSettings(settings, s.Attrs)
			switch s.Local {
			case "c":
				cellType = s.Attr("t")
			case "tab", "br", "cr", "noBreakHyphen":
				text = append(text, ' ')
			}
		case xmlscan.CharData:
			element := s.Ancestor(0)
			switch use := textUse(s.Space, element, s.Ancestor(1)); {
			case element == "v" && (cellType == "s" || cellType == "b"):
			case s.Text() == "["+redacted+"]":
				text = separated(text)
			case element == "t" || element == "delText":
				text = append(text, unescapeCell(s.Text())...)
			case use == useText || use == useNumber || use == useAuthor:
				text = separated(append(separated(text), s.Text()...))
			default:
				settings = append(append(settings, s.Text()...), barrier...)
			}
		case xmlscan.EndTag:
			if s.Local == "p" || s.Local == "si" || s.Local == "c" || s.Local == "text" || s.Local == "del" || s.Local == "ins" {
				if text = separated(text); len(text)+len(settings) > flowSize && found() {
					return true, nil
				}
			}
		case xmlscan.Comment, xmlscan.Instruction:
			settings = append(append(settings, s.Text()...), barrier...)
		}
	}
	if s.Err() != nil {
		return false, fmt.Errorf("%w: the result cannot be read: %w", ErrRefused, s.Err())
	}
	return found(), nil
}

// separated returns text with a barrier at its end.
func separated(text []byte) []byte {
	if bytes.HasSuffix(text, []byte(barrier)) {
		return text
	}
	return append(text, barrier...)
}

func appendSettings(settings []byte, attrs []xmlscan.Attr) []byte {
	for _, a := range attrs {
		if len(a.Raw) >= longNumber && a.Prefix != "xmlns" && a.Local != "xmlns" {
			value := a.Value()
			if strings.Contains(value, "%") {
				value, _ = unpercent(value)
			}
			settings = append(append(settings, value...), barrier...)
		}
	}
	return settings
}

// strongIn reports whether text has a needle that no file format would use by itself.
func (n *needles) strongIn(text string) bool {
	return slices.ContainsFunc(n.in(text), func(m detect.Match) bool {
		value := n.values[m.Term]
		return len(detect.Fold(value)) >= longNumber && (hasDigit(value) || strings.Contains(value, "@"))
	})
}
