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

func TestADateIsFoundInEverySpelling(t *testing.T) {
	for asked, texts := range map[string]map[string]bool{
		"03/04/1982": {
			"born March 4, 1982.": true, "4-MAR-82": true, "3/4/82": true, "1982-03-04": true, "ID 19820304": true,
			"3,482": false, "March 4, 1882": false, "March 4": false, "March 5, 1982": false, "119820304": false,
		},
		"March 4, 1982": {"03/04/1982": true, "the 4th day of March, 1982": true, "April 3, 1982": false},
		"March 1982":    {"03/04/1982": false},
	} {
		for text, isFound := range texts {
			parts := []*doc.Part{doc.OneBlock("page", text)}
			parts[0].Document = &doc.Document{Parts: parts}
			if hits := askedFor(t, asked).Find(parts, nil); hits.Count() > 0 != isFound {
				t.Errorf("%q in %q: got %v", asked, text, hits)
			}
		}
	}
}
