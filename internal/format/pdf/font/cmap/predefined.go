package cmap

import (
	"archive/zip"
	_ "embed"
	"encoding/binary"
	"io/fs"
	"strings"
	"sync"
)

//go:generate go run ./generate /usr/share/poppler/cMap predefined.bin

// predefinedFile is a zip archive of Adobe's CMaps, each as [CMap.Pack] writes it. See ../NOTICE.
//
//go:embed predefined.bin
var predefinedFile string

// Identity is Identity-H: every two bytes are a CID.
func Identity() *CMap { return Predefined("Identity-H") }

var (
	archive = sync.OnceValues(func() (*zip.Reader, error) {
		return zip.NewReader(strings.NewReader(predefinedFile), int64(len(predefinedFile)))
	})
	loaded sync.Map // name to *CMap
)

// Predefined returns one of Adobe's CMaps, or nil. "Adobe-Japan1-UCS2" and its like map CIDs to text.
func Predefined(name string) *CMap {
	if m, ok := loaded.Load(name); ok {
		return m.(*CMap)
	}
	m := readPredefined(name)
	if m != nil {
		m.link(nil)
		loaded.Store(name, m)
	}
	return m
}

func readPredefined(name string) *CMap {
	if name == "Identity-H" || name == "Identity-V" || name == "Identity" {
		return &CMap{
			Vertical: name == "Identity-V",
			Spaces:   []Space{{"\x00\x00", "\xff\xff"}},
			CIDs:     Ranges[int]{{First: NewCode(0, 2), Last: NewCode(0xFFFF, 2)}},
		}
	}
	files, err := archive()
	if err != nil {
		return nil
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil
	}
	return unpack(data)
}

// Pack writes the CMap compactly, for the generator. Numbers are varints, and each range is given
// by its distance from the one before.
func (m *CMap) Pack() []byte {
	var b []byte
	number := func(n int) { b = binary.AppendVarint(b, int64(n)) }
	text := func(s string) { number(len(s)); b = append(b, s...) }
	if m.Vertical {
		number(1)
	} else {
		number(0)
	}
	text(m.Ordering)
	text(m.Use)
	number(len(m.Spaces))
	for _, space := range m.Spaces {
		text(space.Low)
		text(space.High)
	}
	previous := 0
	packRanges(m.CIDs, number, func(cid, skipped int) {
		number(cid + skipped - previous)
		previous = cid + skipped
	})
	packRanges(m.Texts, number, func(first string, skipped int) { text(Advance(first, skipped)) })
	return b
}

func packRanges[T any](ranges Ranges[T], number func(int), value func(T, int)) {
	number(len(ranges))
	var end Code
	for _, r := range ranges {
		number(int(r.First - end))
		number(int(r.Last - r.First))
		end = r.Last
	}
	for _, r := range ranges {
		value(r.Value, r.Skipped)
	}
}

func unpack(b []byte) *CMap {
	number := func() int {
		n, size := binary.Varint(b)
		b = b[size:]
		return int(n)
	}
	text := func() string {
		size := number()
		s := string(b[:size])
		b = b[size:]
		return s
	}
	m := &CMap{Vertical: number() == 1, Ordering: text(), Use: text()}
	for range number() {
		m.Spaces = append(m.Spaces, Space{text(), text()})
	}
	cid := 0
	m.CIDs = unpackRanges(number, func() int { cid += number(); return cid })
	m.Texts = unpackRanges(number, text)
	return m
}

func unpackRanges[T any](number func() int, value func() T) Ranges[T] {
	ranges := make(Ranges[T], number())
	var end Code
	for i := range ranges {
		ranges[i].First = end + Code(number())
		end = ranges[i].First + Code(number())
		ranges[i].Last = end
	}
	for i := range ranges {
		ranges[i].Value = value()
	}
	return ranges
}
