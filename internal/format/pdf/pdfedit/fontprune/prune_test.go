package fontprune

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/fonttest"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

// fixture is a page that shows the kept codes in one font.
type fixture struct {
	doc           *cos.Document
	dict          cos.Value
	kept, removed string
}

func newFixture(t testing.TB, build func(*pdftest.File) string, kept, removed string) fixture {
	var file pdftest.File
	ref := file.Add("<</Type/Font" + build(&file) + ">>")
	file.Page(fmt.Sprintf("BT /F 90 Tf 20 600 Td <%X> Tj ET", kept), "/Font<</F "+ref+">>", "")
	doc := file.Open(t)
	pages, _ := doc.Pages()
	return fixture{doc, pages[0].Resources.Key("Font").Key("F"), kept, removed}
}

func glyphs(f *font.Font, codes string) (list []*font.Glyph) {
	for s := []byte(codes); len(s) > 0; {
		g, n := f.Next(s)
		list, s = append(list, g), s[n:]
	}
	return list
}

func use(dict cos.Value, kept, removed string) Use {
	f := font.Load(dict)
	return Use{f, glyphs(f, kept), glyphs(f, removed)}
}

func (x fixture) prune(complete bool, others ...Use) []Problem {
	return Prune(x.doc, append(others, use(x.dict, x.kept, x.removed)), complete)
}

func (x fixture) program() []byte {
	data, _ := font.Load(x.dict).ProgramStream().Data()
	return data
}

func (x fixture) bytes() []byte {
	out, table := []byte("%PDF-1.7\n"), "0000000000 65535 f \n"
	count := 1
	for object := range x.doc.Objects() {
		table, count = table+fmt.Sprintf("%010d 00000 n \n", len(out)), count+1
		if object.Kind() == cos.KindStream {
			object.Set("Length", len(object.Raw()))
		}
		out = cos.Formatter{}.Append(fmt.Appendf(out, "%d 0 obj\n", object.Number()), object)
		if object.Kind() == cos.KindStream {
			out = fmt.Appendf(out, "\nstream\n%s\nendstream", object.Raw())
		}
		out = append(out, "\nendobj\n"...)
	}
	return fmt.Appendf(out, "xref\n0 %d\n%strailer<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", count, table, len(out))
}

