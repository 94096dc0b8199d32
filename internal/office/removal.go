package office

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// A substitute takes the place of a part's content.
type substitute struct {
	data        []byte
	contentType string // if it changes
}

// isGone reports whether a part, or a file that it is embedded in, is removed.
func (p *plan) isGone(part *part) bool {
	return part != nil && (p.removals[part] != "" || p.isGone(part.pack.host))
}

// decideRemovals settles which parts of a pack go. One that the layout depends
// on gets a substitute; the rest are dropped.
func (p *plan) decideRemovals(k *pack) (substitutes map[*part]substitute, dropped map[*part]bool, err error) {
	substitutes, dropped = map[*part]substitute{}, map[*part]bool{}
	for _, part := range k.parts {
		if err := p.cleanPart(part, substitutes); err != nil {
			return nil, nil, err
		}
	}
	for _, part := range k.parts {
		removal := p.removals[part]
		switch {
		case removal == "":
			continue
		case part.kind == "aFChunk":
			return nil, nil, fmt.Errorf("%w: it imports content in another format; open it in Word and save it again", ErrRefused)
		case part.isPicture() && removal != RemovedThumbnail:
			substitutes[part] = substitute{blankPicture(), "image/png"}
			p.rename(part, ".png")
		case part.isEmbedding() && !strings.HasPrefix(part.from.kind, "chart"):
			substitutes[part] = substitute{emptyObject(), "application/vnd.openxmlformats-officedocument.oleObject"}
			p.rename(part, ".bin")
		default:
			dropped[part] = true
		}
		p.result.Removed[removal]++
	}
	if p.dropFormulas(k) {
		dropped[k.main.related("calcChain")] = true // Excel rebuilds it, and rejects one that is out of date
	}
	p.dropDependants(k, dropped)
	return substitutes, dropped, nil
}

// cleanPart applies what reading found about a part, and searches a binary one.
func (p *plan) cleanPart(part *part, substitutes map[*part]substitute) error {
	if part.removal != "" {
		p.removals[part] = part.removal
	}
	if part.damage != nil && p.removals[part] == "" {
		return fmt.Errorf("%w: %s is damaged; open the file in its editor and save it again", ErrRefused, part.place)
	}
	for _, c := range part.cleanups {
		p.edits[part] = append(p.edits[part], markupEdit(c.from, c.to, c.with))
		if c.removal != "" {
			p.result.Removed[c.removal]++
		}
	}
	p.dropReadings(part)
	if part.annotated || len(p.needles.values) > 0 && !part.isXML() && part.embedded == nil && !part.isRecording() && part.kind != "font" {
		if err := p.searchBinary(part, substitutes); err != nil {
			return err
		}
	}
	if p.touched[part] {
		for _, preview := range part.previews {
			p.removals[preview] = RemovedPicture
		}
	}
	return nil
}

func (p *plan) searchBinary(part *part, substitutes map[*part]substitute) error {
	data, err := readBinary(part.Part)
	if err != nil {
		return err
	}
	picture, metadata := photo.Split(data)
	switch {
	case part.annotated && p.removals[part] == "":
		substitutes[part] = substitute{data: picture}
		p.result.Removed[RemovedMetadata]++
	case !slices.ContainsFunc(metadata, p.needles.inBinary):
	case p.removals[part] != "":
		p.touched[part] = true
	case part.isPicture():
		p.removals[part] = RemovedPicture
	default:
		p.removals[part] = RemovedUnknown
	}
	return nil
}

// readBinary reads a part that is needed only briefly, and so has the limit to itself.
func readBinary(file *ooxml.Part) ([]byte, error) {
	if file.Size() > MaxExpanded {
		return nil, &guard.LimitError{What: "expanded bytes", Limit: MaxExpanded}
	}
	r, err := file.File.Open()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", guard.ErrDamaged, err)
	}
	defer r.Close()
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, fmt.Errorf("%w: %w", guard.ErrDamaged, err)
	}
	return data, nil
}

