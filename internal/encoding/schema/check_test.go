package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"
)

type request struct {
	Text   string            `json:"text"`
	Code   string            `json:"code,omitempty" min:"3"`
	Count  int               `json:"count,omitempty" min:"1"`
	Colour colour            `json:"colour,omitempty"`
	Rules  map[string]colour `json:"rules,omitempty" min:"1"`
	Points []struct {
		X float64 `json:"x"`
	} `json:"points,omitempty" min:"1"`
	Any any `json:"any,omitempty"`
}

const valid = `{"text":"a","count":2.0,"colour":null,"code":null,"points":[{"x":1,"extra":2}],"any":[null]}`

func decode(text string) (value any) {
	_ = json.Unmarshal([]byte(text), &value)
	return value
}

func TestCheck(t *testing.T) {
	s := Input(reflect.TypeFor[request]())
	for arguments, want := range map[string]string{
		valid:                                 "<nil>",
		`{}`:                                  "text is required",
		`{"text":null}`:                       "text must be of type string",
		`{"Text":""}`:                         `there is no argument "Text": use text, code, count, colour, rules, points, any`,
		`{"text":"","code":"ab"}`:             "code must have a length of at least 3",
		`{"text":"","count":0}`:               "count must be at least 1",
		`{"text":"","count":"type: SECRET"}`:  "count must be of type integer",
		`{"text":"","colour":"SECRET"}`:       "colour must be one of red",
		`{"text":"","rules":{}}`:              "rules must not be empty",
		`{"text":"","rules":{"SECRET":"x"}}`:  "each value of rules must be one of red",
		`{"text":"","points":[]}`:             "points must not be empty",
		`{"text":"","points":[{"x":1},{}]}`:   "points[1].x is required",
		`{"text":"","points":[{"x":"a: b"}]}`: "points[0].x must be of type number",
	} {
		if got := fmt.Sprint(s.Check("", decode(arguments))); got != want {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	s, value := Input(reflect.TypeFor[request]()), decode(valid)
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			_ = Input(reflect.TypeFor[request]()).Check("", value)
		}
	})
	b.Run("later", func(b *testing.B) {
		for b.Loop() {
			_ = s.Check("", value)
		}
	})
}
