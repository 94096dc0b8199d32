package probe

import (
	"encoding/json"
	"reflect"

	"github.com/lacuna-mcp/lacuna/internal/encoding/schema"
)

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
