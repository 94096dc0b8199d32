package font

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf16"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/cmap"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// composite is a Type 0 font: its CMap turns codes into CIDs, which select glyphs in its descendant.
type composite struct {
	font         *Font
	unicodeCodes bool // the codes are UTF-16
	unknownCMap  bool

	widths, verticals func() cmap.Ranges[CIDMetrics]
	cidToGID          func() []byte
	collection        func() *cmap.CMap
}

func newComposite(f *Font, codes *cmap.CMap) *composite {
	c := &composite{font: f}
	f.wide, f.long = new([256]atomic.Pointer[glyphPage]), map[cmap.Code]*Glyph{}
	f.codes = codes
	if f.codes == nil || len(f.codes.CIDs) == 0 && f.codes.Parent == nil {
		f.codes, c.unknownCMap = cmap.Identity(), true
		f.Problem = "the font's CMap is unknown or damaged"
	}
	f.Vertical = f.codes.Vertical
	c.unicodeCodes = strings.HasPrefix(f.Dict.Key("Encoding").Name(), "Uni") && !c.unknownCMap
	c.widths = sync.OnceValue(func() cmap.Ranges[CIDMetrics] { return c.metrics("W", 1) })
	c.verticals = sync.OnceValue(func() cmap.Ranges[CIDMetrics] { return c.metrics("W2", 3) })
	c.cidToGID = sync.OnceValue(func() []byte { data, _ := f.Descendant.Key("CIDToGIDMap").Data(); return data })
	c.collection = sync.OnceValue(c.loadCollection)
	return c
}

func (c *composite) metrics(key string, count int) cmap.Ranges[CIDMetrics] {
	return cos.Derived(c.font.Descendant.Key(key), key, func(array cos.Value) cmap.Ranges[CIDMetrics] { return ReadCIDMetrics(array, count) })
}

// CIDMetrics is a row of a W array (one number) or of a W2 array (three).
type CIDMetrics [3]float64

// ReadCIDMetrics reads a W or W2 array, with count numbers to each CID (ISO 32000-2, 9.7.4.3).
func ReadCIDMetrics(array cos.Value, count int) cmap.Ranges[CIDMetrics] {
	const maxCID, maxRows = 0xFFFF, 1 << 18
	var rows []cmap.Range[CIDMetrics]
	add := func(first, last int, numbers cos.Value, at int) {
		row := cmap.Range[CIDMetrics]{First: cmap.Code(first), Last: cmap.Code(min(last, maxCID))}
		for i := range count {
			row.Value[i] = numbers.Index(at + i).Float()
		}
		if 0 <= first && first <= last {
			rows = append(rows, row)
		}
	}
	for at := 0; at+1 < array.Len() && len(rows) < maxRows; at += 2 {
		first, next := array.Index(at).Int(), array.Index(at+1)
		if next.Kind() != cos.KindArray {
			add(first, next.Int(), array, at+2)
			at += count
			continue
		}
		for i := range min(next.Len()/count, maxCID+1) {
			add(first+i, first+i, next, i*count)
		}
	}
	return cmap.Flatten(rows)
}

func (c *composite) measure(g *Glyph) {
	descendant := c.font.Descendant
	g.CID, _ = c.font.codes.CID(g.Key())
	g.Width = descendant.Key("DW").FloatOr(1000) / 1000
	if row, _, ok := c.widths().Lookup(cmap.Code(g.CID)); ok {
		g.Width = row[0] / 1000
	}
	g.Advance = g.Width
	if !c.font.Vertical {
		return
	}
	defaults := descendant.Key("DW2")
	g.Advance, g.OriginX, g.OriginY = defaults.Index(1).FloatOr(-1000)/1000, g.Width/2, defaults.Index(0).FloatOr(880)/1000
	if row, _, ok := c.verticals().Lookup(cmap.Code(g.CID)); ok {
		g.Advance, g.OriginX, g.OriginY = row[0]/1000, row[1]/1000, row[2]/1000
	}
}

// loadCollection returns the map from CIDs to text of the font's character collection, or nil.
func (c *composite) loadCollection() *cmap.CMap {
	stated := string(c.font.Descendant.Key("CIDSystemInfo").Key("Ordering").Bytes())
	return cmp.Or(cmap.Predefined("Adobe-"+c.font.codes.Ordering+"-UCS2"),
		cmap.Predefined("Adobe-"+strings.TrimRight(stated, "\x00 ")+"-UCS2"))
}

func (c *composite) text(g *Glyph) string {
	switch {
	case c.unknownCMap:
		return ""
	case c.unicodeCodes && g.Size == 4:
		return string(utf16.DecodeRune(rune(g.Code>>16), rune(g.Code&0xFFFF)))
	case c.unicodeCodes && g.Size == 2:
		return string(rune(g.Code))
	}
	if text, _ := c.collection().Text(cmap.NewCode(uint32(g.CID), 2)); usable(text) != "" {
		return text
	}
	if gids := c.glyphIDs(g); len(gids) > 0 {
		return c.font.programText(gids[0])
	}
	return ""
}

func (c *composite) shape(g *Glyph) shape {
	if c.unknownCMap {
		return unknown
	}
	known := c.font.programShape(c.glyphIDs(g))
	if _, mapped := c.font.codes.CID(g.Key()); g.CID == 0 && known != blank && (mapped || g.Size == 1) {
		return ornament // the box for a missing character
	}
	return known
}

func (c *composite) glyphIDs(g *Glyph) []int {
	p := c.font.program()
	if p == nil {
		return nil
	}
	gids := []int{c.gid(g.CID)}
	if p.CFF != nil {
		// Viewers differ on whether the charset or CIDToGIDMap applies, above all inside an sfnt.
		gids = []int{p.CFF.GlyphOfCID(g.CID)}
		if p.SFNT != nil || len(c.cidToGID()) > 0 {
			gids = append(gids, c.gid(g.CID), p.CFF.GlyphOfCID(c.gid(g.CID)))
		}
	}
	return slices.Compact(gids)
}

func (c *composite) gid(cid int) int {
	if table := c.cidToGID(); len(table) > 0 {
		return program.U16(table, 2*cid)
	}
	return cid
}

// disguisedGBK is a Chinese system font that is declared as a simple one but shown in GBK. Some
// office software writes these, and Acrobat accepts them.
type disguisedGBK struct{ *composite }

func (f *Font) isDisguisedGBK() bool {
	if f.Dict.Key("Subtype").Name() != "TrueType" || f.Dict.Key("Encoding").Name() != standard.WinAnsi ||
		f.Dict.Has("ToUnicode") || !f.ProgramStream().IsNull() {
		return false
	}
	// In GBK: the 体 that ends most face names, and Song and Li, whose names may lack it.
	return strings.Contains(f.Name, "\xcc\xe5") || strings.Contains(f.Name, "\xcb\xce") || strings.Contains(f.Name, "\xc1\xa5\xca\xe9")
}

func (d disguisedGBK) measure(g *Glyph) {
	g.CID, _ = d.font.codes.CID(g.Key())
	g.Width = 0.5 * float64(g.Size)
	g.Advance = g.Width
}
