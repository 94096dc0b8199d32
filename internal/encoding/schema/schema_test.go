package schema

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"
)

type colour string

func (colour) Enum() []string { return []string{"red"} }

type embedded struct {
	Inner  bool `json:"inner"`
	Hidden int  `json:"name"`
}

type node struct {
	embedded
	Name     string           `json:"name" help:"Its name." min:"1"`
	Colour   *colour          `json:"colour"`
	Size     *float64         `json:"size,omitempty"`
	Children []node           `json:"children" min:"2"`
	Marks    map[string]uint8 `json:"marks,omitzero"`
	Data     []byte           `json:"data"`
	When     time.Time        `json:"when"`
	Raw      json.RawMessage  `json:"raw"`
	Any      any              `json:"any"`
	Skipped  int              `json:"-"`
}

func TestDerivation(t *testing.T) {
	const before = `{"type":"object","properties":{"inner":{"type":"boolean"},"name":{"type":"string","description":"Its name.","minLength":1},"colour":`
	const after = `,"size":{"type":"number"},"children":{"type":"array","minItems":2,"items":{"type":"object"}},` +
		`"marks":{"type":"object","additionalProperties":{"type":"integer"}},"data":{"type":"string"},"when":{"type":"string"},"raw":{},"any":{}},` +
		`"required":["inner","name","colour","children","data","when","raw","any"]`
	for want, s := range map[string]*Schema{
		before + `{"type":"string","enum":["red"]}` + after + `,"additionalProperties":false}`: Input(reflect.TypeFor[node]()),
		before + `{"type":["string","null"],"enum":["red",null]}` + after + `}`:                Output(reflect.TypeFor[*node]()),
		`{"type":"object"}`: Output(reflect.TypeFor[any]()),
	} {
		if got := string(s.JSON()); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
