package probe

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

type parts = map[string]string

func zipped(method uint16, all ...parts) []byte {
	merged := parts{}
	for _, p := range all {
		maps.Copy(merged, p)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = w.Write([]byte(merged[name]))
	}
	archive.Close()
	return out.Bytes()
}

// little joins fixed-size values and strings in little-endian order.
func little(values ...any) string {
	var out []byte
	for _, v := range values {
		switch v := v.(type) {
		case string:
			out = append(out, v...)
		case int:
			out = binary.LittleEndian.AppendUint32(out, uint32(v))
		default:
			out, _ = binary.Append(out, binary.LittleEndian, v)
		}
	}
	return string(out)
}

func wide(text string) string { return little(utf16.Encode([]rune(text))) }

func padded(data string, size int) string {
	return data + strings.Repeat("\x00", max(size-len(data), 0))
}

const (
	sectorSize = 512
	noEntry    = uint32(0xFFFFFFFF)
	endOfChain = uint32(0xFFFFFFFE)
)

// compound builds a compound file: sector 0 is the FAT, the directory starts in
// sector 1, and streams are padded to stay out of the mini stream. A name
// "a/b" makes a storage a that holds only b.
func compound(streams parts) []byte {
	const directorySectors, miniCutoff = 4, 4096
	fat := []uint32{0xFFFFFFFD}
	chain := func(sectors int) int {
		for range sectors - 1 {
			fat = append(fat, uint32(len(fat)+1))
		}
		fat = append(fat, endOfChain)
		return len(fat) - sectors
	}
	entry := func(name string, kind byte, right, child uint32, start, size int) string {
		return little(padded(wide(name), 64), uint16(len(wide(name))+2), kind, byte(1), noEntry, right, child, padded("", 36), start, size, 0)
	}
	chain(directorySectors)
	directory, data := entry("Root Entry", 5, noEntry, 1, -2, 0), ""
	for i, name := range slices.Sorted(maps.Keys(streams)) {
		content := padded(streams[name], max(miniCutoff, (len(streams[name])/sectorSize+1)*sectorSize))
		storage, inner, nested := strings.Cut(name, "/")
		id := uint32(len(directory) / 128)
		right := id + 1 + uint32(strings.Count(name, "/"))
		if i == len(streams)-1 {
			right = noEntry
		}
		if nested {
			directory += entry(storage, 1, right, id+1, 0, 0)
			name, right = inner, noEntry
		}
		directory += entry(name, 2, right, noEntry, chain(len(content)/sectorSize), len(content))
		data += content
	}
	header := little("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", padded("", 16), []uint16{0x3E, 3, 0xFFFE, 9, 6, 0, 0, 0},
		0, 1, 1, 0, miniCutoff, endOfChain, 0, endOfChain, 0, 0, slices.Repeat([]uint32{noEntry}, 108))
	return []byte(header + padded(little(fat), sectorSize) + padded(directory, directorySectors*sectorSize) + data)
}

func save(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func newProber() Prober { return Prober{Files: files.Unconfined(nil)} }

var compiledSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	encoded, err := Schema()
	if err != nil {
		return nil, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(SchemaURI, document); err != nil {
		return nil, err
	}
	return compiler.Compile(SchemaURI)
})

func validate(t testing.TB, envelope Envelope) error {
	t.Helper()
	compiled, err := compiledSchema()
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := job.Encode(envelope)
	if err != nil {
		return err
	}
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	return compiled.Validate(document)
}

// ask probes a file and checks the result against the schema. Unless the test
// sets a time budget, it is long enough for a busy machine.
func ask(t testing.TB, name string, content []byte, o Options) Envelope {
	t.Helper()
	if o.Budget.TimeoutMS == 0 {
		o.Budget.TimeoutMS = 60_000
	}
	envelope := newProber().File(t.Context(), save(t, name, content), o)
	if err := validate(t, envelope); err != nil {
		t.Fatalf("the result does not fit the schema: %v", err)
	}
	return envelope
}

func only(targets ...string) Options { return Options{Targets: targets} }

func everything() Options { return Options{Targets: []string{"@all"}, Level: "deep"} }

// expect compares values, given as the members of a JSON object with bare names. null means no value.
func expect(t *testing.T, envelope Envelope, members string) {
	t.Helper()
	if envelope.Error != nil {
		t.Fatal(envelope.Error)
	}
	var want, all map[string]any
	if err := json.Unmarshal(fmt.Appendf(nil, "{%s}", members), &want); err != nil {
		t.Fatal(err)
	}
	encoded, _ := job.Encode(envelope.ByTarget())
	_ = json.Unmarshal(encoded, &all)
	got := map[string]any{}
	for name := range want {
		found := find(theCatalog().profile(envelope.Driver.Profile).declared, name)
		if found == nil {
			t.Fatalf("there is no target %s", name)
		}
		got[name] = all[found.ID]
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("values (-want +got):\n%s", diff)
	}
}

func expectError(t *testing.T, envelope Envelope, code, words string) {
	t.Helper()
	if envelope.Error == nil || envelope.Error.Code != code || !strings.Contains(envelope.Error.Message, words) {
		t.Errorf("got status %s and error %#v, want %s with %q", envelope.Status, envelope.Error, code, words)
	}
}
