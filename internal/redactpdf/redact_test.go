package redact

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

func envFor(t testing.TB, ocrBin string) *job.Env {
	s := settings.Default()
	s.StateDir, s.OCRBin = t.TempDir(), ocrBin
	return job.CommandEnv(s, nil)
}

const noOCR = "no-such-program"

func mustRedact(t testing.TB, env *job.Env, data []byte, order Order) *Result {
	t.Helper()
	result, err := Redact(t.Context(), env, data, order)
	if err != nil || result.PDF == nil {
		t.Fatalf("no output: %v", err)
	}
	return result
}

func surveyOf(t testing.TB, env *job.Env, data []byte) *diagnose.Survey {
	t.Helper()
	s, err := diagnose.Surveyed(t.Context(), env, data, "", "", diagnose.Pictures)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// everything returns a file's bytes with the syntax and decoded data of every object.
func everything(t testing.TB, data []byte) string {
	t.Helper()
	doc, err := cos.OpenBytes(data, "")
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Clone(data)
	for v := range doc.Objects() {
		decoded, _, _, _ := v.Encoded()
		all = append(cos.Formatter{}.Append(all, v), decoded...)
	}
	return string(all)
}

// run returns what an outside program prints about a file, which stands where an argument is FILE.
func run(t testing.TB, data []byte, program string, args ...string) string {
	t.Helper()
	pdftest.Needs(t, program)
	path := filepath.Join(t.TempDir(), "in.pdf")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	args[slices.Index(args, "FILE")] = path
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func TestRepairRemovesEveryLeakAndLeavesLookAlikesAlone(t *testing.T) {
	for _, c := range pdftest.Cases() {
		t.Run(c.Name, func(t *testing.T) {
			env := envFor(t, noOCR)
			if c.Class == "" {
				if result, err := Redact(t.Context(), env, c.PDF, Order{}); err != nil || result.PDF != nil {
					t.Errorf("a sound file was rewritten: %v", err)
				}
				return
			}
			result := mustRedact(t, env, c.PDF, Order{})
			if all := everything(t, result.PDF); strings.Contains(all, "-4399") || strings.Contains(all, "Thackeby") || strings.Contains(all, "536%2D") {
				t.Error("the value is still in the file")
			}
			s := surveyOf(t, env, result.PDF)
			if checked, _ := s.Check(t.Context(), env, nil); checked.Outcome == finding.Leak || result.Report.Verdict != audit.Pass {
				t.Errorf("verdict %s, and then %s", result.Report.Verdict, checked.Text())
			}
			if text := s.Facts[0].Text; !strings.Contains(text, "Taxpayer number") || !strings.Contains(text, "remains unchanged") {
				t.Errorf("neighbours were lost: %q", text)
			}
			run(t, result.PDF, "qpdf", "--check", "FILE")
		})
	}
}

func regionOf(t testing.TB, env *job.Env, data []byte, page int, text string) Region {
	t.Helper()
	s := surveyOf(t, env, data)
	findings := make([][]detect.Finding, len(s.Facts))
	findings[page] = detect.NewTerms(detect.Text, []string{text}).Detect(s.Facts[page].Text)
	regions, err := s.Regions(t.Context(), env, findings)
	if err != nil || len(regions) == 0 {
		t.Fatalf("%q is not on page %d: %v", text, page, err)
	}
	return Region{Place: regions[0].Place}
}

// randomPage sets distinct words with a random font, size, spacing, slant and operator for each line.
func randomPage(random *rand.Rand) (data []byte, words []string) {
	var content strings.Builder
	fmt.Fprintf(&content, "1 %.2f %.2f 1 20 0 cm\n", []float64{0, 0.2}[random.IntN(2)], 0.0)
	for line := range 8 {
		var parts []string
		for range 5 {
			word := []byte{byte('A' + len(words)%26), byte('a' + len(words)/26)}
			for range 4 + random.IntN(4) {
				word = append(word, "cdegmnoprstuvw"[random.IntN(14)])
			}
			parts, words = append(parts, string(word)), append(words, string(word))
		}
		fmt.Fprintf(&content, "BT /F%d %d Tf %.2f Tc %d Tw %d Tz 14 TL 40 %d Td ", 1+random.IntN(3), 9+random.IntN(4),
			0.3*random.Float64(), random.IntN(3), 85+random.IntN(20), 600-15*line)
		text := strings.Join(parts, " ")
		cut := 1 + random.IntN(len(text)-1)
		content.WriteString([]string{
			"(" + text + ") Tj", "0 14 Td (" + text + ") '", "0 14 Td 1 0.1 (" + text + ") \"",
			"[(" + text[:cut] + ") 20 (" + text[cut:] + ")] TJ", fmt.Sprintf("<%x> Tj (%s) Tj", text[:cut], text[cut:]),
		}[random.IntN(5)] + " ET\n")
	}
	var f pdftest.File
	f.Page(content.String(), "", "")
	return f.Bytes(), words
}

func TestAnIndependentReaderNeverFindsWhatWasRedacted(t *testing.T) {
	env := envFor(t, noOCR)
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		data, words := randomPage(random)
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		order := Order{Texts: words[:2], KeepLayout: seed%2 == 0}
		for _, word := range words[2:4] {
			order.Regions = append(order.Regions, regionOf(t, env, data, 0, word))
		}
		result := mustRedact(t, env, data, order)
		read := detect.Fold(run(t, result.PDF, "pdftotext", "-raw", "FILE", "-"))
		for i, word := range words {
			if found := strings.Contains(read, detect.Fold(word)); found == (i < 4) {
				t.Errorf("seed %d: word %d (%s): found is %t", seed, i, word, found)
			}
		}
		if kept := words[4]; order.KeepLayout && regionOf(t, env, data, 0, kept).Shape()[0].Sub(regionOf(t, env, result.PDF, 0, kept).Shape()[0]).Len() > 0.02 {
			t.Errorf("seed %d: %s moved", seed, kept)
		}
	}
}

func TestARegionOnOnePageSparesAFormThatAnotherDraws(t *testing.T) {
	var f pdftest.File
	form := f.Stream("/Subtype/Form/BBox[0 0 612 792]/Resources<<"+pdftest.Fonts+">>", pdftest.Text(72, 700, "Signed by Marisol Thackeby today"))
	first := f.Page("/X Do", "/XObject<</X "+form+">>", "")
	f.Page("/X Do", "/XObject<</X "+form+">>", "")
	f.Catalog = "/Outlines<</First " + f.Add("<</Title(Statement of Marisol Thackeby)/Dest["+first+"/Fit]>>") + ">>"
	env := envFor(t, noOCR)
	region := regionOf(t, env, f.Bytes(), 0, "Marisol Thackeby")
	region.Reason = "about Thackeby"
	result := mustRedact(t, env, f.Bytes(), Order{Regions: []Region{region}})
	s := surveyOf(t, env, result.PDF)
	if strings.Contains(s.Facts[0].Text, "Thackeby") || !strings.Contains(s.Facts[1].Text, "Thackeby") || !slices.Equal(result.StillVisibleOn, []int{1}) {
		t.Errorf("pages %q, still visible on %v", s.Texts(), result.StillVisibleOn)
	}
	if title := s.PDF.Catalog().Key("Outlines").Key("First").Key("Title").Text(); title != "Statement of "+blank {
		t.Errorf("bookmark %q", title)
	}
	if code := result.Report.Regions[0].ReasonCode; code != "other" {
		t.Errorf("the audit repeats the reason %q", code)
	}
}

func TestNamedDestinationsKeepWorking(t *testing.T) {
	var f pdftest.File
	page := f.Page(pdftest.Text(72, 700, "See Thackeby"), "", "/Annots[<</Subtype/Link/Rect[9 9 29 29]/Dest(about.Thackeby)>>]")
	f.Catalog = fmt.Sprintf("/Names<</Dests<</Names[(a)[%s/Fit](about.Thackeby)[%[1]s/FitH 5]]>>>>", page)
	env := envFor(t, noOCR)
	s := surveyOf(t, env, mustRedact(t, env, f.Bytes(), Order{Texts: []string{"Thackeby"}}).PDF)
	names, target := s.PDF.Catalog().Key("Names").Key("Dests").Key("Names"), s.Pages[0].Key("Annots").Index(0).Key("Dest").Text()
	if names.Index(0).Text() != target || names.Index(1).Index(1).Name() != "FitH" || names.Index(2).Text() != "a" || strings.Contains(target, "Thackeby") {
		t.Errorf("link to %q in %s", target, cos.Formatter{}.Append(nil, names))
	}
}

func TestTheAuditListsSignaturesAndAttachments(t *testing.T) {
	var f pdftest.File
	field := f.Add("<</Subtype/Widget/FT/Sig/T(s)/Rect[0 0 0 0]/V " + f.Add("<</Type/Sig/ByteRange[0 1 2 3]/Contents<00>/Name(A Signer)>>") + ">>")
	f.Page(pdftest.Text(72, 700, "See Thackeby"), "", "/Annots["+field+"]")
	f.Catalog = "/AcroForm<</SigFlags 3/Fields[" + field + "]>>/AF[" + f.Add("<</F(minutes.txt)/EF<</F "+f.Stream("", "harmless")+">>>>") + "]"
	result := mustRedact(t, envFor(t, noOCR), f.Bytes(), Order{Texts: []string{"Thackeby", "Nobody"}})
	if want := []audit.Removal{{What: "attachment", Count: 1}, {What: "signature", Count: 1}}; !slices.Equal(result.Report.Removed, want) {
		t.Errorf("removed %v", result.Report.Removed)
	}
	if all := everything(t, result.PDF); strings.Contains(all, "Signer") || strings.Contains(all, "minutes") || strings.Contains(all, "harmless") {
		t.Error("the signer or the attachment is still there")
	}
	if !slices.Contains(result.Notes, "Text 2 of 2 was not found as spelt.") {
		t.Errorf("notes %q", result.Notes)
	}
}

func TestPixelsAndOutlinesGo(t *testing.T) {
	const sentence = "Taxpayer number " + pdftest.Secret + " remains unchanged"
	var area geom.Rect
	scan := pdftest.ScannedPage(t, func(_ *image.Gray, words map[string]geom.Rect) string {
		area = words[pdftest.Secret].Grow(2)
		return ""
	}, "The committee reviewed the quarterly ledger.", sentence)
	var outlined pdftest.File
	outlined.Page(pdftest.Outlines(t, 72, 700, sentence), "", "")

	blind := envFor(t, noOCR)
	if result, err := Redact(t.Context(), blind, scan, Order{Texts: []string{pdftest.Secret}}); err != nil || result.PDF != nil || len(result.Gaps) == 0 {
		t.Errorf("without Tesseract: %+v, %v", result, err)
	}
	byRegion := mustRedact(t, blind, scan, Order{Regions: []Region{{Place: diagnose.Place{Box: geom.BoxOf(area.Quad())}}}, NoBoxes: true})

	pdftest.Needs(t, "tesseract")
	env := envFor(t, "")
	unboxed := Order{Texts: []string{pdftest.Secret}, NoBoxes: true}
	for name, result := range map[string]*Result{
		"region": byRegion, "scan": mustRedact(t, env, scan, unboxed), "outlines": mustRedact(t, env, outlined.Bytes(), unboxed),
	} {
		if text := surveyOf(t, env, result.PDF).Facts[0].Text; strings.Contains(text, "4399") || !strings.Contains(text, "Taxpayer number") || !strings.Contains(text, "unchanged") {
			t.Errorf("%s reads %q", name, text)
		}
	}
}

func TestAFileThatNeededAPasswordStillDoes(t *testing.T) {
	for _, how := range [][]string{{"40"}, {"128", "--use-aes=n"}, {"128", "--use-aes=y"}, {"256"}} {
		args := append(append([]string{"--allow-weak-crypto", "--encrypt", "user", "owner"}, how...), "--", "FILE", "-")
		locked := []byte(run(t, pdftest.Lines("See Thackeby today"), "qpdf", args...))
		result := mustRedact(t, envFor(t, noOCR), locked, Order{Texts: []string{"Thackeby"}, Password: "user"})
		if _, err := cos.OpenBytes(result.PDF, ""); err == nil || bytes.Contains(result.PDF, []byte("today")) {
			t.Errorf("%v: it opens without the password", how)
		}
		for flag, password := range map[string]string{"-upw": "user", "-opw": "owner"} {
			if text := run(t, result.PDF, "pdftotext", flag, password, "FILE", "-"); strings.Contains(text, "Thackeby") || !strings.Contains(text, "today") {
				t.Errorf("%v: with the %s password it reads %q", how, password, text)
			}
		}
	}
}

func TestBadRegionsAreRefused(t *testing.T) {
	for want, place := range map[string]diagnose.Place{
		"pages 0 to 0":  {Page: 1, Box: geom.Box{Width: 1, Height: 1}},
		"above 0":       {Box: geom.Box{Width: 0, Height: 1}},
		"outside its p": {Box: geom.Box{X: 900, Width: 1, Height: 1}},
	} {
		if _, err := Redact(t.Context(), envFor(t, noOCR), pdftest.Lines("Hello"), Order{Regions: []Region{{Place: place}}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestWhatOtherContentDependsOnStays(t *testing.T) {
	var f pdftest.File
	glyph := f.Stream("", "600 0 d0 BT /F1 1000 Tf (a) Tj ET")
	type3 := "/T<</Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FirstChar 97/LastChar 97/Widths[600]/Encoding<</Differences[97/a]>>/CharProcs<</a " +
		glyph + ">>/Resources<<" + pdftest.Fonts + ">>>>"
	form := f.Stream("/Subtype/Form/BBox[0 0 612 792]", pdftest.Text(72, 600, "widely spaced"))
	f.Page("1 Tc /X Do 0 Tc BT /T 12 Tf 72 500 Td (aaa) Tj ET "+pdftest.Text(72, 700, "See Thackeby"),
		"/XObject<</X "+form+">>"+strings.Replace(pdftest.Fonts, "<<", "<<"+type3, 1), "")
	env := envFor(t, noOCR)
	out := mustRedact(t, env, f.Bytes(), Order{Texts: []string{"Thackeby"}}).PDF
	if before, after := regionOf(t, env, f.Bytes(), 0, "spaced"), regionOf(t, env, out, 0, "spaced"); before.X != after.X {
		t.Errorf("text in a form moved from %g to %g", before.X, after.X)
	}
	if !strings.Contains(everything(t, out), "600 0 d0") {
		t.Error("a Type 3 glyph was dropped")
	}
}

func TestAllOfAWordsInkGoesThoughItsTextLayerIsShort(t *testing.T) {
	var ink, next geom.Rect
	scan := pdftest.ScannedPage(t, func(_ *image.Gray, words map[string]geom.Rect) string {
		ink, next = words["Thackeby"], words["without"]
		return fmt.Sprintf("BT 3 Tr /F3 1 Tf %g 0 0 13 %g %g Tm (Thackeby ) Tj /F1 1 Tf 13 0 0 13 13 120 Tm (%s) Tj ET",
			ink.Width()/0.6/9, ink.X0, next.Y0, strings.Repeat("more of the layer ", 5))
	}, "Signed by Thackeby without delay")
	env := envFor(t, noOCR)
	for name, order := range map[string]Order{"text": {Texts: []string{"Thackeby"}}, "region": {Regions: []Region{regionOf(t, env, scan, 0, "Thackeby")}}} {
		s := surveyOf(t, env, mustRedact(t, env, scan, order).PDF)
		for object := range s.Pages[0].Resources.Key("XObject").Children() {
			picture, err := s.Pictures.Image(object)
			if err != nil {
				continue // the original, which has gone
			}
			toUnit := geom.Matrix{1.0 / 612, 0, 0, 1.0 / 200, 0, 0}
			last := geom.Rect{X0: ink.X1 - 5, Y0: next.Y0, X1: ink.X1, Y1: next.Y1}
			if !picture.Patch(last.Quad().Transform(toUnit)).Solid || picture.Patch(next.Quad().Transform(toUnit)).Solid {
				t.Errorf("by %s: the last letter is left, or the next word is gone", name)
			}
		}
	}
}

func TestOutlinesInTheColourOfTheirMarkAreRepaired(t *testing.T) {
	const mark = "70 696 90 16 re f\n"
	env := envFor(t, noOCR)
	for ink, hidden := range map[string]bool{"0 g ": true, "1 g ": false, "1 g 71 697 88 14 re f 0 g ": false} {
		var f pdftest.File
		f.Page(mark+ink+pdftest.Outlines(t, 72, 700, pdftest.Secret), "", "")
		result, err := Redact(t.Context(), env, f.Bytes(), Order{})
		if err != nil || (result.PDF != nil) != hidden {
			t.Fatalf("%q: repaired is %t, %v", ink, !hidden, err)
		}
		if hidden {
			if content := pageContent(t, result.PDF); strings.Contains(content, " v ") || !strings.Contains(content, "70 696 90 16 re f") {
				t.Errorf("the letters stayed or the mark went: %s", content)
			}
		}
	}
}
