// Package manifest reads, checks and writes the two documents that describe an
// MCP server: a bundle's manifest.json (MCPB 0.1 to 0.4) and the MCP Registry's
// server.json. It also works out the command that a host would run.
package manifest

import (
	"bytes"
	"encoding/json"
)

const (
	// FileName is the manifest's name at the root of a bundle.
	FileName = "manifest.json"
	// CurrentVersion is the format version that new manifests declare.
	CurrentVersion = "0.3"
)

// Operating systems, as a manifest names them.
const (
	MacOS   = "darwin"
	Windows = "win32"
	Linux   = "linux"
)

// Platform returns the manifest's name for a GOOS value.
func Platform(goos string) string {
	if goos == "windows" {
		return Windows
	}
	return goos
}

// Manifest is a bundle's manifest.json. The struct tags are its schema: a field
// without omitempty is required, "since" is the format version that added it,
// and "is" names the rule in ruleSchema that its strings follow.
type Manifest struct {
	Schema           string                    `json:"$schema,omitempty"`
	DXTVersion       string                    `json:"dxt_version,omitempty"`
	ManifestVersion  string                    `json:"manifest_version,omitempty"`
	Name             string                    `json:"name" is:"filled"`
	DisplayName      string                    `json:"display_name,omitempty"`
	Version          string                    `json:"version" is:"semver"`
	Description      string                    `json:"description"`
	LongDescription  string                    `json:"long_description,omitempty"`
	Author           Author                    `json:"author"`
	Repository       *Repository               `json:"repository,omitempty"`
	Homepage         string                    `json:"homepage,omitempty" is:"url"`
	Documentation    string                    `json:"documentation,omitempty" is:"url"`
	Support          string                    `json:"support,omitempty" is:"url"`
	Icon             string                    `json:"icon,omitempty"`
	Icons            []Icon                    `json:"icons,omitempty" since:"0.3"`
	Screenshots      []string                  `json:"screenshots,omitempty"`
	Localization     *Localization             `json:"localization,omitempty" since:"0.3"`
	Server           Server                    `json:"server"`
	Tools            []Tool                    `json:"tools,omitempty"`
	ToolsGenerated   bool                      `json:"tools_generated,omitempty"`
	Prompts          []Prompt                  `json:"prompts,omitempty"`
	PromptsGenerated bool                      `json:"prompts_generated,omitempty"`
	Keywords         []string                  `json:"keywords,omitempty"`
	License          string                    `json:"license,omitempty"`
	PrivacyPolicies  []string                  `json:"privacy_policies,omitempty" since:"0.2" is:"url"`
	Compatibility    *Compatibility            `json:"compatibility,omitempty"`
	UserConfig       map[string]Setting        `json:"user_config,omitempty"`
	Meta             map[string]map[string]any `json:"_meta,omitempty" since:"0.3"`
}

// Author is who made the server.
type Author struct {
	Name  string `json:"name"`
	Email string `json:"email,omitempty" is:"email"`
	URL   string `json:"url,omitempty" is:"url"`
}

// Repository is where the server's source lives.
type Repository struct {
	Type string `json:"type"`
	URL  string `json:"url" is:"url"`
}

// Icon is one size or theme of the bundle's icon.
type Icon struct {
	Src   string `json:"src"`
	Size  string `json:"size" is:"size"`
	Theme string `json:"theme,omitempty" is:"filled"`
}

// Localization says where the manifest's translations are.
type Localization struct {
	Resources     string `json:"resources" is:"localized"`
	DefaultLocale string `json:"default_locale" is:"locale"`
}

// Server says what the bundle holds and how to start it.
type Server struct {
	Type       string `json:"type" is:"server type"`
	EntryPoint string `json:"entry_point" is:"filled"`
	Config     Config `json:"mcp_config"`
}

// Config is the command that starts the server, before substitution.
type Config struct {
	Command   string              `json:"command" is:"filled"`
	Args      []string            `json:"args,omitempty"`
	Env       map[string]string   `json:"env,omitempty"`
	Overrides map[string]Override `json:"platform_overrides,omitempty"`
}

// Override changes Config on one OS. Each field that is set replaces the base
// value whole: Env is not merged.
type Override struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitzero"`
	Env     map[string]string `json:"env,omitzero"`
}

// Tool is a tool that the server offers.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// Prompt is a prompt that the server offers.
type Prompt struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Arguments   []string `json:"arguments,omitempty"`
	Text        string   `json:"text"`
}

// Compatibility limits where the bundle may be installed.
type Compatibility struct {
	ClaudeDesktop string    `json:"claude_desktop,omitempty"`
	Platforms     []string  `json:"platforms,omitempty" is:"platform"`
	Runtimes      *Runtimes `json:"runtimes,omitempty"`
}

// Runtimes are the interpreter versions that the server needs.
type Runtimes struct {
	Python string `json:"python,omitempty"`
	Node   string `json:"node,omitempty"`
}

// Setting is a value that the host asks the user for. Default holds a string,
// float64, bool or []any of strings, as encoding/json decodes them.
type Setting struct {
	Type        string   `json:"type" is:"setting type"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Required    bool     `json:"required,omitempty"`
	Default     any      `json:"default,omitempty" is:"setting value"`
	Multiple    bool     `json:"multiple,omitempty"`
	Sensitive   bool     `json:"sensitive,omitempty"`
	Min         *float64 `json:"min,omitempty"`
	Max         *float64 `json:"max,omitempty"`
}

// Platforms returns the operating systems that the manifest declares, or nil
// if it claims to run anywhere.
func (m *Manifest) Platforms() []string {
	if m.Compatibility == nil {
		return nil
	}
	return m.Compatibility.Platforms
}

// Marshal writes a document as indented JSON, leaving <, > and & readable.
func Marshal(document any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document)
	return out.Bytes(), err
}