// inBinary reports whether data spells a needle in UTF-8 or UTF-16, as metafiles and metadata do.
func (n *needles) inBinary(data []byte) bool {
	const shortest = 4 // fewer bytes match by chance
	if len(data) == 0 || len(n.values) == 0 {
		return false
	}
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	even, _ := utf16.Bytes(data) // bad units are replaced, never refused
	odd, _ := utf16.Bytes(data[1:])
	terms := n.terms.InsideWords()
	for _, text := range []string{string(data), string(even), string(odd)} {
		for _, m := range terms.Matches(text) {
			found := text[m.Start:m.End]
			if len(found) >= shortest && !strings.ContainsFunc(found, func(r rune) bool { return r < ' ' || r == '\uFFFD' }) {
				return true
			}
		}
	}
	return false
}

// dropReadings removes the phonetic guides of the strings that were edited. They
// spell out the same words, and point at characters that may be gone.
func (p *plan) dropReadings(part *part) {
	if len(part.readings) == 0 {
		return
	}
	edited := make([]int, len(p.edits[part]))
	for i, e := range p.edits[part] {
		edited[i] = int(e.from)
	}
	slices.Sort(edited)
	for _, r := range part.readings {
		if i, _ := slices.BinarySearch(edited, r.owner); i < len(edited) && edited[i] < r.from {
			p.edits[part] = append(p.edits[part], markupEdit(r.from, r.to, ""))
		}
	}
}

// dropFormulas removes the formulas that shared their text with a replaced cell.
// It reports whether any cell of the pack lost its formula.
func (p *plan) dropFormulas(k *pack) (dropped bool) {
	for _, sheet := range k.parts {
		cells := map[int32]bool{}
		for _, e := range p.edits[sheet] {
			if (e.form == asCell || e.form == asResultCell) && hasFormula(p.sources[sheet][e.from:e.to]) {
				cells[e.from] = true
			}
		}
		groups := map[int32]bool{}
		for _, f := range sheet.formulas {
			groups[f.group] = groups[f.group] || f.master && cells[f.cell]
		}
		for _, f := range sheet.formulas {
			if groups[f.group] {
				p.edits[sheet], cells[f.cell] = append(p.edits[sheet], markupEdit(int(f.from), int(f.to), "")), true
			}
		}
		if len(cells) > 0 {
			p.result.Removed[RemovedFormula] += len(cells)
			dropped = true
		}
	}
	return dropped
}

// dropDependants drops the parts that only dropped ones lead to, and their relationships.
func (p *plan) dropDependants(k *pack, dropped map[*part]bool) {
	reached := map[*part]bool{k.root: true}
	for queue := []*part{k.root}; len(queue) > 0; queue = queue[1:] {
		for _, rel := range queue[0].rels {
			if next := k.byFile[rel.Part]; next != nil && !reached[next] && !dropped[next] {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	for _, part := range k.parts {
		dropped[part] = dropped[part] || part.kind != "" && !reached[part]
	}
	for _, part := range k.parts {
		if dropped[part] = dropped[part] || part.owner != nil && dropped[part.owner]; dropped[part] {
			p.removals[part] = cmp.Or(p.removals[part], RemovedUnknown)
		}
	}
}

// rename gives a part a name that says nothing.
func (p *plan) rename(part *part, extension string) {
	folder := path.Dir(part.Name) + "/"
	chosen := part.chosenSegments()
	if name, _ := unpercent(folder); folder == "./" || slices.ContainsFunc(strings.Split(name, "/"), func(s string) bool { return slices.Contains(chosen, s) }) {
		folder = "parts/"
	}
	for {
		p.lastName++
		name := folder + "part" + strconv.Itoa(p.lastName) + extension
		if part.pack.archive.Part(name) == nil {
			p.renamed[part] = name
			return
		}
	}
}
