package fontprune

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/cmap"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
)

const maxCIDs = 1 << 16

func byCode(_ *font.Font, g *font.Glyph) []cmap.Code { return []cmap.Code{cmap.Code(g.Code)} }
func byCID(_ *font.Font, g *font.Glyph) []cmap.Code  { return []cmap.Code{cmap.Code(g.CID)} }

// pruneWidths treats each font apart, since those that share an array may start it at different codes.
func pruneWidths(shared *part) {
	for _, u := range shared.users {
		p := *shared
		p.users = []*usage{u}
		first, s := u.font.Dict.Key("FirstChar").Int(), selectBy(&p, byCode)
		table := tableOf(256, func(code int) float64 { return p.value.Index(code - first).Float() })
		if u.font.ProgramStream().IsNull() && !u.font.Type3 && coversAlphabet(table) {
			continue // it tells nothing, and viewers fit their substitute font to it
		}
		rows, changed := trim(&p, s, table)
		if !changed {
			continue
		}
		// The ends of the array would show the lowest and highest code used. A kept code of no width
		// stays inside it, as outside it would have /MissingWidth.
		widths, low, high := make([]float64, 256), 255, 0
		for _, r := range rows {
			widths[r.code] = r.value
		}
		for code, width := range widths {
			if width != 0 || s.kept[cmap.Code(code)] && p.value.Index(code-first).IsNumber() {
				low, high = min(low, code), code
			}
		}
		low = min(low, high)
		p.replace(widths[low : high+1])
		for _, f := range u.copies {
			f.Dict.Set("FirstChar", low)
			f.Dict.Set("LastChar", high)
		}
	}
}

func coversAlphabet(widths cmap.Ranges[float64]) bool {
	for code := cmap.Code('!'); code <= '~'; code++ {
		if _, _, ok := widths.Lookup(code); !ok {
			return false
		}
	}
	return true
}

func pruneDifferences(p *part) {
	names := font.Differences(p.kind.holder(p.users[0].font))
	rows, changed := trim(p, selectBy(p, byCode), tableOf(len(names), names.At))
	if !changed {
		return
	}
	items := []any{}
	for i, r := range rows {
		if i == 0 || r.code != rows[i-1].code+1 {
			items = append(items, int(r.code))
		}
		items = append(items, cos.Name(r.value))
	}
	p.replace(items)
}

func pruneCIDMetrics(p *part, count int) {
	rows, changed := trim(p, selectBy(p, byCID), font.ReadCIDMetrics(p.value, count))
	if !changed {
		return
	}
	items := []any{}
	var run []float64
	for i, r := range rows {
		if len(run) == 0 {
			items = append(items, int(r.code))
		}
		if run = append(run, r.value[:count]...); i+1 == len(rows) || rows[i+1].code != r.code+1 {
			items, run = append(items, run), nil
		}
	}
	p.replace(items)
}

// streamData returns the part's data, unless it is damaged or no stream.
func (p *part) streamData() ([]byte, bool) {
	if p.value.Kind() != cos.KindStream {
		return nil, false
	}
	data, err := p.value.Data()
	if err != nil {
		p.report(FontUnreadable)
	}
	return data, err == nil
}

func pruneCIDToGID(p *part) {
	data, ok := p.streamData()
	if !ok {
		return
	}
	s, count := selectBy(p, byCID), min(len(data)/2, maxCIDs)
	rows, changed := trim(p, s, tableOf(count, func(cid int) int { return program.U16(data, 2*cid) }))
	if !changed {
		return
	}
	// Some viewers take a CID past the end for a glyph number, so the table must reach every kept one.
	table, last := make([]byte, 2*count), 0
	for _, r := range rows {
		copy(table[2*r.code:], data[2*r.code:][:2])
		last = int(r.code)
	}
	for cid := range s.kept {
		last = max(last, min(int(cid), count-1))
	}
	p.value.SetData(table[:2*last+2])
}

func pruneCIDSet(p *part) {
	data, ok := p.streamData()
	if !ok {
		return
	}
	s, bits := selectBy(p, byCID), slices.Clone(data)
	for cid := 1; cid < min(8*len(bits), maxCIDs); cid++ {
		if !s.keeps(cmap.Code(cid)) {
			bits[cid/8] &^= 0x80 >> (cid % 8)
		}
	}
	if slices.Equal(bits, data) {
		return
	}
	for len(bits) > 1 && bits[len(bits)-1] == 0 {
		bits = bits[:len(bits)-1]
	}
	p.value.SetData(bits)
}

func pruneCharSet(p *part) {
	s := selectBy(p, (*font.Font).GlyphNames)
	names := strings.FieldsFunc(string(p.value.Bytes()), func(r rune) bool { return r == '/' || r <= ' ' })
	count := len(names)
	if names = slices.DeleteFunc(names, func(name string) bool { return !s.keeps(name) }); len(names) < count {
		p.replace([]byte(strings.Join(append([]string{""}, names...), "/")))
	}
}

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
