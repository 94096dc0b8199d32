package job

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// Encode returns a result as every front end writes it: as encoding/json would,
// but with [] and {} for nil lists and maps, and without escaping HTML.
func Encode(result any) ([]byte, error) {
	return json.Marshal(result, jsonv1.DefaultOptionsV1(),
		json.FormatNilSliceAsNull(false), json.FormatNilMapAsNull(false), jsontext.EscapeForHTML(false))
}
