package probe

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

type refusal struct {
	name        string
	file        []byte
	code, words string
}

func patched(file []byte, offset int, value uint32) []byte {
	binary.LittleEndian.PutUint32(file[offset:], value)
	return file
}

func refusals() []refusal {
	const mib = 1 << 20
	bomb := docx(parts{"core.xml": coreXML(strings.Repeat("a", 24*mib))})
	declaredSize := bytes.LastIndex(bomb, []byte("core.xml")) - 22 // in the central directory
	crowd := parts{}
	for i := range 10_001 {
		crowd[fmt.Sprint(i)] = ""
	}
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(make([]byte, 24*mib))
	w.Close()
	metadata := pdfWith(1, "", "")
	metadata.Catalog = "/Metadata " + metadata.Stream("/Filter/FlateDecode", packed.String())
	const fat, firstStream = sectorSize, 2*sectorSize + 128
	return []refusal{
		{"zip bomb", bomb, "BUDGET_EXCEEDED", "expanded bytes"},
		{"zip bomb that understates its size", patched(slices.Clone(bomb), declaredSize, 1000), "MALFORMED_INPUT", "damaged"},
		{"too many entries", zipped(zip.Store, wordParts(), crowd), "BUDGET_EXCEEDED", "archive entries"},
		{"nested XML", docx(parts{"core.xml": strings.Repeat("<a>", 2*mib)}), "BUDGET_EXCEEDED", "nesting"},
		{"looping directory sectors", patched(wordBinary(0, parts{}), fat+4*4, 1), "MALFORMED_INPUT", "cycle"},
		{"looping directory tree", patched(wordBinary(0, parts{}), firstStream+72, 1), "MALFORMED_INPUT", "damaged"},
		{"looping stream", patched(patched(wordBinary(0, parts{}), fat+4*6, 5), firstStream+120, 1<<30), "MALFORMED_INPUT", "wrong length"},
		{"Snappy bomb", zipped(zip.Deflate, parts{"Index/Document.iwa": strings.Repeat(iwa(string(make([]byte, mib))), 24)}), "BUDGET_EXCEEDED", "expanded bytes"},
		{"PDF stream bomb", metadata.Bytes(), "BUDGET_EXCEEDED", "expanded bytes"},
		{"looping page tree", pdfWith(1, "", "/Kids[2 0 R]").Bytes(), "MALFORMED_INPUT", "loops"},
	}
}

func TestHostileFilesAreRefusedCheaply(t *testing.T) {
	for _, c := range refusals() {
		t.Run(c.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			expectError(t, ask(t, "a", c.file, Options{}), c.code, c.words)
			if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<20 {
				t.Errorf("allocated %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
			}
		})
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, c := range refusals() {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = inspect(b.Context(), bytes.NewReader(c.file), InputInfo{FileSize: int64(len(c.file))}, Options{})
			}
		})
	}
}

func BenchmarkDefault(b *testing.B) {
	for name, file := range samples() {
		b.Run(name, func(b *testing.B) {
			path, prober := save(b, name, file), newProber()
			for b.Loop() {
				prober.File(b.Context(), path, Options{})
			}
		})
	}
}

// countingReader counts what is read from it, and can be slow.
type countingReader struct {
	*bytes.Reader
	cost  driver.Cost
	delay time.Duration
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	time.Sleep(r.delay)
	n, err := r.Reader.ReadAt(p, offset)
	r.cost.Physical += int64(n)
	r.cost.Reads++
	return n, err
}

func TestCostIsMeasuredAndSmall(t *testing.T) {
	file := &countingReader{Reader: bytes.NewReader(zipped(zip.Store, append(slideParts(), parts{"x/film.mp4": string(make([]byte, 8<<20))})...))}
	report, err := inspect(t.Context(), file, InputInfo{FileSize: file.Size()}, Options{Targets: []string{"@summary"}, Level: "deep"})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Execution.ActualCost; got.Physical != file.cost.Physical || got.Reads != file.cost.Reads || got.Physical > 32<<10 || got.Expanded == 0 {
		t.Errorf("reported %+v, and the file saw %+v", got, file.cost)
	}
}

func TestBudgets(t *testing.T) {
	expectError(t, ask(t, "a", docx(), Options{Budget: Budget{MaxPhysicalBytes: 100}}), "BUDGET_EXCEEDED", "100 physical bytes")
	expectError(t, ask(t, "a", wordBinary(0, parts{}), Options{Budget: Budget{MaxArchiveEntries: 1}}), "BUDGET_EXCEEDED", "1 archive entries")
	file := &countingReader{Reader: bytes.NewReader(docx()), delay: 5 * time.Millisecond}
	_, err := inspect(t.Context(), file, InputInfo{FileSize: file.Size()}, Options{Budget: Budget{TimeoutMS: 1}})
	expectError(t, ErrorEnvelope("a", err), "BUDGET_EXCEEDED", "1 ms")
}

// mustSurvive fails if probing panics, or gives a report that cannot be written.
func mustSurvive(t *testing.T, file []byte) {
	o := everything()
	o.Budget.MaxExpandedBytes = 1 << 20
	if report, err := inspect(t.Context(), bytes.NewReader(file), InputInfo{FileSize: int64(len(file))}, o); err == nil {
		if _, err := job.Encode(report); err != nil {
			t.Fatal(err)
		}
	}
}

func FuzzFile(f *testing.F) {
	files := samples()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f.Add(files[name])
	}
	f.Fuzz(mustSurvive)
}

// FuzzContent reaches the parsers that a container's checksums and sizes would shield.
func FuzzContent(f *testing.F) {
	f.Add(iwaObject(1, 1, 1, ref(10), 8, "") + iwaObject(10, 2, 1, "Costs") + iwaObject(20, 6000, 2, ref(10)))
	f.Add(iworkShell()["Metadata/Properties.plist"])
	f.Add(summary(1200, wide("Title")))
	f.Add(biff(0x85, 0, "\x02\x01\x02\x01", wide("ab")))
	f.Add(pptRecord(0x7D0, 0, pptRecord(0x3FF, 0, pptRecord(0x400, 0, 3, 1, 2))))
	f.Add(little("\x9c\x01\x14", 1, 1, 0, 2, wide("ab")))
	f.Fuzz(func(t *testing.T, content string) {
		content = content[:min(len(content), 2000)]
		for _, file := range [][]byte{
			zipped(zip.Store, parts{"Index/Document.iwa": iwa(content)}),
			zipped(zip.Store, pagesParts(), parts{"Metadata/Properties.plist": content, "Index/Metadata.iwa": content}),
			zipped(zip.Store, officePackage("application/vnd.ms-excel.sheet.binary.macroEnabled.main", content)),
			compound(parts{"WordDocument": "", "\x05SummaryInformation": content}), xls(content), ppt(content, ""),
		} {
			mustSurvive(t, file)
		}
	})
}
