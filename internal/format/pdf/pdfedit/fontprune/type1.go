package fontprune

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
)

// The cipher of Adobe Type 1 Font Format, chapter 7.
const (
	eexecKey      = 55665
	charStringKey = 4330
	eexecLead     = 4 // random bytes before the text
)

func crypt(data []byte, key uint16, encrypt bool) []byte {
	out := make([]byte, len(data))
	for i, cipher := range data {
		if out[i] = cipher ^ byte(key>>8); encrypt {
			cipher = out[i]
		}
		key = (uint16(cipher)+key)*52845 + 22719
	}
	return out
}

// rewriteType1 deletes glyphs with their rows in the encoding, and empties their subroutines.
func rewriteType1(data []byte, choice glyphChoice) ([]byte, cos.Dict, error) {
	clearText, eexec, trailer, err := splitType1(withoutSegmentHeaders(data))
	if err != nil {
		return nil, nil, err
	}
	private, err := readPrivate(eexec)
	if err != nil {
		return nil, nil, err
	}
	keep, called, err := private.trace(choice)
	if err != nil {
		return nil, nil, err
	}
	edits := private.edits(keep, called)
	if edits == nil {
		return nil, nil, nil
	}
	var rows []edit
	for _, row := range program.Type1EncodingRows(clearText) {
		if !keep[row.Name] && !choice.codes[row.Code] {
			rows = append(rows, edit{row.Start, skipSpace(clearText, row.End), nil})
		}
	}
	clearText = apply(clearText, rows)
	eexec = crypt(append(make([]byte, eexecLead), apply(eexec, edits)...), eexecKey, true)
	return slices.Concat(clearText, eexec, trailer), cos.Dict{"Length1": len(clearText), "Length2": len(eexec), "Length3": len(trailer)}, nil
}

// withoutSegmentHeaders joins the segments of a PFB file, which some writers embed as it is.
func withoutSegmentHeaders(data []byte) []byte {
	var joined []byte
	for len(data) >= 6 && data[0] == 0x80 && data[1] != 3 {
		end := 6 + min(int(binary.LittleEndian.Uint32(data[2:])), len(data)-6)
		joined, data = append(joined, data[6:end]...), data[end:]
	}
	if joined == nil {
		return data
	}
	return joined
}

// splitType1 returns the clear text, the decrypted text and the trailer. The stream's own lengths are
// often wrong, so it goes by the content.
func splitType1(data []byte) (clearText, eexec, trailer []byte, err error) {
	const begin, end = "currentfile eexec", "closefile"
	at := bytes.Index(data, []byte(begin))
	if at < 0 {
		return nil, nil, nil, errUnsupported
	}
	rest := bytes.TrimLeft(data[at+len(begin):], " \t\r\n")
	clearText = data[:len(data)-len(rest)]
	cipher, perByte := rest, 1
	if _, err := hex.DecodeString(string(rest[:min(len(rest), 4)])); err == nil {
		cipher, _ = hex.AppendDecode(nil, bytes.Join(bytes.Fields(rest), nil)) // stops in the trailer
		perByte = 2
	}
	eexec = crypt(cipher, eexecKey, false)
	if at = bytes.LastIndex(eexec, []byte(end)); at < eexecLead {
		return nil, nil, nil, program.ErrDamaged
	}
	at += len(end)
	if zeros := bytes.Index(rest[perByte*at:], bytes.Repeat([]byte{'0'}, 32)); zeros >= 0 {
		trailer = rest[perByte*at+zeros:]
	}
	return clearText, append(eexec[eexecLead:at], '\n'), trailer, nil
}

// type1Private is the decrypted part of a Type 1 program.
type type1Private struct {
	lead          int // random bytes before each charstring; -1 if they are not encrypted
	glyphs, subrs []type1Entry
	count         cos.Token // the size of the CharStrings dictionary
}

// type1Entry is "/name 9 RD ... ND" or "dup 5 9 RD ... NP".
type type1Entry struct {
	name                      string
	number                    int
	start, size, dataEnd, end int // offsets: the name or number, the size, and the ends of data and entry
	reader                    string
	code                      []byte
}

