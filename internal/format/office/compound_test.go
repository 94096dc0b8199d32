package office_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/format/office"

	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// emptyObject returns the compound file that a redaction leaves in place of an object.
func emptyObject(t *testing.T) []byte {
	file := plainDocx().Add(mainPart, "oleObject", "word/embeddings/oleObject1.bin", "application/x", "\x00\x01")
	out, _ := redacted(t, file.Properties("<dc:creator>Ivo Penn</dc:creator>").Bytes(), repair)
	return []byte(unpack(t, out)["word/embeddings/part1.bin"])
}

// compound returns a compound file with one stream, padded so that it needs no mini stream.
func compound(t *testing.T, name string, content []byte) []byte {
	const sector, sectors, fat, root, entry, endOfChain = 512, 16, 512, 1024, 1024 + 128, 0xFFFFFFFE
	file := append(emptyObject(t), make([]byte, sectors*sector)...)
	copy(file[3*sector:], content)
	put := func(at int, v uint32) { binary.LittleEndian.PutUint32(file[at:], v) }
	for i := range sectors {
		put(fat+4*(2+i), uint32(3+i))
	}
	put(fat+4*(1+sectors), endOfChain)
	put(root+76, 1)
	for i := range name {
		file[entry+2*i] = name[i]
	}
	copy(file[entry+64:], []byte{byte(2*len(name) + 2), 0, 2, 1})
	put(entry+116, 2)
	put(entry+120, sectors*sector)
	return file
}

func TestUnsupportedContainers(t *testing.T) {
	for stream, want := range map[string]doc.Kind{
		"WordDocument": doc.Legacy, "Workbook": doc.Legacy, "PowerPoint Document": doc.Legacy, "EncryptedPackage": doc.Encrypted,
	} {
		data := compound(t, stream, nil)
		neverWhole := func() ([]byte, error) { return nil, errors.New("the whole file was read") }
		source := doc.NewSource("", bytes.NewReader(data), int64(len(data)), neverWhole)
		d, err := doc.Formats{office.Format()}.Open(t.Context(), source, doc.Options{})
		if err != nil || !d.Unread || d.Kind != want || !strings.Contains(d.Gaps[0].Reason, "save it as docx") {
			t.Errorf("%s: %+v, %v", stream, d, err)
		}
	}
}

func TestFileInsideAnObject(t *testing.T) {
	object := compound(t, "Package", inRun()(secret).Bytes())
	file := plainDocx().Add(mainPart, "oleObject", "word/embeddings/oleObject1.bin", "application/x", string(object)).Bytes()
	if report := judge(t, file); report.Outcome != check.Leak {
		t.Errorf("%+v", report)
	}
	out, result := redacted(t, file, repair)
	if report := judge(t, out); report.Outcome != check.Clean || removed(result)[office.RemovedEmbedding] != 1 {
		t.Errorf("after repair: %+v, %+v", report, result)
	}
}
