package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/schema"
)

// A value is a request's field as a flag or argument. It implements pflag.Value.
type value struct {
	name            string // in messages
	target          reflect.Value
	schema          *schema.Schema
	comma, required bool
	given           bool
}

func (v *value) String() string { return "" }

// Type is the placeholder in --help.
func (v *value) Type() string {
	switch leaf := v.schema.Leaf(); {
	case v.schema.Type == "boolean":
		return "bool" // for which pflag shows none
	case v.schema.Values != nil:
		return "KEY=VALUE"
	case v.comma:
		return "LIST"
	case leaf.Type == "integer" || leaf.Type == "number":
		return "N"
	case leaf.Type != "string":
		return "JSON"
	}
	return strings.ToUpper(v.name[strings.LastIndex(v.name, "-")+1:])
}

func (v *value) help() string {
	var notes []string
	if enum := v.schema.Leaf().Enum; enum != nil {
		notes = append(notes, strings.Join(enum, ", "))
	}
	if v.schema.Leaf() != v.schema && !v.comma {
		notes = append(notes, "repeatable")
	}
	if v.required {
		notes = append(notes, "required")
	}
	if notes == nil {
		return sentence(v.schema.Description)
	}
	return strings.TrimSpace(sentence(v.schema.Description) + " [" + strings.Join(notes, "; ") + "]")
}

// sentence gives one style to descriptions, which in a schema may be mere phrases.
func sentence(phrase string) string {
	if phrase == "" || strings.HasSuffix(phrase, ".") {
		return phrase
	}
	return strings.ToUpper(phrase[:1]) + phrase[1:] + "."
}

// Set replaces a plain value, and adds to a list or map.
func (v *value) Set(text string) error {
	v.given = true
	if v.schema.Leaf() == v.schema {
		return v.parse(text, v.target)
	}
	texts := []string{text}
	if v.comma {
		texts = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	}
	t := v.target.Type()
	if v.target.IsNil() && t.Kind() == reflect.Map {
		v.target.Set(reflect.MakeMap(t))
	} else if v.target.IsNil() {
		v.target.Set(reflect.MakeSlice(t, 0, len(texts))) // --kinds "" is empty, not absent
	}
	for _, text := range texts {
		if err := v.add(text); err != nil {
			return err
		}
	}
	return nil
}

func (v *value) add(text string) error {
	t := v.target.Type()
	element := reflect.New(t.Elem()).Elem()
	if t.Kind() == reflect.Slice {
		err := v.parse(text, element)
		v.target.Set(reflect.Append(v.target, element))
		return err
	}
	key, text, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("write it as KEY=VALUE")
	}
	err := v.parse(text, element)
	v.target.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), element)
	return err
}

func (v *value) parse(text string, target reflect.Value) error {
	leaf := v.schema.Leaf()
	if leaf.Type != "string" {
		if json.Unmarshal([]byte(text), target.Addr().Interface()) != nil {
			return fmt.Errorf("it must be of type %s", leaf.Type)
		}
		return nil
	}
	if leaf.Enum != nil {
		i := slices.IndexFunc(leaf.Enum, func(allowed string) bool { return strings.EqualFold(allowed, text) })
		if i < 0 {
			return fmt.Errorf("it must be one of %s", strings.Join(leaf.Enum, ", "))
		}
		text = leaf.Enum[i]
	}
	if target.Kind() == reflect.String {
		target.SetString(text) // as it is: a file name need not be UTF-8
		return nil
	}
	quoted, _ := json.Marshal(text)
	return json.Unmarshal(quoted, target.Addr().Interface())
}

// check holds the value to the same schema as the tool's argument.
func (v *value) check() error {
	if !v.given {
		if v.required {
			return fmt.Errorf("%s is missing", v.name)
		}
		return nil
	}
	encoded, err := json.Marshal(v.target.Interface())
	if err != nil {
		return err
	}
	var decoded any
	if err := json.Unmarshal(encoded, &decoded); err != nil {
		return err
	}
	return v.schema.Check(v.name, decoded)
}