// render draws the page with each viewer that is installed.
func (x fixture) render(t *testing.T) map[string]string {
	path := filepath.Join(t.TempDir(), "page.pdf")
	if err := os.WriteFile(path, x.bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	images := map[string]string{}
	for viewer, arguments := range map[string]string{"mutool": "draw -q -r 36 -F pgm -o -", "pdftoppm": "-r 36 -gray"} {
		if _, err := exec.LookPath(viewer); err != nil {
			continue
		}
		image, err := exec.Command(viewer, append(strings.Fields(arguments), path)...).Output()
		if err != nil || !bytes.Contains(image, []byte{0}) {
			t.Fatalf("%s drew nothing: %v", viewer, err)
		}
		images[viewer] = string(image)
	}
	return images
}

func descriptor(file *pdftest.File, key, entries string, data []byte) string {
	return "/FontDescriptor " + file.Add("<</Type/FontDescriptor/FontName/ABCDEF+Bars/Flags 4"+key+" "+file.Stream(entries, string(data))+">>")
}

func simpleFont(subtype, key, entries string, data []byte) func(*pdftest.File) string {
	return func(file *pdftest.File) string {
		return "/Subtype" + subtype + "/BaseFont/ABCDEF+Bars/FirstChar 0/LastChar 255/Widths[" + strings.Repeat("600 ", 256) + "]" +
			descriptor(file, key, entries, data)
	}
}

func compositeFont(subtype, key, entries string, data []byte) func(*pdftest.File) string {
	return func(file *pdftest.File) string {
		return "/Subtype/Type0/BaseFont/ABCDEF+Bars/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype" + subtype +
			"/BaseFont/ABCDEF+Bars/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/W[0 999 600]" +
			descriptor(file, key, entries, data) + ">>]"
	}
}

// plainText returns a program with all of a Type 1 font decrypted.
func plainText(t *testing.T, data []byte) []byte {
	public, secret, _, err := splitType1(data)
	if err != nil {
		return data
	}
	private, err := readPrivate(secret)
	if err != nil {
		t.Fatal(err)
	}
	plain := slices.Concat(public, secret)
	for _, e := range slices.Concat(private.glyphs, private.subrs) {
		plain = append(plain, e.code...)
	}
	return plain
}

func TestPostScriptOutlinesGoAndTheRestDrawAsBefore(t *testing.T) {
	type1, lengths := fonttest.Type1()
	for name, c := range map[string]struct {
		build         func(*pdftest.File) string
		kept, removed string
	}{
		"Type 1":        {simpleFont("/Type1", "/FontFile", lengths, type1), "\x04", "\x01\x02"},
		"CFF":           {simpleFont("/Type1", "/FontFile3", "/Subtype/Type1C", fonttest.CFF(false)), "\x04", "\x01\x02"},
		"CFF by number": {compositeFont("/CIDFontType0", "/FontFile3", "/Subtype/CIDFontType0C", fonttest.CFF(false)), "\x00\x04", "\x00\x02"},
		"CID-keyed CFF": {compositeFont("/CIDFontType0", "/FontFile3", "/Subtype/CIDFontType0C", fonttest.CFF(true)), "\x00\x68", "\x00\x66"},
		"OpenType":      {compositeFont("/CIDFontType0", "/FontFile3", "/Subtype/OpenType", fonttest.OpenType()), "\x00\x04", "\x00\x02"},
	} {
		for _, complete := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", complete ", complete), func(t *testing.T) {
				x := newFixture(t, c.build, c.kept, c.removed)
				before := x.render(t)
				if problems := x.prune(complete); slices.Contains(problems, ProgramUnreadable) {
					t.Fatal(problems)
				}
				plain := plainText(t, x.program())
				for glyph, want := range map[string]bool{"A": true, "acute": true, "B": false, "uni0416": !complete} {
					if bytes.Contains(plain, fonttest.Outline(glyph)) != want {
						t.Errorf("outline of %s present: %v", glyph, !want)
					}
				}
				if p := font.Load(x.dict).Program(); p.GlyphNamed("B") != 0 || p.Encoding.At(2) == "B" || complete && bytes.Contains(plain, []byte("uni0416")) {
					t.Error("the name of a deleted glyph remains")
				}
				x.mustLookLike(t, before)
			})
		}
	}
}

func (x fixture) mustLookLike(t *testing.T, before map[string]string) {
	t.Helper()
	for viewer, image := range x.render(t) {
		if image != before[viewer] {
			t.Errorf("%s draws the page differently", viewer)
		}
	}
}

func TestTrueType(t *testing.T) {
	original, _ := program.Parse(goregular.TTF)
	face, _ := sfnt.Parse(goregular.TTF)
	gid := func(r rune) int { gid, _ := face.GlyphIndex(nil, r); return int(gid) }
	numbers := func(text string) (codes string) {
		for _, r := range text {
			codes += string(appendU16(nil, gid(r)))
		}
		return codes
	}
	for name, x := range map[string]fixture{
		"simple":    newFixture(t, simpleFont("/TrueType", "/FontFile2", "", goregular.TTF), "Go", "Zog"),
		"composite": newFixture(t, compositeFont("/CIDFontType2", "/FontFile2", "", goregular.TTF), numbers("Go"), numbers("Zog")),
	} {
		t.Run(name, func(t *testing.T) {
			before := x.render(t)
			if problems := x.prune(true); problems != nil {
				t.Fatal(problems)
			}
			x.mustLookLike(t, before)
			pruned, err := sfnt.Parse(x.program())
			if err != nil {
				t.Fatal(err)
			}
			for r, want := range map[rune]bool{'G': true, 'o': true, 'Z': false, 'g': false, 'Ж': false} {
				index := sfnt.GlyphIndex(gid(r))
				mapped, _ := pruned.GlyphIndex(nil, r)
				outline, _ := pruned.LoadGlyph(nil, index, 640, nil)
				advance, _ := pruned.GlyphAdvance(nil, index, 640, 0)
				name, _ := pruned.GlyphName(nil, index)
				got := [4]bool{mapped == index, len(outline) > 0, advance != 0, name == original.GlyphNames().At(gid(r))}
				if got != [4]bool{want, want, want, want} {
					t.Errorf("%c has cmap entry, outline, advance, name: %v", r, got)
				}
			}
		})
	}
}

