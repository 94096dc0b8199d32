package cos_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

// meteredBytes allows a fixed amount of expansion, and of rows that need no reading.
type meteredBytes struct {
	*bytes.Reader
	left int64
}

func (m *meteredBytes) Expandable() int64 { return m.left }

func (m *meteredBytes) Expand(n int64) error {
	if m.left -= max(n, 1<<10); m.left < 0 {
		m.left = 0
		return errors.New("spent")
	}
	return nil
}

func loadRanged(file []byte) (*cos.Ranged, error) {
	r, err := cos.OpenRanged(&meteredBytes{bytes.NewReader(file), 1 << 20}, "")
	if err != nil {
		return nil, err
	}
	return r, r.LoadAll()
}

// packedFile keeps its page tree in an object stream, listed by a cross-reference
// stream. As a hybrid it also has a table, in which that object is free.
func packedFile(hybrid bool) []byte {
	file := []byte("%PDF-1.5\n")
	add := func(number int, syntax string) int {
		offset := len(file)
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", number, syntax)
		return offset
	}
	catalog := add(1, "<</Type/Catalog/Pages 2 0 R>>")
	container := add(3, pdftest.Stream("/Type/ObjStm/N 1/First 4", "2 0 <</Type/Pages/Count 7/Kids[]>>"))
	start := add(4, pdftest.Stream("/Type/XRef/Size 4/Index[3 1 1 2]/W[1 2 0]/Root 1 0 R/Filter/ASCIIHexDecode",
		fmt.Sprintf("01%04x 01%04x 020003>", container, catalog)))
	if hybrid {
		table := len(file)
		file = fmt.Appendf(file, "xref\n1 2\n%010d 00000 n \n0000000000 00001 f \ntrailer<</Root 1 0 R/XRefStm %d>>\n", catalog, start)
		start = table
	}
	return fmt.Appendf(file, "startxref\n%d\n%%%%EOF", start)
}

func TestRangedReadsStreamsAndHybrids(t *testing.T) {
	for _, kind := range []string{"stream", "hybrid"} {
		r, err := loadRanged(packedFile(kind == "hybrid"))
		if err != nil {
			t.Fatal(kind, err)
		}
		objects, _ := r.ObjectCount()
		if count := r.Catalog().Key("Pages").Key("Count").Int(); count != 7 || objects != 3 || r.XRefType() != kind {
			t.Errorf("%s: /Count %d, %d objects, type %s", kind, count, objects, r.XRefType())
		}
	}
}

// Objects of every length, so that some end at the edge of a window.
func TestRangedAgreesWithMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var f pdftest.File
	page := f.Page("0 0 m", "", "")
	for length := 400; length < 2200; length += 1 + random.IntN(5) {
		f.Add(fmt.Sprintf("[(%s) 1 0 R 12345]", bytes.Repeat([]byte{'a'}, length)))
	}
	file := f.Updated(page, "<</Type/Page/Rotate 90/Contents 3 0 R>>")
	whole, err := cos.OpenBytes(file, "")
	if err != nil {
		t.Fatal(err)
	}
	r, err := loadRanged(file)
	if err != nil {
		t.Fatal(err)
	}
	for want := range whole.Objects() {
		if got := (cos.Formatter{}).Append(nil, r.Object(want.Number())); !bytes.Equal(got, cos.Formatter{}.Append(nil, want)) {
			t.Errorf("object %d is %s", want.Number(), got)
		}
	}
	if data, err := r.Object(3).Data(); string(data) != "0 0 m" {
		t.Errorf("stream data is %q, %v", data, err)
	}
}

func TestRangedReportsDamage(t *testing.T) {
	plain := pdftest.Lines("a")
	table := bytes.Index(plain, []byte("\nxref")) + 1
	for name, file := range map[string][]byte{
		"no end":                        plain[:len(plain)-30],
		"another object's offset":       bytes.Replace(plain, []byte("2 0 obj"), []byte("7 0 obj"), 1),
		"short rows":                    bytes.ReplaceAll(plain, []byte("n \n"), []byte("n\n")),
		"a /Prev that loops":            bytes.Replace(plain, []byte("/Root"), fmt.Appendf(nil, "/Prev %d/Root", table), 1),
		"a container that is no stream": bytes.Replace(packedFile(false), []byte("stream\n01"), []byte("stream\n02"), 1),
	} {
		if _, err := loadRanged(file); !errors.Is(err, cos.ErrNeedsRepair) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzRanged(f *testing.F) {
	f.Add(pdftest.Lines("a"))
	f.Add(packedFile(false))
	f.Add(packedFile(true))
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := loadRanged(file)
		if err != nil {
			return
		}
		for object := range r.Objects() {
			if data, _ := object.DataWithin(&meteredBytes{left: 1 << 20}); len(data) > len(file)+1<<20 {
				t.Fatalf("a stream expanded to %d bytes", len(data))
			}
		}
	})
}
