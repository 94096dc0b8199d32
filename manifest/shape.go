package manifest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/lacuna-mcp/lacuna/internal/encoding/jsoncheck"
)

// checkShape reports every way in which decoded JSON breaks the schema of a format version.
func (ps *Problems) checkShape(tree any, version string) {
	checker := jsoncheck.Checker{Member: func(path, key string, _ bool) string { return member(path, key) }}
	for f := range checker.Faults(schemaOf(reflect.TypeFor[Manifest](), "", version), "$", tree) {
		switch f.Keyword {
		case "type":
			got := typeName(reflect.ValueOf(f.Value).Kind())
			ps.fail(f.Path, "must be %s, not %s", withArticle(f.Schema.Type), withArticle(got))
		case "pattern", "enum":
			ps.fail(f.Path, "%s, not %q", f.Message, f.Value)
		case "additionalProperties":
			ps.fail(f.Path, "is not a manifest field")
		default:
			ps.fail(f.Path, "%s", f.Message)
		}
	}
}

// schemaOf derives a schema from a type's tags. Rule applies to the strings in it, however deep.
func schemaOf(t reflect.Type, rule, version string) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: typeName(t.Kind())}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), rule, version)
	case reflect.String, reflect.Interface:
		s = ruleSchema(rule, version)
		s.Type = typeName(t.Kind())
	case reflect.Slice:
		s.Items = schemaOf(t.Elem(), rule, version)
	case reflect.Map:
		s.AdditionalProperties = schemaOf(t.Elem(), rule, version)
	case reflect.Struct:
		s.Properties, s.AdditionalProperties = map[string]*jsonschema.Schema{}, jsoncheck.Nothing("")
		for field := range t.Fields() {
			key, _, optional := strings.Cut(field.Tag.Get("json"), ",")
			s.PropertyOrder = append(s.PropertyOrder, key)
			s.Properties[key] = schemaOf(field.Type, field.Tag.Get("is"), version)
			if since := field.Tag.Get("since"); since > version {
				s.Properties[key] = jsoncheck.Nothing("needs manifest_version " + since + " or later")
			}
			if !optional {
				s.Required = append(s.Required, key)
			}
		}
	}
	return s
}

// The parts of a version, from semver.org.
const (
	versionNumber = `(0|[1-9]\d*)`
	prerelease    = `(` + versionNumber + `|\d*[A-Za-z-][\dA-Za-z-]*)`
	semverPattern = `^` + versionNumber + `(\.` + versionNumber + `){2}` +
		`(-` + prerelease + `(\.` + prerelease + `)*)?(\+[\dA-Za-z-]+(\.[\dA-Za-z-]+)*)?$`
)

// ruleSchema returns the schema that an "is" tag names.
func ruleSchema(rule, version string) *jsonschema.Schema {
	patterns := map[string][2]string{
		"filled":    {`\S`, "some text"},
		"semver":    {semverPattern, "a semantic version such as 1.2.3"},
		"url":       {`^[A-Za-z][A-Za-z\d+.-]*:/*[^\s/]+(/.*)?$`, "an absolute URL"},
		"email":     {`^[^\s@<>()\[\],;:"\\]+@[^\s@<>(),;:"\\.]+(\.[^\s@<>(),;:"\\.]+)*$`, "an email address"},
		"size":      {`^\d+x\d+$`, "a size such as 512x512"},
		"locale":    {`^[A-Za-z\d]{2,8}(-[A-Za-z\d]{1,8})*$`, "a language tag such as en-US"},
		"localized": {`\$\{locale\}`, "a path that contains ${locale}"},
	}
	switch {
	case rule == "platform":
		return &jsonschema.Schema{Enum: []any{MacOS, Windows, Linux}}
	case rule == "setting type":
		return &jsonschema.Schema{Enum: []any{"string", "number", "boolean", "directory", "file"}}
	case rule == "server type" && version < "0.4":
		const message = "must be one of binary, node, python (uv needs manifest_version 0.4)"
		return &jsonschema.Schema{Pattern: "^(binary|node|python)$", Description: message}
	case rule == "server type":
		return &jsonschema.Schema{Enum: []any{"binary", "node", "python", "uv"}}
	case rule == "setting value":
		list := &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "string"}}
		return &jsonschema.Schema{
			AnyOf:       []*jsonschema.Schema{{Types: []string{"string", "number", "boolean"}}, list},
			Description: "must be a string, a number, a boolean or an array of strings",
		}
	}
	return &jsonschema.Schema{Pattern: patterns[rule][0], Description: "must be " + patterns[rule][1]}
}

// typeName returns the JSON type of a Go kind, or "" for any value and for null.
func typeName(kind reflect.Kind) string {
	return map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Float64: "number",
		reflect.Slice: "array", reflect.Map: "object", reflect.Struct: "object",
	}[kind]
}

func withArticle(typeName string) string {
	switch typeName {
	case "":
		return "null"
	case "array", "object":
		return "an " + typeName
	}
	return "a " + typeName
}

func oneOf(value string, choices ...string) string {
	if slices.Contains(choices, value) {
		return ""
	}
	return fmt.Sprintf("%q is not one of %s", value, strings.Join(choices, ", "))
}

func allPlatforms() []string { return []string{MacOS, Windows, Linux} }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
