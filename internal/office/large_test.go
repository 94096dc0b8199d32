package office

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
)

func TestValuesGoFromEveryBatchOfALargeSheet(t *testing.T) {
	filler := strings.Repeat(ot.Row(strings.Repeat(" ", 32<<10)+"."), largeXML>>15)
	rows := ot.Row("Patient: Wilhelmina Zbrexnik, passport 533380006") + filler + ot.Row("see zbrexnik, 533380006")
	d := open(t, ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows}).Bytes())
	if batches := len(d.batches()); batches < 2 || !d.root.main.related("worksheet").released {
		t.Fatalf("the sheet is not large: %d batches", batches)
	}
	var out bytes.Buffer
	if _, err := d.Redact(&out, Search{Kinds: detect.DefaultKinds()}); err != nil {
		t.Fatal(err)
	}
	if sheet := unpack(t, out.Bytes())[sheetPart]; !strings.Contains(sheet, "see [REDACTED], [REDACTED]") {
		t.Errorf("the sheet ends in %s", sheet[len(sheet)-200:])
	}
}

func TestADigestFindsTheSameNames(t *testing.T) {
	rows := ot.Row("No.", "Name", "Note")
	for i := range 300 {
		name := []string{"Maria Keller", "John Okafor", "Priya Nair"}[i%3]
		rows += ot.Row(strconv.Itoa(i), name, fmt.Sprintf("Order %d was signed for by Dr. Tom Baker", i))
	}
	d, detector := open(t, ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows}).Bytes()), detect.New([]detect.Kind{detect.Person})
	want, got := findAtOnce(detector, d.flows), findInDigest(detector, d.flows, make(hits, len(d.flows)))
	if !slices.EqualFunc(got, want, slices.Equal) || got.count() != 600 {
		t.Errorf("got %d names, want %d", got.count(), want.count())
	}
}
