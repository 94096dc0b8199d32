package diagnose

import (
	"math"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

func TestFindPlacesAValueOnEachOfItsLines(t *testing.T) {
	env := withoutOCR()
	got, err := surveyOf(t, env, pdftest.Lines("The one on file is 536-90-", "4399 today")).Find(t.Context(), env, KindFilter{})
	if err != nil || got.Count != 2 {
		t.Fatalf("got %+v, %v", got, err)
	}
	second := got.Regions[1]
	if second.Kind != "ssn" || second.X != 72 || math.Abs(second.Width-4*0.556*12) > 0.02 || second.Y > 704 || second.Y+second.Height < 712 {
		t.Errorf("got %s in %+v", second.Kind, second.Box)
	}
}

func TestExtractMasksIdentifiersAndHiddenTextWhateverTheKinds(t *testing.T) {
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "\xc9mile Hartley, SSN "+pdftest.Secret)+pdftest.Text(72, 680, "The plan is")+
		pdftest.Text(140, 680, "merger")+"138 676 50 15 re f", "", "")
	env := withoutOCR()
	s := surveyOf(t, env, f.Bytes())
	narrow, err := s.Extract(env, KindFilter{Kinds: []detect.Kind{detect.Email}}, true)
	if want := "Émile Hartley, SSN •••-••-••••\nThe plan is ••••••\n"; err != nil || narrow.Pages[0].Text != want {
		t.Fatalf("got %q, %v", narrow.Pages[0].Text, err)
	}
	raw, _ := s.Extract(env, KindFilter{}, false)
	var spans []string
	for _, span := range raw.Pages[0].Spans {
		spans = append(spans, span.Kind+"="+string([]rune(raw.Pages[0].Text)[span.Start:span.End]))
	}
	if got := strings.Join(spans, "|"); got != "person=Émile Hartley|ssn="+pdftest.Secret+"|hidden=merger" {
		t.Errorf("spans: %s", got)
	}
}

func TestAMisreadWordIsFoundOnlyInScans(t *testing.T) {
	literals, _ := NewLiterals([]string{"Marisol Thackeby", pdftest.Secret})
	for text, want := range map[string]int{"by Marlsol Thackeby today": 1, "536-9O-4399": 1, "536-90-4398": 0, "Marisol Zelmore": 0} {
		if got := literals.In([]PageFacts{{Text: text, scanned: true}})[0]; len(got) != want {
			t.Errorf("%q: got %v", text, got)
		}
		if got := literals.In([]PageFacts{{Text: text}})[0]; len(got) != 0 {
			t.Errorf("%q in real text: got %v", text, got)
		}
	}
}

func TestATextIsFoundRoundWhatInterruptsItsWrap(t *testing.T) {
	literals, _ := NewLiterals([]string{"Marisol Thackeby"})
	for name, pages := range map[string][]PageFacts{
		"a table row":  {{Text: "1\tMarisol\tWitness for\nThackeby\tthe defence\n"}},
		"line numbers": {{Text: "11 brought by Marisol\n12 Thackeby in May\n"}},
		"a page break": {{Text: "brought by Marisol\nPage 1\n"}, {Text: "Case 12\nThackeby in May\n"}},
	} {
		var halves []string
		for page, findings := range literals.In(pages) {
			for _, f := range findings {
				halves = append(halves, pages[page].Text[f.Start:f.End])
			}
		}
		if got := strings.Join(halves, "|"); got != "Marisol|Thackeby" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func FuzzMarkup(f *testing.F) {
	f.Add(`<a b="c&amp;d"><dc:creator><li>Jo</li></dc:creator><![CDATA[x]]><!-- y --></a>`)
	f.Fuzz(func(t *testing.T, source string) {
		if text, _ := readMarkup(source); !strings.ContainsAny(source, "<&") && text != strings.TrimSpace(source) {
			t.Errorf("plain text %q became %q", source, text)
		}
	})
}
