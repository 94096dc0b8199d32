// Package jsoncheck validates decoded JSON against a JSON Schema, and words the faults for people.
//
// The validator is the one that the MCP SDK links, which adds nothing to start-up. Its error tells only
// the first fault, quotes the value and omits the place, so a value that fails is asked about member by member.
package jsoncheck

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Fault is one way in which a value breaks a schema.
type Fault struct {
	Path    string
	Keyword string // of JSON Schema, such as "type" or "required"
	// Message follows the path, as in "is required". It never quotes the value, which may be a secret.
	Message string
	Schema  *jsonschema.Schema // that has the keyword
	Value   any                // for "additionalProperties", the member's name
}

// A Checker is safe for concurrent use. Its schemas must be valid, and have no $ref.
type Checker struct {
	// Member returns the path of an object's member. Declared is false for a key that the schema does not list.
	Member func(path, key string, declared bool) string

	compiled sync.Map // by schema, on first use
}

// Faults yields the faults of a value, with those of an object's members in the schema's PropertyOrder.
func (c *Checker) Faults(schema *jsonschema.Schema, path string, value any) iter.Seq[Fault] {
	return func(yield func(Fault) bool) { c.check(Fault{Path: path, Schema: schema, Value: value}, yield) }
}

func (c *Checker) validate(schema *jsonschema.Schema, value any) error {
	compiled, ok := c.compiled.Load(schema)
	if !ok {
		resolved, err := schema.Resolve(nil)
		if err != nil {
			panic(err) // schemas come from Go source
		}
		compiled, _ = c.compiled.LoadOrStore(schema, resolved)
	}
	return compiled.(*jsonschema.Resolved).Validate(value)
}

// check fills in f, or else looks for the faults further in. It returns false once yield does.
func (c *Checker) check(f Fault, yield func(Fault) bool) bool {
	err := c.validate(f.Schema, f.Value)
	if err == nil {
		return true
	}
	// The cause is "keyword: ..." for the value itself, and "validating ..." for something in it.
	f.Keyword, _, _ = strings.Cut(fmt.Sprint(errors.Unwrap(err)), ":")
	f.Message = message(f.Keyword, f.Schema)
	object, isObject := f.Value.(map[string]any)
	items, isArray := f.Value.([]any)
	switch {
	case f.Message != "":
		return yield(f)
	case isObject:
		return c.checkMembers(f.Schema, f.Path, object, yield)
	case !isArray:
		f.Message = "is not a valid value"
		return yield(f)
	}
	for i, item := range items {
		if !c.check(Fault{Path: fmt.Sprintf("%s[%d]", f.Path, i), Schema: f.Schema.Items, Value: item}, yield) {
			return false
		}
	}
	return true
}

func (c *Checker) checkMembers(s *jsonschema.Schema, path string, object map[string]any, yield func(Fault) bool) bool {
	// A misspelt name comes first, since it explains why another is missing.
	isDeclared := func(key string) bool { return s.Properties[key] != nil }
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(object)), isDeclared)
	for _, key := range slices.Concat(others, s.PropertyOrder) {
		value, present := object[key]
		schema, declared := s.Properties[key]
		if !declared {
			schema = s.AdditionalProperties
		}
		at, more := c.Member(path, key, declared), true
		switch {
		case schema == nil:
		case !declared && schema.Not != nil:
			more = yield(Fault{at, "additionalProperties", "is not known", s, key})
		case present:
			more = c.check(Fault{Path: at, Schema: schema, Value: value}, yield)
		case slices.Contains(s.Required, key):
			more = yield(Fault{at, "required", "is required", s, nil})
		}
		if !more {
			return false
		}
	}
	return true
}

// message words the keywords that concern a value as a whole, and returns "" for others.
func message(keyword string, s *jsonschema.Schema) string {
	switch keyword {
	case "type":
		return "must be of type " + append(slices.Clip(s.Types), s.Type)[0]
	case "enum":
		var choices []string
		for _, choice := range s.Enum {
			if name, ok := choice.(string); ok {
				choices = append(choices, name)
			}
		}
		return "must be one of " + strings.Join(choices, ", ")
	case "minimum":
		return fmt.Sprintf("must be at least %v", *s.Minimum)
	case "minLength", "minItems", "minProperties":
		if least := *cmp.Or(s.MinLength, s.MinItems, s.MinProperties); least > 1 {
			return fmt.Sprintf("must have a length of at least %d", least)
		}
		return "must not be empty"
	case "pattern", "anyOf", "not":
		return s.Description
	}
	return ""
}

// Nothing returns the schema that no value fits, with the message for one that is given.
// As AdditionalProperties, it closes an object.
func Nothing(message string) *jsonschema.Schema {
	return &jsonschema.Schema{Not: &jsonschema.Schema{}, Description: message}
}
