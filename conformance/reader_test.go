package conformance

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"encoding/xml"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// contents is what a file holds at any depth, read without any of the product's code. Both fields are squeezed.
type contents struct {
	text string // what its pages draw and its XML says between tags, hidden or not
	all  string // that, and every byte once unpacked
}

// squeeze keeps only letters and digits, in lower case, so that no spacing or escaping hides a value.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (c contents) holds(text string) bool { return strings.Contains(c.all, squeeze(text)) }

func (c contents) says(text string) bool { return strings.Contains(c.text, squeeze(text)) }

func read(data []byte) contents {
	var r reader
	r.file(data)
	text := squeeze(r.text.String())
	return contents{text, text + squeeze(r.rest.String())}
}

type reader struct{ text, rest strings.Builder }

var percentEscape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

func (r *reader) file(data []byte) {
	switch {
	case bytes.HasPrefix(data, []byte("PK")):
		archive := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
		for _, member := range archive.File {
			r.rest.WriteString(member.Name)
			r.file(must(io.ReadAll(must(member.Open()))))
		}
	case bytes.HasPrefix(data, []byte("%PDF")):
		r.pdf(data)
	case bytes.HasPrefix(data, []byte("<")):
		decoder := xml.NewDecoder(bytes.NewReader(data))
		for token, err := decoder.RawToken(); err == nil; token, err = decoder.RawToken() {
			if text, ok := token.(xml.CharData); ok {
				r.text.Write(text)
			}
		}
		r.raw(data)
	case bytes.Contains(data, []byte("BT")):
		r.text.WriteString(pdfStrings(data))
		r.raw(data)
	case bytes.HasPrefix(data, []byte("{")): // an audit report
		r.raw(data)
	default:
		r.text.Write(data)
		r.raw(data)
	}
}

func (r *reader) raw(data []byte) {
	unescape := func(escape string) string { return must(url.PathUnescape(escape)) }
	r.rest.WriteString(percentEscape.ReplaceAllStringFunc(string(data)+pdfStrings(data), unescape))
}

var (
	streamStart  = regexp.MustCompile(`>>\s*stream\r?\n`)
	streamLength = regexp.MustCompile(`/Length (\d+)`)
	pdfString    = regexp.MustCompile(`(?s)\((?:\\.|[^\\)])*\)|<[0-9A-Fa-f\s]+>`)
	octalEscape  = regexp.MustCompile(`\\[0-7]{1,3}`)
)

// pdf reads every stream in the file, whether or not anything refers to it.
func (r *reader) pdf(data []byte) {
	for at := streamStart.FindIndex(data); at != nil; at = streamStart.FindIndex(data) {
		r.raw(data[:at[1]])
		lengths := streamLength.FindAllSubmatch(data[:at[1]], -1)
		end := at[1] + must(strconv.Atoi(string(lengths[len(lengths)-1][1])))
		stream := data[at[1]:end]
		if inflater, err := zlib.NewReader(bytes.NewReader(stream)); err == nil {
			stream = must(io.ReadAll(inflater))
		}
		r.file(stream)
		data = data[end:]
	}
	r.raw(data)
}

// pdfStrings decodes the strings in PDF syntax and joins them. The test files' fonts all use ASCII codes.
func pdfStrings(data []byte) string {
	var text strings.Builder
	for _, s := range pdfString.FindAllString(string(data), -1) {
		if s[0] == '<' {
			decoded, _ := hex.DecodeString(squeeze(s)) // an odd last digit is no letter
			text.Write(decoded)
			continue
		}
		text.WriteString(octalEscape.ReplaceAllStringFunc(s, func(escape string) string {
			return string(rune(must(strconv.ParseInt(escape[1:], 8, 32))))
		}))
	}
	return text.String()
}

// A reader that saw nothing would pass every redaction.
func TestTheIndependentReaderSeesEveryPlantedValue(t *testing.T) {
	forEach(t, allFiles(), func(t *testing.T, f *file) {
		held := read(f.data)
		for _, p := range f.plants {
			if p.way != damaged && !held.holds(p.text) {
				t.Errorf("it misses the %s that is %s", p.kind, p.way)
			}
		}
	})
}
