package probe

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lacuna-mcp/lacuna/internal/encoding/schema"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// FormatList is the result of list_formats.
type FormatList struct {
	Head
	Formats []FormatInfo `json:"formats"`
}

// FormatInfo is one driver.
type FormatInfo struct {
	Driver   string   `json:"driver"`
	Profiles []string `json:"profiles"`
	Support  string   `json:"support"`
}

// Formats lists the drivers and their profiles.
func Formats() FormatList {
	list := FormatList{Head: head(StatusOK)}
	for _, p := range theCatalog().profiles {
		i := slices.IndexFunc(list.Formats, func(f FormatInfo) bool { return f.Driver == p.Driver })
		if i < 0 {
			i, list.Formats = len(list.Formats), append(list.Formats, FormatInfo{Driver: p.Driver, Support: p.Support})
		}
		info := &list.Formats[i]
		if info.Profiles = append(info.Profiles, p.Name); !strings.Contains(info.Support, p.Support) {
			info.Support += ". " + p.Support
		}
	}
	return list
}

// Text is a line for each driver.
func (l FormatList) Text() string {
	var out strings.Builder
	for _, f := range l.Formats {
		fmt.Fprintf(&out, "%s (%s): %s\n", f.Driver, strings.Join(f.Profiles, ", "), f.Support)
	}
	return out.String()
}

// TargetList is the result of list_targets.
type TargetList struct {
	Head
	Driver     string                         `json:"driver"`
	Profile    string                         `json:"profile"`
	Targets    []TargetInfo                   `json:"targets"`
	Selectors  []string                       `json:"selectors"`
	Expansions map[string]map[string][]string `json:"selector_expansions,omitzero" help:"Preset, then level, then its targets."`
	Options    []struct{}                     `json:"format_options,omitzero" help:"Always empty: no format has options."`
}

// TargetInfo describes a target.
type TargetInfo struct {
	ID          string   `json:"id"`
	Description string   `json:"description"`
	ValueType   string   `json:"value_type"`
	MinLevel    string   `json:"min_level"`
	Aliases     []string `json:"aliases"`
	*TargetDetail
}

// TargetDetail is what the full listing adds.
type TargetDetail struct {
	Scope           string         `json:"scope"`
	Schema          map[string]any `json:"schema"`
	CostClass       string         `json:"cost_class"`
	Applicable      bool           `json:"applicable"`
	SupportedLevels []string       `json:"supported_levels"`
	Selectors       []string       `json:"selectors"`
}

// Targets lists what can be asked of a format.
func Targets(format string, full bool) (TargetList, *Error) {
	p := theCatalog().profile(strings.ToLower(strings.TrimPrefix(format, ".")))
	if p == nil {
		return TargetList{}, &Error{Code: "UNSUPPORTED_FORMAT", ExitCode: 3,
			Message: fmt.Sprintf("there is no format %q: list_formats, or lacuna formats, names them", format)}
	}
	list := TargetList{Head: head(StatusOK), Driver: p.Driver, Profile: p.Name}
	for _, preset := range presets() {
		list.Selectors = append(list.Selectors, preset.name)
	}
	if full {
		list.Expansions, list.Options = p.expansions(), []struct{}{}
	}
	for _, t := range p.declared {
		info := TargetInfo{ID: t.ID, Description: t.Description, ValueType: valueSchema(t).Type, MinLevel: t.Level.String(),
			Aliases: strings.Fields(t.Name() + " " + t.Alias)}
		if full {
			info.TargetDetail = p.detail(t, list)
		}
		if full || p.answers(t) {
			list.Targets = append(list.Targets, info)
		}
	}
	return list, nil
}

func (p *profile) expansions() map[string]map[string][]string {
	expansions := map[string]map[string][]string{}
	for _, preset := range presets() {
		expansions[preset.name] = map[string][]string{}
		for _, level := range target.Levels() {
			expansions[preset.name][level.String()] = target.IDs(preset.expand(p, level))
		}
	}
	return expansions
}

func (p *profile) detail(t *target.Target, list TargetList) *TargetDetail {
	detail := &TargetDetail{Scope: t.Scope(), Schema: jsonSchema(valueSchema(t)), CostClass: t.Level.CostClass(), Applicable: p.answers(t)}
	if detail.Applicable {
		for _, level := range target.Levels()[t.Level:] {
			detail.SupportedLevels = append(detail.SupportedLevels, level.String())
		}
	}
	for _, name := range list.Selectors {
		if slices.Contains(list.Expansions[name][target.Deep.String()], t.ID) {
			detail.Selectors = append(detail.Selectors, name)
		}
	}
	return detail
}

func valueSchema(t *target.Target) *schema.Schema {
	holder := reflect.StructOf([]reflect.StructField{{Name: "Value", Type: reflect.TypeOf(t.Type)}})
	value := schema.Output(holder).Properties[0].Schema
	value.Enum = t.Enum
	return value
}

// Text is a line for each target.
func (l TargetList) Text() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, t := range l.Targets {
		if t.TargetDetail == nil || t.Applicable {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", t.ID, t.MinLevel, t.ValueType, t.Description)
		}
	}
	table.Flush()
	return out.String() + "\nPresets: " + strings.Join(l.Selectors, " ") + "\n"
}

// SchemaURI is the $id of Schema.
const SchemaURI = "lacuna://schema"

type object = map[string]any

func jsonSchema(s *schema.Schema) (decoded object) {
	_ = json.Unmarshal(s.JSON(), &decoded) // always an object
	return decoded
}

// Schema is the schema of Envelope, narrowed to its three forms and to each target's type.
func Schema() ([]byte, error) {
	root := jsonSchema(schema.Output(reflect.TypeFor[Envelope]()))
	properties := root["properties"].(object)
	evidence := properties["results"].(object)["additionalProperties"].(object)
	evidence["if"] = object{"properties": object{"status": object{"enum": []string{resolved, estimated}}}}
	evidence["then"] = object{"required": []string{"value"}}
	evidence["else"] = object{"properties": object{"value": false}}

	definitions, values, results := object{"evidence": evidence}, object{}, object{}
	for _, t := range theCatalog().targets {
		value := valueSchema(t)
		value.Description = t.Description
		definitions[t.ID] = jsonSchema(value)
		values[t.ID] = object{"$ref": "#/$defs/" + t.ID}
		results[t.ID] = object{"$ref": "#/$defs/evidence", "properties": object{"value": values[t.ID]}}
	}
	properties["values"] = object{"type": "object", "properties": values, "additionalProperties": false}
	properties["results"] = object{"type": "object", "properties": results, "additionalProperties": false}
	properties["schema_version"] = object{"const": schemaVersion}

	form := func(title string, statuses []string, required ...string) object {
		return object{"title": title, "properties": object{"status": object{"enum": statuses}}, "required": required}
	}
	answered := []string{StatusOK, StatusPartial}
	root["oneOf"] = []object{
		form("Report", answered, "input", "driver", "results", "execution", "diagnostics"),
		form("Values", answered, "view", "input", "driver", "values", "unresolved_targets", "piggyback_targets", "diagnostics"),
		form("Error", []string{StatusError}, "error"),
	}
	root["$schema"], root["$id"], root["title"] = "https://json-schema.org/draft/2020-12/schema", SchemaURI, "Lacuna probe result"
	root["$defs"], root["additionalProperties"] = definitions, false
	return json.Marshal(root)
}
