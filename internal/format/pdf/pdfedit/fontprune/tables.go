package fontprune

import (
	"slices"
	"strings"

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
