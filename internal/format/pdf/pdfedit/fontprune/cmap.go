package fontprune

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf16"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/cmap"
)

// pruneCMap rewrites a ToUnicode map or an embedded encoding with the rows that stay.
func pruneCMap(p *part) {
	data, ok := p.streamData()
	if !ok {
		return
	}
	m := cmap.Parse(data, nil)
	s := selectBy(p, func(_ *font.Font, g *font.Glyph) []cmap.Code {
		spellings := cmap.Spellings(g.Key())
		if _, _, exact := m.Texts.Lookup(g.Key()); exact || p.key == "Encoding" {
			return spellings[:1]
		}
		return spellings[:]
	})
	texts, textsChanged := trim(p, s, m.Texts)
	cids, cidsChanged := trim(p, s, m.CIDs)
	if len(m.Texts) > 0 && len(m.CIDs) > 0 && !p.complete {
		p.report(UsageIncomplete) // trim may have declined just one of the two
		return
	}
	if !textsChanged && !cidsChanged {
		return
	}
	var out bytes.Buffer
	writeCMapHeader(&out, p, m)
	writeSection(&out, "codespacerange", m.Spaces, func(s cmap.Space) string { return fmt.Sprintf("<%X> <%X>", s.Low, s.High) })
	writeSection(&out, "cidchar", cids, func(r row[int]) string { return fmt.Sprintf("%s %d", hexCode(r.code), r.value+r.offset) })
	writeSection(&out, "bfchar", texts, func(r row[string]) string { return hexCode(r.code) + " " + hexText(cmap.Advance(r.value, r.offset)) })
	out.WriteString("endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n")
	p.value.SetData(out.Bytes())
}

func writeCMapHeader(out *bytes.Buffer, p *part, m *cmap.CMap) {
	out.WriteString("/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n")
	if m.Use != "" {
		fmt.Fprintf(out, "%s usecmap\n", cos.AppendName(nil, m.Use))
	}
	registry, ordering, supplement, name, kind := []byte("Adobe"), []byte("UCS"), 0, "Adobe-Identity-UCS", 2
	if p.key == "Encoding" {
		info := p.users[0].font.Descendant.Key("CIDSystemInfo")
		registry, supplement = info.Key("Registry").Bytes(), info.Key("Supplement").Int()
		ordering = []byte(cmp.Or(m.Ordering, string(info.Key("Ordering").Bytes())))
		name, kind = cmp.Or(p.value.Key("CMapName").Name(), "Embedded"), 1
	}
	fmt.Fprintf(out, "/CIDSystemInfo << /Registry %s /Ordering %s /Supplement %d >> def\n/CMapName %s def\n/CMapType %d def\n",
		cos.AppendString(nil, registry), cos.AppendString(nil, ordering), supplement, cos.AppendName(nil, name), kind)
	if m.Vertical {
		out.WriteString("/WMode 1 def\n")
	}
}

func writeSection[T any](out *bytes.Buffer, name string, rows []T, format func(T) string) {
	const maxRows = 100 // Adobe Technical Note 5014
	for chunk := range slices.Chunk(rows, maxRows) {
		fmt.Fprintf(out, "%d begin%s\n", len(chunk), name)
		for _, r := range chunk {
			fmt.Fprintln(out, format(r))
		}
		fmt.Fprintf(out, "end%s\n", name)
	}
}

func hexCode(code cmap.Code) string { return fmt.Sprintf("<%0*X>", 2*code.Size(), code.Value()) }

func hexText(text string) string {
	out := []byte{'<'}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = fmt.Appendf(out, "%04X", unit)
	}
	return string(out) + ">"
}
