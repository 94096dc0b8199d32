package diagnose

import (
	"bytes"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

func (r *holdingReader) readStream(h Holding) {
	v := h.Value
	isImage := v.Has("Width") && v.Has("Height")
	if isImage {
		r.readPictureNotes(h)
	}
	switch {
	case h.Class == Thumbnail && h.Key == "Thumb" && h.Page >= 0:
		r.readThumbnail(h)
	case r.drawn[v.Identity()] || isMachineStream(&h.Carrier):
	case h.Class == Signature:
		h.authorship = true
		r.add(h)
	case isImage:
		r.readPicture(h)
	case h.isValue() && h.Class == Field && !v.Has("BBox"): // a long value is a text stream
		r.readString(h)
	default:
		r.readData(h)
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// isMachineStream reports whether a stream is part of a font, a colour or an image, and holds no words.
func isMachineStream(c *Carrier) bool {
	if c.Class == Attachment || c.Class == PrivateData {
		return false
	}
	has := func(keys ...string) bool { return slices.ContainsFunc(keys, c.Value.Has) }
	subtype, space := c.Value.Key("Subtype").Name(), c.Array.Index(0).Name()
	return has("Length1", "FunctionType", "ShadingType", "HalftoneType", "CMapName", "N") ||
		subtype == "Type1C" || subtype == "CIDFontType0C" || subtype == "OpenType" || space == "Indexed" || space == "ICCBased" ||
		c.IsLeftOver() && c.Value.Key("S").IsNumber() || // a hint table
		slices.Contains([]string{"FontFile", "FontFile2", "FontFile3", "ToUnicode", "Encoding", "UseCMap", "CIDToGIDMap", "CIDSet", "JBIG2Globals", "SMask", "Mask"}, c.Key)
}

func (r *holdingReader) readThumbnail(h Holding) {
	const legibleWidth = 400 // pixels across a page
	stale, err := r.isStale(h.Value, h.Page)
	if stale {
		h.giveaway = "the thumbnail shows the page as it was before it was blacked out"
	} else if err == nil && h.Value.Key("Width").Int() >= legibleWidth {
		h.Text, err = r.reader.Text(r.ctx, h.Value, r.Pictures)
	}
	h.Problem = errorText(err)
	r.add(h)
}

// readPicture reads an image that no page draws.
func (r *holdingReader) readPicture(h Holding) {
	if h.Class == PageData {
		h.Class = Unused
	}
	text, err := r.reader.Text(r.ctx, h.Value, r.Pictures)
	h.Text, h.Problem, h.pictured = text, errorText(err), true
	h.wasPage = h.Class == Prior && r.drawn[r.PDF.Object(h.Value.Number()).Identity()] || r.isCopyOfPage(text)
	r.add(h)
}

func (r *holdingReader) readData(h Holding) {
	data, err := h.Value.Data()
	h.Problem = errorText(err)
	isForm := h.Value.Has("BBox") && h.Class != Attachment
	showsText := bytes.Contains(data, []byte("Tj")) || bytes.Contains(data, []byte("TJ")) || bytes.Contains(data, []byte("Tf"))
	isGlyph := bytes.Contains(data[:min(len(data), 80)], []byte(" d0")) || bytes.Contains(data[:min(len(data), 80)], []byte(" d1"))
	switch {
	case h.Class != Attachment && isGlyph && !bytes.Contains(data, []byte("BT")):
	case isGlyph && h.Class == PageData: // a Type 3 glyph may set any text, and its font is in use
		h.Class, h.wasPage = Other, true
		r.readLoose(h)
	case isForm || (h.IsLeftOver() || isGlyph) && showsText && !h.Value.Has("Type") && isContent(data):
		r.readLoose(h)
	case h.IsLeftOver() && (bytes.Contains(data, []byte("begincmap")) || !h.Value.Has("Type") && isContent(data)):
	default:
		r.readFile(h, data, r.depth)
	}
}

// isContent reports whether data begins like a content stream: mostly numbers, names and short operators.
func isContent(data []byte) bool {
	lexer, operators, words := cos.Lexer{Data: data[:min(len(data), 2048)]}, 0, 0
	for t := lexer.Next(); t.Kind != cos.TokenEOF && string(lexer.Source(t)) != "ID"; t = lexer.Next() {
		if t.Kind == cos.TokenKeyword && t.End-t.Start <= 3 && lexer.Data[t.Start] < 0x80 {
			operators++
		} else if t.Kind == cos.TokenKeyword {
			words++
		}
	}
	return operators > 9*words
}

// readLoose reads a content stream that no page draws. One from an earlier
// revision is read as part of its page; for any other, the fonts are those of
// the page with which it makes most sense.
func (r *holdingReader) readLoose(h Holding) {
	if h.Class == PageData {
		h.Class = Unused
	}
	h.wasPage = h.wasPage || h.IsLeftOver() || h.Class == Unused
	if owner, ok := r.owners[h.Value.Number()]; ok && h.Class == Prior {
		page := h.Value.Doc().Object(owner)
		if slices.ContainsFunc(page.Key("Contents").List(), func(v cos.Value) bool { return v.Identity() == h.Value.Identity() }) {
			r.readScene(h, r.interpreter.Page(cos.PageOf(page), content.Graphics))
			return
		}
	}
	best, fewest, tried := cos.Page{}, -1, map[cos.Identity]bool{}
	for _, page := range r.Pages {
		if fonts := page.Resources.Key("Font").Identity(); !tried[fonts] && fewest != 0 && len(tried) < 200 && !h.Value.Has("Resources") {
			tried[fonts] = true
			text := r.builder.Build(r.interpreter.Loose(h.Value, page))
			if strange := r.strangeWords(text.Text) + text.Unreadable; fewest < 0 || strange < fewest {
				best, fewest = page, strange
			}
		}
	}
	if best.IsNull() {
		best = cos.PageOf(h.Value)
	}
	r.readScene(h, r.interpreter.Loose(h.Value, best))
}

func (r *holdingReader) readScene(h Holding, scene *content.Scene) {
	problems, drawn := scene.Problems, len(scene.Glyphs)
	if h.wasPage {
		problems = append(problems, r.reader.AddWords(r.ctx, scene, r.Pictures)...)
	}
	page := r.builder.Build(scene)
	h.Glyphs = content.Usage{}
	h.Glyphs.Add(scene, func(int32) bool { return true })
	if page.Unreadable > 0 && h.wasPage {
		problems = append(problems, unreadableFont)
	}
	if h.pictured = drawn == 0 && page.Text != ""; h.pictured {
		h.wasPage = r.isCopyOfPage(page.Text)
	}
	if h.Text = page.Text; len(problems) > 0 {
		h.Problem = problems[0]
	}
	r.add(h)
}
