package mcptools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type sample struct {
	Count    int               `json:"count"`
	Note     string            `json:"note"`
	Text     string            `json:"text"`
	Regions  []region          `json:"regions"`
	Pages    []samplePage      `json:"pages"`
	Tokens   map[string]string `json:"tokens"`
	Coverage struct {
		Total   int      `json:"total"`
		Skipped []region `json:"skipped"`
	} `json:"coverage"`
}

type region struct {
	ID      int    `json:"id"`
	Preview string `json:"preview"`
}

type samplePage struct {
	Page  int      `json:"page"`
	Text  string   `json:"text"`
	Spans []region `json:"spans"`
}

func randomSample(r *rand.Rand) (s sample) {
	alphabet := []string{"word", " ", "\n", `"`, `\`, "é", "•", "😀", "<", "\x01", "\u2028", `\u0041`}
	text := func(n int) string {
		var b strings.Builder
		for range n {
			b.WriteString(alphabet[r.IntN(len(alphabet))])
		}
		return b.String()
	}
	size := func(small, large int) int { return []int{0, r.IntN(small), large + r.IntN(large)}[r.IntN(3)] }
	regions := func(n int) (list []region) {
		for i := range n {
			list = append(list, region{i, text(r.IntN(8))})
		}
		return list
	}
	s.Count, s.Note, s.Text = r.Int(), text(20), text(size(2, 8000)/2*2)
	s.Regions, s.Coverage.Total, s.Coverage.Skipped = regions(size(20, 500)), 7, regions(size(2, 300))
	for i := range r.IntN(5) {
		s.Pages = append(s.Pages, samplePage{i, text(size(2, 6000) / 2 * 2), regions(size(20, 400))})
	}
	s.Tokens = map[string]string{}
	for i := range size(5, 600) {
		s.Tokens[fmt.Sprint("[TOKEN_", i, "]")] = text(3)
	}
	return s
}

// join puts parts together as docs/tools.md tells a client to.
func join(parts []sample) sample {
	whole := parts[0]
	whole.Pages = nil
	for i, part := range parts {
		if i > 0 {
			whole.Text += part.Text
			whole.Regions = append(whole.Regions, part.Regions...)
			maps.Copy(whole.Tokens, part.Tokens)
			if len(whole.Coverage.Skipped) > 1 || len(part.Coverage.Skipped) > 1 {
				whole.Coverage.Skipped = append(whole.Coverage.Skipped, part.Coverage.Skipped...)
			}
		}
		for _, page := range part.Pages {
			if page.Page == len(whole.Pages) {
				whole.Pages = append(whole.Pages, samplePage{Page: page.Page})
			}
			whole.Pages[page.Page].Text += page.Text
			whole.Pages[page.Page].Spans = append(whole.Pages[page.Page].Spans, page.Spans...)
		}
	}
	return whole
}

func TestPartsJoinToTheWhole(t *testing.T) {
	for seed := range uint64(60) {
		want := randomSample(rand.New(rand.NewPCG(seed, 1)))
		p, err := paginate(want)
		if err != nil {
			t.Fatal(err)
		}
		parts, spent := make([]sample, len(p.parts)), 0
		for i, part := range p.parts {
			if err := json.Unmarshal(part, &parts[i]); err != nil || cost(part) > partBudget {
				t.Fatalf("seed %d, part %d: cost %d, %v", seed, i, cost(part), err)
			}
			if got := parts[i]; got.Count != want.Count || got.Note != want.Note || got.Coverage.Total != 7 || got.Regions == nil {
				t.Fatalf("seed %d, part %d lacks what should repeat", seed, i)
			}
			spent += cost(part)
		}
		if got := join(parts); !equal(got, want) {
			t.Fatalf("seed %d: %.2000s", seed, cmp.Diff(want, got, cmpopts.EquateEmpty()))
		}
		if len(parts) > 1 && p.totals["regions"] != len(want.Regions) || len(parts) > 2*spent/partBudget+2 {
			t.Errorf("seed %d: %d parts for a cost of %d, with totals %v", seed, len(parts), spent, p.totals)
		}
	}
}

func equal(a, b sample) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func TestTextIsCutBetweenLines(t *testing.T) {
	p, _ := paginate(sample{Text: strings.Repeat("Dear [PERSON_1], hello\n", 5000)})
	for _, part := range p.parts {
		var s sample
		if json.Unmarshal(part, &s) != nil || !strings.HasPrefix(s.Text, "Dear") || !strings.HasSuffix(s.Text, "\n") {
			t.Fatalf("a part's text is %.20q...", s.Text)
		}
	}
}

// FuzzPaginate grows one value of any shape until it must be cut.
func FuzzPaginate(f *testing.F) {
	f.Add(`{"a":["@",{"b":"@","c":[["@"]]}],"d":{"e":{"f":"@"}},"g":null}`)
	f.Add(`{"a":[[[[[[[[{"b":"@","c":1}]]]]]]]]}`)
	f.Fuzz(func(t *testing.T, shape string) {
		var value map[string]any
		grown := strings.Replace(shape, "@", strings.Repeat("@", 40_000), 5)
		if json.Unmarshal([]byte(grown), &value) != nil || value == nil || strings.Contains(shape, `\u0040`) {
			return
		}
		whole, _ := json.Marshal(value)
		p, err := paginate(value)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range p.parts {
			if !json.Valid(part) {
				t.Fatalf("a part is %.200s", part)
			}
		}
		if at := []byte("@"); bytes.Count(bytes.Join(p.parts, nil), at) < bytes.Count(whole, at) {
			t.Error("text was lost")
		}
	})
}

func BenchmarkPaginate(b *testing.B) {
	for _, n := range []int{20_000, 200_000} {
		result := sample{Regions: make([]region, n), Text: strings.Repeat("some words\n", n)}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := paginate(result); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
