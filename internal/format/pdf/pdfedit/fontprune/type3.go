package fontprune

import (
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
)

// pruneProcedures deletes the glyphs of a Type 3 font, and the images and forms that only they drew.
func pruneProcedures(p *part) {
	s := selectBy(p, (*font.Font).GlyphNames)
	left := cos.Dict{}
	var gone, staying []cos.Value
	for name, procedure := range p.value.Entries() {
		if s.keeps(name) || name == ".notdef" {
			left[name], staying = procedure, append(staying, procedure)
		} else {
			gone = append(gone, procedure)
		}
	}
	if len(gone) == 0 {
		return
	}
	p.replace(left)
	for _, u := range p.users {
		for _, f := range u.copies {
			dropXObjects(f.Dict, gone, staying)
		}
	}
}

// dropXObjects edits copies of the dictionaries, which pages may share with the font.
func dropXObjects(dict cos.Value, gone, staying []cos.Value) {
	if !dict.Key("Resources").Has("XObject") {
		return
	}
	resources := dict.Key("Resources").Clone()
	xobjects, needed := resources.Key("XObject").Clone(), namesIn(staying)
	for name := range namesIn(gone) {
		if !needed[name] {
			xobjects.Delete(name)
		}
	}
	resources.Set("XObject", xobjects)
	dict.Set("Resources", resources)
}

// fontsInProcedures returns the fonts that a Type 3 font's glyphs may show text in.
func fontsInProcedures(f *font.Font) []cos.Value {
	available := f.Dict.Key("Resources").Key("Font")
	if !f.Type3 || available.Len() == 0 {
		return nil
	}
	var procedures, fonts []cos.Value
	for _, procedure := range f.Dict.Key("CharProcs").Entries() {
		procedures = append(procedures, procedure)
	}
	for name := range namesIn(procedures) {
		if available.Has(name) {
			fonts = append(fonts, available.Key(name))
		}
	}
	return fonts
}

// namesIn returns all that looks like a name. It starts afresh at each slash, so that the bytes of
// an inline image cannot hide one.
func namesIn(procedures []cos.Value) map[string]bool {
	names := map[string]bool{}
	for _, procedure := range procedures {
		data, _ := procedure.Data() // a viewer runs no more of it than can be decoded
		for at, c := range data {
			if c == '/' {
				lexer := cos.Lexer{Data: data, Pos: at}
				names[string(lexer.Bytes(lexer.Next(), nil))] = true
			}
		}
	}
	return names
}