func readPrivate(text []byte) (*type1Private, error) {
	p := &type1Private{lead: 4}
	lexer := cos.Lexer{Data: text}
	var key, size cos.Token
	for t := lexer.Next(); t.Kind != cos.TokenEOF; key, size, t = size, t, lexer.Next() {
		switch word := string(lexer.Source(t)); {
		case t.Kind == cos.TokenNumber && string(lexer.Source(size)) == "/lenIV":
			p.lead = int(t.Number)
		case t.Kind == cos.TokenNumber && string(lexer.Source(size)) == "/CharStrings":
			if len(p.glyphs) > 0 {
				return nil, errUnsupported // a second font within the first
			}
			p.count = t
		case (word == "RD" || word == "-|") && size.Kind == cos.TokenNumber:
			if size.Number < float64(max(p.lead, 0)) || size.Number >= float64(len(text)-t.End) {
				return nil, program.ErrDamaged
			}
			p.add(&lexer, key, size, word)
		}
	}
	if len(p.glyphs) == 0 || p.count.End == 0 || p.count.End > p.glyphs[0].start || p.lead > len(text) {
		return nil, program.ErrDamaged
	}
	return p, nil
}

// add reads an entry's data and the words that close it.
func (p *type1Private) add(lexer *cos.Lexer, key, size cos.Token, reader string) {
	start := lexer.Pos + 1
	lexer.Pos = start + int(size.Number)
	e := type1Entry{start: key.Start, size: size.Start, dataEnd: lexer.Pos, reader: reader, code: lexer.Data[start:lexer.Pos]}
	if p.lead >= 0 {
		e.code = crypt(e.code, charStringKey, false)[p.lead:]
	}
	if string(lexer.Source(lexer.Next())) == "noaccess" {
		lexer.Next()
	}
	e.end = skipSpace(lexer.Data, lexer.Pos)
	switch key.Kind {
	case cos.TokenName:
		e.name = string(lexer.Source(key)[1:])
		p.glyphs = append(p.glyphs, e)
	case cos.TokenNumber:
		e.number = int(key.Number)
		p.subrs = append(p.subrs, e)
	}
}

// trace returns the glyphs that stay and the subroutines that they call.
func (p *type1Private) trace(choice glyphChoice) (keep map[string]bool, called map[int]bool, err error) {
	if choice.composite {
		return nil, nil, errUnsupported // glyphs are then chosen by their order
	}
	// The first four serve flex and hint replacement, and are the same in every font.
	subrs := &subroutines{used: map[int]bool{0: true, 1: true, 2: true, 3: true}}
	for _, e := range p.subrs {
		if e.number < 0 || e.number >= 1<<16 || e.number < len(subrs.code) && subrs.code[e.number] != nil {
			return nil, nil, errUnsupported
		}
		subrs.code = append(subrs.code, make([][]byte, max(0, e.number+1-len(subrs.code)))...)
		subrs.code[e.number] = e.code
	}
	code := map[string][][]byte{}
	for _, e := range p.glyphs {
		code[e.name] = append(code[e.name], e.code)
	}
	names := slices.Collect(maps.Keys(code))
	for _, name := range choice.standIns(names) {
		choice.names.kept[name] = true
	}
	t := &tracer{type1: true, local: subrs}
	keep, err = withComponents(choice.names, names, func(name string) (parts []string, err error) {
		for _, definition := range code[name] {
			more, err := t.trace(definition)
			if err != nil {
				return nil, err
			}
			parts = append(parts, more...)
		}
		return parts, nil
	})
	return keep, subrs.used, err
}

// edits returns nil if every glyph stays.
func (p *type1Private) edits(keep map[string]bool, called map[int]bool) (edits []edit) {
	for _, e := range p.glyphs {
		if !keep[e.name] {
			edits = append(edits, edit{e.start, e.end, nil})
		}
	}
	if edits == nil {
		return nil
	}
	// One spare place, for the .notdef that a reader adds if it is missing.
	edits = append(edits, edit{p.count.Start, p.count.End, []byte(strconv.Itoa(len(p.glyphs) - len(edits) + 1))})
	empty := []byte{opReturn}
	if p.lead >= 0 {
		empty = crypt(append(make([]byte, p.lead), opReturn), charStringKey, true)
	}
	for _, e := range p.subrs {
		if !called[e.number] && len(e.code) > 1 {
			edits = append(edits, edit{e.size, e.dataEnd, fmt.Appendf(nil, "%d %s %s", len(empty), e.reader, empty)})
		}
	}
	return edits
}

// edit replaces text[start:end].
type edit struct {
	start, end int
	with       []byte
}

func apply(text []byte, edits []edit) (out []byte) {
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	at := 0
	for _, e := range edits {
		out, at = append(append(out, text[at:max(at, e.start)]...), e.with...), max(at, e.end)
	}
	return append(out, text[at:]...)
}

func skipSpace(text []byte, at int) int {
	for at < len(text) && cos.IsSpace(text[at]) {
		at++
	}
	return at
}