func TestComponents(t *testing.T) {
	// Word arguments with a two-by-two matrix, byte arguments with a scale, and a last plain one.
	outline := appendU16(nil, 0xFFFF, 0, 0, 0, 0, 0xA1, 7, 1, 1, 2, 2, 2, 2, 0x28, 8, 1, 2, 0, 9, 1, 0x20, 10)
	if got := components(outline); !slices.Equal(got, []int{7, 8, 9}) {
		t.Errorf("got %v", got)
	}
}

func syntax(v cos.Value) string {
	if v.Kind() == cos.KindStream {
		data, _ := v.Data()
		return string(data)
	}
	return strings.Join(strings.Fields(string(cos.Formatter{}.Append(nil, v))), " ")
}

func mustEqual(t *testing.T, got cos.Value, want any) {
	t.Helper()
	if want := syntax(got.Doc().New(want)); syntax(got) != want {
		t.Errorf("got %s, want %s", syntax(got), want)
	}
}

func texts(dict cos.Value, codes string) (text string) {
	for _, g := range glyphs(font.Load(dict), codes) {
		text += g.Text + ","
	}
	return text
}

const toUnicode = "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <01> <03> <0416> endbfrange"

func type3Font(file *pdftest.File) string {
	bar := func(rest string) string { return file.Stream("", "50 0 0 0 40 70 d1 0 0 40 70 re f "+rest) }
	return "/Subtype/Type3/FontMatrix[.01 0 0 .01 0 0]/FontBBox[0 0 40 70]/FirstChar 1/LastChar 3/Widths[51 52 53]" +
		"/Encoding<</Differences[1/x/y/z]>>/CharProcs<</x " + bar("/Picture Do") + "/y " + bar("") + "/z " + bar("") + ">>" +
		"/Resources<</XObject<</Picture " + file.Stream("/Subtype/Form/BBox[0 0 1 1]", "") + ">>>>/ToUnicode " + file.Stream("", toUnicode)
}

func TestType3AndSimpleTables(t *testing.T) {
	for complete, want := range map[bool]struct {
		widths      []int
		differences []any
		text        string
	}{
		true:  {[]int{52}, []any{2, cos.Name("y")}, ",З,,"},
		false: {[]int{52, 53}, []any{2, cos.Name("y"), cos.Name("z")}, ",З,И,"},
	} {
		x := newFixture(t, type3Font, "\x02", "\x01\x02")
		before := x.render(t)
		if problems := x.prune(complete); problems != nil {
			t.Fatal(problems)
		}
		x.mustLookLike(t, before)
		mustEqual(t, x.dict.Key("Widths"), want.widths)
		mustEqual(t, x.dict.Key("FirstChar"), 2)
		mustEqual(t, x.dict.Key("Encoding").Key("Differences"), want.differences)
		if got := texts(x.dict, "\x01\x02\x03"); got != want.text {
			t.Errorf("text %q, want %q", got, want.text)
		}
		if procedures := x.dict.Key("CharProcs"); procedures.Has("x") || procedures.Len() != len(want.widths) || x.dict.Key("Resources").Key("XObject").Len() != 0 {
			t.Errorf("left in the font: %s", syntax(x.dict))
		}
	}
}

func TestCompositeTables(t *testing.T) {
	x := newFixture(t, func(file *pdftest.File) string {
		return "/Subtype/Type0/ToUnicode " + file.Stream("", toUnicode) + "/Encoding " +
			file.Stream("", "/WMode 1 def 1 begincodespacerange <00> <FF> endcodespacerange 1 begincidrange <01> <03> 4 endcidrange") +
			"/DescendantFonts[<</BaseFont/ABCDEF+Bars/W[4[1 2 3]]/W2[4 6 -9 8 7]/CIDToGIDMap " + file.Stream("", "\x00\x00\x00\x00\x00\x00\x00\x00AABBCC") +
			"/FontDescriptor<</CIDSet " + file.Stream("", "\x8e") + ">>>>]"
	}, "\x02", "\x01")
	x.prune(true)
	f := font.Load(x.dict)
	mustEqual(t, f.Descendant.Key("W"), []any{5, []int{2}})
	mustEqual(t, f.Descendant.Key("W2"), []any{5, []int{-9, 8, 7}})
	if got := syntax(f.Descendant.Key("CIDToGIDMap")) + syntax(f.Descriptor.Key("CIDSet")); got != strings.Repeat("\x00", 10)+"BB\x84" {
		t.Errorf("CIDToGIDMap and CIDSet: %q", got)
	}
	if g := glyphs(f, "\x01\x02"); !f.Vertical || g[0].CID != 0 || g[0].Text != "" || g[1].CID != 5 || g[1].Text != "З" {
		t.Errorf("vertical %v, glyphs %+v and %+v", f.Vertical, g[0], g[1])
	}
}

