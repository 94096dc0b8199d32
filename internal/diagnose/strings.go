package diagnose

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// Words returns what a string, name or key says. A link's target is percent-decoded.
func (c *Carrier) Words() string {
	raw := c.Value.Bytes()
	if c.IsKey {
		raw = []byte(c.Key)
	} else if c.Value.Kind() == cos.KindName {
		raw = []byte(c.Value.Name())
	} else if c.Value.Kind() == cos.KindStream {
		raw, _ = c.Value.Data()
	}
	if c.Key == "URI" || c.Key == "F" || c.Key == "UF" {
		raw = percentDecoded(raw)
	}
	if utf8.Valid(raw) { // names, links and many careless strings are UTF-8 without saying so
		return string(raw)
	}
	return cos.DecodeText(raw)
}

// percentDecoded leaves a stray percent sign as it is, as browsers do; net/url gives up.
func percentDecoded(raw []byte) []byte {
	out := make([]byte, 0, len(raw))
	for i := 0; i < len(raw); i++ {
		if raw[i] == '%' && i+2 < len(raw) {
			if decoded, err := hex.AppendDecode(out, raw[i+1:i+3]); err == nil {
				out, i = decoded, i+2
				continue
			}
		}
		out = append(out, raw[i])
	}
	return out
}

func (r *holdingReader) readString(h Holding) {
	h.Text = h.Words()
	if h.Text == "" {
		return
	}
	h.authorship = h.isAuthorship() || len(h.Text) > 7 && strings.EqualFold(h.Text[:7], "mailto:")
	if h.Key == "RV" || h.Key == "RC" {
		h.Text, _ = readMarkup(h.Text)
	}
	if h.isValue() {
		h.Label = h.Dict.Inherited("T").Text()
	} else if h.Class == Metadata && !h.IsKey {
		h.Label = h.Key
	}
	_, isBare := r.bare[h.Dict.Identity()]
	if page, ok := r.fields[h.Dict.Identity()]; ok && h.isTyped() && r.tellsMore(page, h.Text) {
		h.giveaway = "the field or text box is blacked out, but still has its value"
	} else {
		h.typeset = (h.Key == "V" || h.Key == "Contents") && h.isTyped() && isBare
	}
	if h.Key == "ActualText" && !h.IsLeftOver() {
		if page, ok := r.markedTag(h.Dict, r.pageIndexes); ok && r.tellsMore(page, h.Text) {
			h.Page, h.giveaway = page, "the text that screen readers get still says what is blacked out"
		}
	}
	h.wasPage = h.Class == Prior && (h.Key == "V" && h.Value.Kind() == cos.KindString || h.Key == "Contents" || h.Key == "ActualText")
	r.add(h)
}
