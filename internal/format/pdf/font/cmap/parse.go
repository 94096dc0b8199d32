package cmap

import (
	"strings"
	"unicode/utf16"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

const (
	maxCodeSize = 4
	maxRows     = 1 << 18 // four times the glyphs that a font can have
	maxSpaces   = 100     // as in Adobe Technical Note 5014
	maxTextSize = 512     // ISO 32000-2, 9.10.3
	maxParents  = 8
)

// Load reads a font's /Encoding or /ToUnicode entry. It returns nil if that is neither a stream nor
// the name of a predefined CMap, and of a damaged stream as much as can be read.
func Load(v cos.Value) *CMap { return load(v, maxParents) }

func load(v cos.Value, parents int) *CMap {
	if v.Kind() != cos.KindStream || parents < 0 {
		return Predefined(v.Name())
	}
	data, _ := v.Data() // codes whose rows were lost are reported as unreadable when they are shown
	m := Parse(data, load(v.Key("UseCMap"), parents-1))
	m.Vertical = m.Vertical || v.Key("WMode").Int() == 1
	return m
}

// Parse reads a CMap file, skipping rows that make no sense. The parent may be nil.
func Parse(data []byte, parent *CMap) *CMap {
	p := parser{lexer: cos.Lexer{Data: data}}
	var previous cos.Token
	for t := p.lexer.Next(); t.Kind != cos.TokenEOF && len(p.cids)+len(p.texts) < maxRows; t = p.lexer.Next() {
		switch {
		case t.Kind == cos.TokenKeyword:
			p.keyword(string(p.lexer.Source(t)), previous)
		case p.section != "":
			p.operand(t)
		case previous.Kind == cos.TokenName:
			p.definition(string(p.bytes(previous)), t)
		}
		previous = t
	}
	p.m.CIDs, p.m.Texts = Flatten(p.cids), Flatten(p.texts)
	p.m.link(parent)
	return &p.m
}

type parser struct {
	lexer   cos.Lexer
	m       CMap
	cids    []Range[int]
	texts   []Range[string]
	section string      // what follows "begin" in the keyword that opened the rows
	row     []cos.Token // the codes read so far of the current row
	scratch [64]byte
}

// bytes is valid until it is next called.
func (p *parser) bytes(t cos.Token) []byte { return p.lexer.Bytes(t, p.scratch[:]) }

func (p *parser) keyword(word string, previous cos.Token) {
	p.row = p.row[:0]
	switch word {
	case "begincodespacerange", "begincidchar", "begincidrange", "beginbfchar", "beginbfrange":
		p.section = word[len("begin"):]
	case "usecmap":
		if previous.Kind == cos.TokenName {
			p.m.Use = string(p.bytes(previous))
		}
	default:
		if strings.HasPrefix(word, "end") || strings.HasPrefix(word, "begin") {
			p.section = ""
		}
	}
}

func (p *parser) definition(key string, value cos.Token) {
	switch {
	case key == "WMode":
		p.m.Vertical = value.Number == 1
	case key == "Ordering" && isString(value):
		p.m.Ordering = string(p.bytes(value))
	}
}

func isString(t cos.Token) bool { return t.Kind == cos.TokenHexString || t.Kind == cos.TokenString }

// operand collects a row's codes, and with the token after them completes the row.
func (p *parser) operand(t cos.Token) {
	codes := 1
	if p.section == "cidrange" || p.section == "bfrange" {
		codes = 2
	}
	if len(p.row) < codes {
		if p.row = append(p.row, t); !isString(t) {
			p.row = p.row[:0]
		}
		return
	}
	first, last := p.row[0], p.row[codes-1]
	p.row = p.row[:0]
	size := len(p.bytes(first))
	if size == 0 || size > maxCodeSize {
		return
	}
	if p.section == "codespacerange" {
		p.addSpace(first, t)
		return
	}
	p.addRow(CodeOf(p.bytes(first)), NewCode(CodeOf(p.bytes(last)).Value(), size), t)
}

func (p *parser) addSpace(low, high cos.Token) {
	if !isString(high) || len(p.m.Spaces) == maxSpaces {
		return
	}
	space := Space{Low: string(p.bytes(low))}
	if space.High = string(p.bytes(high)); len(space.Low) == len(space.High) {
		p.m.Spaces = append(p.m.Spaces, space)
	}
}

func (p *parser) addRow(first, last Code, target cos.Token) {
	switch target.Kind {
	case cos.TokenNumber:
		if 0 <= target.Number && target.Number <= 0x10FFFF {
			p.cids = append(p.cids, Range[int]{First: first, Last: last, Value: int(target.Number)})
		}
	case cos.TokenArrayOpen:
		for t := p.lexer.Next(); isString(t) || t.Kind == cos.TokenName; t = p.lexer.Next() {
			if first <= last && len(p.texts) < maxRows {
				p.addRow(first, first, t)
			}
			first++
		}
	case cos.TokenName:
		p.texts = append(p.texts, Range[string]{First: first, Last: last, Value: standard.Text(string(p.bytes(target)))})
	case cos.TokenString, cos.TokenHexString:
		p.texts = append(p.texts, Range[string]{First: first, Last: last, Value: targetText(p.bytes(target))})
	}
}

// targetText decodes UTF-16BE. Writers also give one byte, or three for a code point past U+FFFF.
func targetText(b []byte) string {
	if len(b) == 1 || len(b) == 3 {
		return string(rune(CodeOf(b).Value()))
	}
	units := make([]uint16, 0, 8)
	for b = b[:min(len(b), maxTextSize)]; len(b) >= 2; b = b[2:] {
		units = append(units, uint16(b[0])<<8|uint16(b[1]))
	}
	return string(utf16.Decode(units))
}
