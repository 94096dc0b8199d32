package search

import (
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc"
)

func askedFor(t *testing.T, texts ...string) *Values {
	values, err := Texts(texts)
	if err != nil {
		t.Fatal(err)
	}
	return NewValues(values)
}

func TestAMisreadWordIsFoundOnlyInScans(t *testing.T) {
	values := askedFor(t, "Marisol Thackeby", "536-90-4399")
	for text, isFound := range map[string]bool{
		"by Marlsol Thackeby today": true, "536-9O-4399": true, "536-90-4398": false, "Marisol Zelmore": false,
	} {
		parts := []*doc.Part{doc.OneBlock("page", text)}
		parts[0].Document = &doc.Document{Parts: parts}
		if hits := values.Find(parts, nil); hits.Count() > 0 {
			t.Errorf("%q in real text: got %v", text, hits)
		}
		parts[0].Blocks[0].Traits = doc.Scanned
		if hits := values.Find(parts, nil); hits.Count() > 0 != isFound {
			t.Errorf("%q: got %v", text, hits)
		}
	}
}
