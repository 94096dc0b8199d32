package schema

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/detect"
)

// Check reports the first way in which a decoded JSON value breaks an input
// schema. The error calls the value name, and never quotes it: a misplaced
// argument may be a secret. A null member counts as absent.
func (s *Schema) Check(name string, value any) error {
	var kind string
	var size float64
	switch v := value.(type) {
	case bool:
		kind = "boolean"
	case float64:
		kind, size = "number", v
		if s.Type == "integer" && v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
			kind = "integer"
		}
	case string:
		kind, size = "string", float64(utf8.RuneCountInString(v))
		if s.Enum != nil && !slices.Contains(s.Enum, v) {
			return fmt.Errorf("%s must be one of %s", name, strings.Join(s.Enum, ", "))
		}
	case []any:
		kind, size = "array", float64(len(v))
	case map[string]any:
		kind, size = "object", float64(len(v))
	}
	switch {
	case s.Type == "":
		return nil
	case kind != s.Type:
		return fmt.Errorf("%s must be of type %s", name, s.Type)
	case s.Min == nil || size >= float64(*s.Min):
		return s.checkContent(name, value)
	case kind == "number" || kind == "integer":
		return fmt.Errorf("%s must be at least %d", name, *s.Min)
	case size == 0:
		return fmt.Errorf("%s must not be empty", name)
	}
	return fmt.Errorf("%s must have a length of at least %d", name, *s.Min)
}

func (s *Schema) checkContent(name string, value any) error {
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			if err := s.Items.Check(fmt.Sprintf("%s[%d]", name, i), item); err != nil {
				return err
			}
		}
	case map[string]any:
		if s.Values == nil {
			return s.checkProperties(name, v)
		}
		for _, member := range v {
			if err := s.Values.Check("each value of "+name, member); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Schema) checkProperties(name string, object map[string]any) error {
	var errs []error
	var known []string
	for _, p := range s.Properties {
		known = append(known, p.Name)
		path := strings.TrimPrefix(name+"."+p.Name, ".")
		if member := object[p.Name]; member != nil {
			errs = append(errs, p.Check(path, member))
		} else if p.Required {
			errs = append(errs, fmt.Errorf("%s is required", path))
		}
	}
	if s.Closed {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if !slices.Contains(known, key) {
				return fmt.Errorf("there is no argument %.40q: use %s", key, strings.Join(known, ", "))
			}
		}
	}
	return cmp.Or(errs...)
}

// ExpandKinds replaces "all" and "default" in the []detect.Kind fields of a
// checked request, so that jobs see real kinds only.
func ExpandKinds(request reflect.Value) error {
	for _, f := range Fields(request.Type()) {
		kinds, ok := request.FieldByIndex(f.Index).Addr().Interface().(*[]detect.Kind)
		if !ok || len(*kinds) == 0 {
			continue
		}
		names := make([]string, len(*kinds))
		for i, kind := range *kinds {
			names[i] = string(kind)
		}
		var err error
		if *kinds, err = detect.ParseKinds(names); err != nil {
			return err
		}
	}
	return nil
}
