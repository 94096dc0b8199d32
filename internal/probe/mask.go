package probe

import (
	"regexp"
	"slices"
	"sync"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// longestText is the most characters of one string that a result carries.
const longestText = 2000

// timestamp matches a PDF date or an ISO 8601 time, whose digits could pass for an identifier.
var timestamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(D:)?(19|20)\d\d-?[01]\d-?[0-3]\d([T ]?[0-2]\d:?[0-5]\d(:?[0-5]\d(\.\d{1,7})?)?)?(Z|[Z+-][01]\d[':]?([0-5]\d'?)?)?$`)
})

// maskResults hides identifiers and policy terms in the document's own words,
// unless a person has allowed raw values. Names stay: they are what was asked for.
func (p Prober) maskResults(results map[string]Evidence) {
	kinds := slices.DeleteFunc(detect.DefaultKinds(), func(kind detect.Kind) bool { return !kind.IsIdentifier() })
	identifiers, termsOnly := detect.New(kinds, p.Terms...), detect.New(nil, p.Terms...)
	for _, t := range theCatalog().targets {
		evidence := results[t.ID]
		if t.Text == target.NoText || evidence.Value == nil {
			continue
		}
		evidence.Value = mapText(evidence.Value, func(text string) string {
			// The detector sees past the cut, so that no identifier is left half shown.
			switch text = shorten(text, 4*longestText); {
			case p.Raw:
			case t.Text == target.DateText && timestamp().MatchString(text):
				text = detect.Mask(text, termsOnly.Find(text))
			default:
				text = detect.Mask(text, identifiers.Find(text))
			}
			return shorten(text, longestText)
		})
		results[t.ID] = evidence
	}
}

func shorten(text string, characters int) string {
	for offset := range text {
		if characters--; characters < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}

// mapText rewrites the text in a value of any type that has some.
func mapText(value any, rewrite func(string) string) any {
	switch v := value.(type) {
	case []string:
		for i := range v {
			v[i] = rewrite(v[i])
		}
	case []target.Table:
		for i := range v {
			v[i].Name = rewrite(v[i].Name)
		}
	default:
		return rewrite(v.(string)) // a new type of text must be added above
	}
	return value
}