func TestSharedPrograms(t *testing.T) {
	for name, c := range map[string]struct {
		complete bool
		other    func(x fixture, twin cos.Value) []Use
		stays    bool
		problem  bool
	}{
		"shown in the other font": {true, func(_ fixture, twin cos.Value) []Use { return []Use{use(twin, "\x02", "")} }, true, false},
		"other font is unused":    {true, func(fixture, cos.Value) []Use { return nil }, false, false},
		"other font is unlisted":  {false, func(fixture, cos.Value) []Use { return nil }, true, true},
		"other font is a form's": {true, func(x fixture, twin cos.Value) []Use {
			x.doc.Catalog().Set("AcroForm", cos.Dict{"DR": cos.Dict{"Font": cos.Dict{"F": twin}}})
			return nil
		}, true, true},
	} {
		x := newFixture(t, simpleFont("/Type1", "/FontFile3", "", fonttest.CFF(false)), "\x01", "\x02")
		descriptor := x.dict.Key("FontDescriptor")
		descriptor.Set("CharSet", "/A/B")
		problems := x.prune(c.complete, c.other(x, x.doc.Add(x.dict.Clone()))...)
		stays := [2]bool{bytes.Contains(x.program(), fonttest.Outline("B")), descriptor.Key("CharSet").Text() != "/A"}
		if stays != [2]bool{c.stays, c.stays} || slices.Contains(problems, FontShared) != c.problem {
			t.Errorf("%s: outline and name stay: %v; problems %v", name, stays, problems)
		}
	}
}

func TestHolesAreNotMadeInAFullTable(t *testing.T) {
	x := newFixture(t, simpleFont("/Type1", "/FontFile3", "", fonttest.CFF(false)), "\x01", "\x02")
	if problems := x.prune(false); !slices.Equal(problems, []Problem{UsageIncomplete}) || x.dict.Key("Widths").Index(2).Int() != 600 {
		t.Errorf("problems %v, widths %s", problems, syntax(x.dict.Key("Widths")))
	}
}

func TestDamagedProgramIsLeftAndReported(t *testing.T) {
	type1, _ := fonttest.Type1()
	for _, damaged := range [][]byte{fonttest.CFF(false)[:70], type1[:600], goregular.TTF[:300], []byte("junk")} {
		x := newFixture(t, simpleFont("/Type1", "/FontFile3", "", damaged), "\x01", "\x02")
		if problems := x.prune(true); !slices.Equal(problems, []Problem{ProgramUnreadable}) || !bytes.Equal(x.program(), damaged) {
			t.Errorf("%.4q: problems %v, or the program changed", damaged, problems)
		}
	}
}

// FuzzProgram also serves the parsers in package program.
func FuzzProgram(f *testing.F) {
	type1, _ := fonttest.Type1()
	small := newFixture(f, simpleFont("/TrueType", "/FontFile2", "", goregular.TTF), "AB", "C")
	small.prune(true)
	for _, seed := range [][]byte{type1, fonttest.CFF(false), fonttest.CFF(true), fonttest.OpenType(), small.program()} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, data []byte, composite bool) {
		doc := cos.New()
		entries := cos.Dict{"BaseFont": cos.Name("ABCDEF+X"), "FontDescriptor": cos.Dict{"Flags": 4, "FontFile3": doc.NewStream(cos.Dict{}, data)}}
		if composite {
			entries = cos.Dict{"Encoding": cos.Name("Identity-H"), "DescendantFonts": []any{entries}}
		}
		x := fixture{doc, doc.Add(entries), "\x00\x04\x00A\x00\x68", "\x00\x02\x00B"}
		if x.prune(true); !bytes.Equal(x.program(), data) && font.Load(x.dict).Program() == nil {
			t.Error("the pruned program cannot be read")
		}
	})
}

func BenchmarkPruneTrueType(b *testing.B) {
	for b.Loop() {
		newFixture(b, simpleFont("/TrueType", "/FontFile2", "", goregular.TTF), "Go", "Z").prune(true)
	}
}
