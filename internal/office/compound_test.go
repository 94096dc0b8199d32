package office

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/finding"
)

// compound returns a compound file with one stream, padded so that it needs no mini stream.
func compound(name string, content []byte) []byte {
	const sector, sectors, fat, root, entry, endOfChain = 512, 16, 512, 1024, 1024 + 128, 0xFFFFFFFE
	file := append(emptyObject(), make([]byte, sectors*sector)...)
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
	for stream, want := range map[string]model.Kind{
		"WordDocument": model.Legacy, "Workbook": model.Legacy, "PowerPoint Document": model.Legacy, "EncryptedPackage": model.Encrypted,
	} {
		data := compound(stream, nil)
		_, err := Open(bytes.NewReader(data), int64(len(data)), Options{})
		if got, ok := errors.AsType[*UnsupportedError](err); !ok || got.Kind != want || !strings.Contains(err.Error(), "save it as docx") {
			t.Errorf("%s: %v", stream, err)
		}
	}
}

func TestFileInsideAnObject(t *testing.T) {
	object := compound("Package", inRun()(secret).Bytes())
	file := plainDocx().Add(mainPart, "oleObject", "word/embeddings/oleObject1.bin", "application/x", string(object)).Bytes()
	if report := open(t, file).Check(); report.Outcome != finding.Leak {
		t.Errorf("%+v", report)
	}
	out, result := redact(t, file, Search{})
	if report := open(t, out).Check(); report.Outcome != finding.Clean || result.Removed[RemovedEmbedding] != 1 {
		t.Errorf("after repair: %+v, %+v", report, result)
	}
}
