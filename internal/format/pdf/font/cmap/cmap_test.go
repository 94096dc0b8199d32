package cmap

import (
	"io/fs"
	"testing"

	"pgregory.net/rapid"
)

const sample = `/WMode 1 def
2 begincodespacerange <00> <7F> <8000> <FFFF> endcodespacerange
9 beginbfchar <01> <0041> <02><00660069> <03> <D83DDE00> <04> /eacute <05> <42> 7 <06> <0043> endbfchar
beginbfrange <10> <12> <0061> <20> <22> [<0058> <0059>] <8000> <8001> <D835DC00> <11> <11> <002A>
<00000100> <FFFFFFFF> <4E00> <30> <31`

func TestText(t *testing.T) {
	m := Parse([]byte(sample), nil)
	for code, want := range map[string]string{
		"\x01": "A", "\x02": "fi", "\x03": "😀", "\x04": "é", "\x05": "B", "\x06": "C", "\x00\x01": "A",
		"\x10": "a", "\x11": "*", "\x12": "c", "\x21": "Y", "\x22": "", "\x30": "", "\x80\x01": "𝐁", "\x01\x01": "丁",
	} {
		if got, _ := m.Text(CodeOf([]byte(code))); got != want {
			t.Errorf("code %X: got %q, want %q", code, got, want)
		}
	}
	if !m.Vertical {
		t.Error("WMode was not read")
	}
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		m    *CMap
		s    string
		want int
	}{
		{Parse([]byte(sample), nil), "\x7f\x80", 1},
		{Parse([]byte(sample), nil), "\x80\x00\x00", 2},
		{Identity(), "a", 1},
		{Predefined("GBK2K-H"), "\x81\x40\x81\x30", 2},
		{Predefined("GBK2K-H"), "\x81\x30\x81\x30", 4},
		{Predefined("GBK2K-H"), "\x81\x00\x81\x30", 2},
		{Parse([]byte("begincidchar <41> 1 endcidchar"), nil), "AA", 1},
	} {
		if got := c.m.Split([]byte(c.s)); got != c.want {
			t.Errorf("%X: got %d, want %d", c.s, got, c.want)
		}
	}
}

func TestEveryPredefinedCMapLoads(t *testing.T) {
	files, err := archive()
	if err != nil {
		t.Fatal(err)
	}
	names, _ := fs.Glob(files, "*")
	if len(names) < 60 {
		t.Fatalf("only %d CMaps are embedded", len(names))
	}
	for _, name := range names {
		m := Predefined(name)
		if len(m.inherits) == 0 || m.Use != "" && m.Parent == nil || len(m.CIDs)+len(m.Texts) == 0 && m.Parent == nil {
			t.Errorf("%s is incomplete", name)
		}
	}
}

func TestLaterRangesWin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var ranges []Range[int]
		want := map[Code][2]int{}
		for i := range rapid.IntRange(0, 8).Draw(t, "count") {
			first, last := Code(rapid.IntRange(0, 20).Draw(t, "first")), Code(rapid.IntRange(0, 20).Draw(t, "last"))
			ranges = append(ranges, Range[int]{First: first, Last: last, Value: i + 1})
			for code := first; code <= last; code++ {
				want[code] = [2]int{i + 1, int(code - first)}
			}
		}
		flat := Flatten(ranges)
		for code := range Code(22) {
			if value, offset, _ := flat.Lookup(code); [2]int{value, offset} != want[code] {
				t.Fatalf("code %d: got %d+%d, want %v", code, value, offset, want[code])
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample), []byte("\x80\x01"))
	f.Add([]byte("/H usecmap begincidrange <21> <30> 5 endcidrange"), []byte("!!"))
	f.Fuzz(func(t *testing.T, data, s []byte) {
		m := Parse(data, nil)
		for len(s) > 0 {
			n := m.Split(s)
			if n < 1 || n > min(len(s), maxCodeSize) {
				t.Fatalf("a code of %d bytes", n)
			}
			m.Text(CodeOf(s[:n]))
			m.CID(CodeOf(s[:n]))
			s = s[n:]
		}
	})
}

func BenchmarkReadPredefined(b *testing.B) {
	for b.Loop() {
		readPredefined("Adobe-Japan1-UCS2")
	}
}
