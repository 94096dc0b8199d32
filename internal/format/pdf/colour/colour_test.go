package colour

import (
	"math"
	"slices"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

const toRed = `<</FunctionType 2/Domain[0 1]/N 1/C0[1 1 1]/C1[1 0 0]>>`

func TestSpaces(t *testing.T) {
	var f pdftest.File
	table := f.Stream("/FunctionType 0/Domain[0 1 0 1]/Range[0 1]/Size[2 2]/BitsPerSample 4", "\x0F\x00")
	program := f.Stream("/FunctionType 4/Domain[0 1 0 1]/Range[0 1 0 1 0 1 0 1]", "{0 0 4 -1 roll}")
	for _, c := range []struct {
		space string
		in    []float64
		want  RGB
	}{
		{"/DeviceGray", []float64{0.5}, RGB{0.5, 0.5, 0.5}},
		{"[/CalRGB<<>>]", []float64{2, -1, math.NaN()}, RGB{1, 0, 0}},
		{"/DeviceCMYK", []float64{1, 0, 0, 0.5}, RGB{0, 0.5, 0.5}},
		{"[/ICCBased " + f.Stream("/N 4", "") + "]", []float64{0, 0, 0, 1}, RGB{}},
		{"[/ICCBased " + f.Stream("/N 3/Alternate[/Lab<<>>]", "") + "]", []float64{100, 0, 0}, RGB{1, 1, 1}},
		{"[/Lab<</Range[-128 127 -128 127]>>]", []float64{54.29, 80.8, 69.89}, RGB{1, 0, 0}},
		{"[/Indexed/DeviceRGB 1<000000 00FF00>]", []float64{7}, RGB{0, 1, 0}},
		{"[/Indexed[/Lab<<>>] 0 " + f.Stream("", "\xFF\x80\x80") + "]", []float64{0}, RGB{1, 1, 1}},
		{"[/Separation/Red/DeviceRGB" + toRed + "]", []float64{0.25}, RGB{1, 0.75, 0.75}},
		{"[/Separation/All/DeviceRGB" + toRed + "]", []float64{1}, RGB{}},
		{"[/Separation/Red/DeviceRGB<</FunctionType 3/Domain[0 1]/Bounds[.5]/Encode[0 1 1 0]/Functions[" + toRed + toRed + "]>>]", []float64{0.875}, RGB{1, 0.75, 0.75}},
		{"[/DeviceN[/A/B]/DeviceGray " + table + "]", []float64{0.5, 0.2}, RGB{0.4, 0.4, 0.4}},
		{"[/DeviceN[/K/C]/DeviceCMYK " + program + "]", []float64{0, 1}, RGB{0, 1, 1}},
	} {
		space := Load(f.Value(t, c.space))
		if got, ok := space.RGB(c.in); !ok || got.Distance(c.want) > 0.02 || len(space.Initial()) != len(c.in) {
			t.Errorf("%s: got %v, %v; want %v", c.space, got, ok, c.want)
		}
		if _, ok := space.RGB(c.in[1:]); ok {
			t.Errorf("%s took too few components", c.space)
		}
	}
}

func TestSpacesWithoutColour(t *testing.T) {
	var f pdftest.File
	ownBase := f.Add("[/Indexed " + f.Next(0) + " 1<0000>]")
	ownPart := f.Add("<</FunctionType 3/Domain[0 1]/Bounds[.5]/Encode[0 1 0 1]/Functions[" + f.Next(0) + " " + f.Next(0) + "]>>")
	for _, syntax := range []string{"/Pattern", "/Unheard", "[/Indexed " + ownBase + " 0<00>]", "[/Separation/A/DeviceGray " + ownPart + "]"} {
		if _, ok := Load(f.Value(t, syntax)).RGB([]float64{1, 1, 1}); ok {
			t.Errorf("%s has a colour", syntax)
		}
	}
	if _, ok := Load(f.Value(t, "[/Separation/None/DeviceRGB"+toRed+"]")).(None); !ok {
		t.Error("the None colorant paints")
	}
	if pattern, _ := Load(f.Value(t, "[/Pattern/DeviceRGB]")).(Pattern); pattern.Base != DeviceRGB {
		t.Error("the pattern lost its base")
	}
}

func TestDeviceSpacesDoNotAllocate(t *testing.T) {
	name := cos.New().New(cos.Name("DeviceCMYK"))
	var got RGB
	if n := testing.AllocsPerRun(10, func() { s := Load(name); got, _ = s.RGB(s.Initial()) }); n != 0 || got != (RGB{}) {
		t.Errorf("%v allocations, initial colour %v", n, got)
	}
}

func calculate(source string, outputs int) []float64 {
	if f := loadCalculator(cos.New().NewStream(cos.Dict{}, []byte(source)), outputs); f != nil {
		return f([]float64{3})
	}
	return nil
}

func TestCalculator(t *testing.T) {
	for source, want := range map[string][]float64{
		"{dup mul 1 sub 2 div}":                       {4},
		"{4 5 3 1 roll}":                              {5, 3, 4},
		"{4 2 copy 3 index exch pop}":                 {3, 4, 3, 3},
		"{2 gt{1}{2}ifelse false{9}if}":               {1},
		"{3 ge not true xor{7 2 idiv -7 2 mod}if}":    {3, -1},
		"{not 6 3 and 1 3 bitshift 8 -2 bitshift}":    {-4, 2, 8, 2},
		"{neg abs 2 exp sqrt -1 0 atan -1.5 round}":   {3, 270, -1},
		"{90 sin mul 100 log 1.7 cvi % note\n 0 cos}": {3, 2, 1, 1},
	} {
		if got := calculate(source, len(want)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
	for _, source := range []string{"{pop pop}", "{1 frobnicate}", "{1 add", "{9 copy}"} {
		if got := calculate(source, 1); got != nil {
			t.Errorf("%s: got %v, want failure", source, got)
		}
	}
}

func TestShading(t *testing.T) {
	var f pdftest.File
	const mesh = "/ColorSpace/DeviceRGB/BitsPerFlag 8/BitsPerCoordinate 8/BitsPerComponent 8/Decode[0 1 0 1 0 1 0 1 0 1]"
	blue := "\x00\x00\xFF"
	for syntax, want := range map[string]struct {
		mean        RGB
		uniform, ok bool
	}{
		"<</ShadingType 2/ColorSpace/DeviceRGB/Function" + toRed + ">>":                      {RGB{1, 0.5, 0.5}, false, true},
		"<</ShadingType 3/ColorSpace/DeviceRGB/Domain[.98 1]/Function" + toRed + ">>":        {RGB{1, 0, 0}, true, true},
		"<</ShadingType 2/ColorSpace/DeviceGray>>":                                           {},
		pdftest.Stream("/ShadingType 4"+mesh, "\x00ab"+blue+"\x00cd"+blue+"\x00ef"+blue):     {RGB{0, 0, 1}, true, true},
		pdftest.Stream("/ShadingType 6"+mesh, "\x00twelve points, x and y.."+blue+blue+blue): {RGB{0, 0, 1}, true, true},
	} {
		if mean, uniform, ok := Shading(f.Value(t, syntax)); mean.Distance(want.mean) > 0.02 || uniform != want.uniform || ok != want.ok {
			t.Errorf("%q: got %v, %v, %v", syntax, mean, uniform, ok)
		}
	}
}

func FuzzSpace(f *testing.F) {
	f.Add("[/Separation/A/DeviceGray 1 0 R]", "/FunctionType 4/Domain[0 1]/Range[0 1]", "{dup 0 gt{1 2 1 roll}if 1 index}")
	f.Add("[/DeviceN[/A/B]/DeviceGray 1 0 R]", "/FunctionType 0/Domain[0 1 0 1]/Range[0 1]/Size[2 2]/BitsPerSample 4/Encode[1 0 0 1]", "ab")
	f.Add("[/Indexed[/Lab<<>>]3 1 0 R]", "/ShadingType 7/ColorSpace/G/BitsPerFlag 2/BitsPerCoordinate 1/BitsPerComponent 3/Decode[0 1 0 1 0 1]", "abcdefgh")
	f.Fuzz(func(t *testing.T, space, entries, data string) {
		doc := cos.New()
		parse := func(syntax string) cos.Value {
			lexer := &cos.Lexer{Data: []byte(syntax)}
			v, _ := doc.Parse(lexer, lexer.Next())
			return v
		}
		stream := doc.NewStream(cos.Dict{}, []byte(data))
		for key, v := range parse("<<" + entries + ">>").Entries() {
			stream.Set(key, v)
		}
		Shading(stream)
		s := Load(parse(space))
		if c, _ := s.RGB(slices.Repeat([]float64{0.6}, s.Components())); !(c.Distance(RGB{0.5, 0.5, 0.5}) <= 0.5) {
			t.Fatalf("%v is no colour", c)
		}
	})
}
