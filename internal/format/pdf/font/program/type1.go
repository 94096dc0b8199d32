package program

import (
	"bytes"
	"iter"
	"regexp"
	"strconv"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

var type1EncodingRow = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`dup\s+(8#)?(\d+)\s*/([^\s/]+)\s+put`)
})

// Type1EncodingRow is one "dup code /name put" in the clear text of a Type 1 program.
type Type1EncodingRow struct {
	Code       int
	Name       string
	Start, End int
}

// Type1EncodingRows lists the rows that build a Type 1 program's encoding.
func Type1EncodingRows(data []byte) iter.Seq[Type1EncodingRow] {
	return func(yield func(Type1EncodingRow) bool) {
		text, _, _ := bytes.Cut(data, []byte("eexec"))
		start := bytes.Index(text, []byte("/Encoding"))
		if start < 0 {
			return
		}
		text = text[start:]
		for _, m := range type1EncodingRow().FindAllSubmatchIndex(text, 1024) {
			base := 10
			if m[2] >= 0 {
				base = 8
			}
			code, err := strconv.ParseUint(string(text[m[4]:m[5]]), base, 8)
			if err == nil && !yield(Type1EncodingRow{int(code), string(text[m[6]:m[7]]), start + m[0], start + m[1]}) {
				return
			}
		}
	}
}

func type1Encoding(data []byte) standard.Names {
	var names standard.Names
	for row := range Type1EncodingRows(data) {
		if names == nil {
			names = make(standard.Names, 256)
		}
		names[row.Code] = row.Name
	}
	if names == nil {
		return standard.List(standard.Encoding)
	}
	return names
}
