package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// labelledConfidence is what the detector gives a value that has a label or a fitting word beside it.
const labelledConfidence = 0.9

// isMadeUp reports whether a rule has matched something that a program made
// up, such as the number in _Toc123456789 or in a web address.
func isMadeUp(part *doc.Part, h Hit, confidence float64) bool {
	block := part.Blocks[h.Block]
	if IsLiteral(h.Kind) {
		return false
	}
	if block.Has(doc.Opaque) {
		return true
	}
	value := part.Slice(h.Span)
	if !isMachineText(block.Hiding) || !isNumeral(value) || confidence >= labelledConfidence {
		return false
	}
	before := part.Text[block.Start:h.Start]
	last, _ := utf8.DecodeLastRuneInString(before)
	isGlued := last == '_' || unicode.IsLetter(last)
	isBarePhone := h.Kind == detect.Phone && before != "" && !strings.Contains(value, ".")
	return isGlued || isBarePhone && !strings.HasSuffix(before, "tel:")
}

func isMachineText(h doc.Hiding) bool {
	return h == doc.Markup || h == doc.Script || h == doc.Link || h == doc.PictureMetadata
}

func isNumeral(text string) bool { return strings.Trim(text, "0123456789.") == "" }
