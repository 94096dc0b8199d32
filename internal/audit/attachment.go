package audit

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// AttachmentName is the name under which a PDF carries its report.
const AttachmentName = "lacuna-audit.json"

// maxEmbeddedBytes allows for a million regions.
const maxEmbeddedBytes = 64 << 20

// Attachment is a PDF's report, with the two objects that hold it.
type Attachment struct {
	*Embedded
	Spec, Stream cos.Value
	Data         []byte
}

// FindAttachment returns a document's report if it is well-formed and its
// objects hold nothing else. Anything less is an attachment like any other.
func FindAttachment(doc *cos.Document) *Attachment {
	names := doc.Catalog().Key("Names").Key("EmbeddedFiles").Key("Names")
	for i := 0; i+1 < names.Len(); i += 2 {
		if IsAttachmentName(names.Index(i)) {
			return readAttachment(names.Index(i + 1))
		}
	}
	return nil
}

// IsAttachmentName reports whether v is the string AttachmentName.
func IsAttachmentName(v cos.Value) bool {
	return v.Kind() == cos.KindString && string(v.Bytes()) == AttachmentName
}

func readAttachment(spec cos.Value) *Attachment {
	stream := spec.Key("EF").Key("F")
	isSpec := spec.Kind() == cos.KindDict && spec.Number() != 0 && holdsOnly(spec, func(key string, v cos.Value) bool {
		return key == "Type" && v.Name() == "Filespec" || (key == "F" || key == "UF") && IsAttachmentName(v) ||
			key == "EF" && v.Kind() == cos.KindDict && v.Len() == 1
	})
	isFile := stream.Kind() == cos.KindStream && holdsOnly(stream, func(key string, v cos.Value) bool {
		return key == "Type" && v.Name() == "EmbeddedFile" || key == "Filter" && v.Name() == "FlateDecode" || key == "Length" && v.IsNumber()
	})
	if !isSpec || !isFile {
		return nil
	}
	data := stream.Raw()
	if stream.Has("Filter") {
		data = inflateWhole(data)
	}
	report := ParseEmbedded(data)
	if report == nil {
		return nil
	}
	return &Attachment{report, spec, stream, data}
}

// holdsOnly reports whether every entry is direct and allowed.
func holdsOnly(dict cos.Value, allowed func(key string, v cos.Value) bool) bool {
	for key, v := range dict.Entries() {
		if v.Number() != 0 || !allowed(key, v) {
			return false
		}
	}
	return true
}

// inflateWhole returns nil unless raw is one sound zlib stream with nothing after it.
func inflateWhole(raw []byte) []byte {
	rest := bytes.NewReader(raw)
	inflater, err := zlib.NewReader(rest)
	if err != nil {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(inflater, maxEmbeddedBytes))
	if err != nil || rest.Len() > 0 {
		return nil
	}
	return data
}
