package program

import (
	"bytes"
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
func Type1EncodingRows(data []byte) (rows []Type1EncodingRow) {
	const maxRows = 1024 // four for each code
	text, _, _ := bytes.Cut(data, []byte("eexec"))
	start := bytes.Index(text, []byte("/Encoding"))
	if start < 0 {
		return nil
	}
	text = text[start:]
	for _, m := range type1EncodingRow().FindAllSubmatchIndex(text, maxRows) {
		base := 10
		if m[2] >= 0 {
			base = 8
		}
		if code, err := strconv.ParseUint(string(text[m[4]:m[5]]), base, 8); err == nil {
			rows = append(rows, Type1EncodingRow{int(code), string(text[m[6]:m[7]]), start + m[0], start + m[1]})
		}
	}
	return rows
}

func type1Encoding(data []byte) standard.Names {
	rows := Type1EncodingRows(data)
	if len(rows) == 0 {
		return standard.List(standard.Encoding)
	}
	names := make(standard.Names, 256)
	for _, row := range rows {
		names[row.Code] = row.Name
	}
	return names
}
