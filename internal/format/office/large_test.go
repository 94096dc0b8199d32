package office_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/format/office"
	"github.com/lacuna-mcp/lacuna/internal/plan"
	"github.com/lacuna-mcp/lacuna/internal/search"

	"github.com/lacuna-mcp/lacuna/detect"
	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
)

func TestValuesGoFromEveryBatchOfALargeSheet(t *testing.T) {
	filler := strings.Repeat(ot.Row(strings.Repeat(" ", 32<<10)+"."), 512)
	rows := ot.Row("Patient: Wilhelmina Zbrexnik, passport 533380006") + filler + ot.Row("see zbrexnik, 533380006")
	file := ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows}).Bytes()
	if d := deskSeeing(t).Open(file); !search.IsBatched(d.Parts) || d.Memory > 1<<20 {
		t.Fatalf("the sheet is searched at once, or its XML is kept: %d bytes", d.Memory)
	}
	out, _ := redacted(t, file, plan.Request{Kinds: detect.DefaultKinds()})
	if sheet := unpack(t, out)[sheetPart]; !strings.Contains(sheet, "see [REDACTED], [REDACTED]") {
		t.Errorf("the sheet ends in %s", sheet[len(sheet)-200:])
	}
}

func TestALargeSheetGivesTheSameNames(t *testing.T) {
	rows := ot.Row("No.", "Name", "Note")
	for i := range 300 {
		name := []string{"Maria Keller", "John Okafor", "Priya Nair"}[i%3]
		rows += ot.Row(strconv.Itoa(i), name, fmt.Sprintf("Order %d was signed for by Dr. Tom Baker", i))
	}
	names := func(filler string) search.Hits {
		d := deskSeeing(t).Open(ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows + filler}).Bytes())
		if search.IsBatched(d.Parts) != (filler != "") {
			t.Fatal("the filler does not decide the batching")
		}
		return search.Detect(d.Parts, search.Query{Kinds: []detect.Kind{detect.Person}}).Merged()
	}
	want, got := names(""), names(strings.Repeat(ot.Row(strings.Repeat(" ", 32<<10)+"."), 256))
	if !slices.Equal(slices.Concat(got...), slices.Concat(want...)) || got.Count() != 600 {
		t.Errorf("got %d names, want %d", got.Count(), want.Count())
	}
}

func TestSharedStringsAreSpentAtEveryUse(t *testing.T) {
	rows := strings.Repeat(ot.Row(`<c t="s"><v>0</v></c>`), 100)
	file := ot.Xlsx("", ot.Sheet{Name: "Data", Rows: rows}).Strings(strings.Repeat("word ", 4000)).Bytes()
	_, err := office.Format().Open(t.Context(), doc.FromBytes(file), doc.Options{Budget: guard.NewBudget(1 << 20)})
	if !errors.As(err, new(*guard.LimitError)) {
		t.Errorf("got %v", err)
	}
}
