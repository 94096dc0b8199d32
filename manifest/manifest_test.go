package manifest_test

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/lacuna-mcp/lacuna/manifest"
)

const minimal = `{
  "manifest_version": "0.3", "name": "demo", "version": "1.0.0", "description": "A demo", "author": {"name": "A"},
  "compatibility": {"platforms": ["linux"]},
  "server": {"type": "binary", "entry_point": "elf", "mcp_config": {"command": "${__dirname}/elf"}}
}`

// patched applies a JSON merge patch (RFC 7386) to the minimal manifest.
func patched(t testing.TB, patch string) []byte {
	var base, changes map[string]any
	for text, into := range map[string]*map[string]any{minimal: &base, patch: &changes} {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			t.Fatal(err)
		}
	}
	merge(base, changes)
	data, _ := json.Marshal(base)
	return data
}

func merge(base, changes map[string]any) {
	for key, change := range changes {
		inner, isObject := base[key].(map[string]any)
		switch nested, changesObject := change.(map[string]any); {
		case change == nil:
			delete(base, key)
		case isObject && changesObject:
			merge(inner, nested)
		default:
			base[key] = change
		}
	}
}

func validate(data []byte) manifest.Problems {
	program := func(start string) *fstest.MapFile {
		return &fstest.MapFile{Data: append([]byte(start), make([]byte, 128)...)}
	}
	pe := program("MZ")
	binary.LittleEndian.PutUint32(pe.Data[0x3c:], 100)
	copy(pe.Data[100:], "PE\x00\x00")
	files := fstest.MapFS{
		"manifest.json": {Data: data}, "elf": program("\x7fELF"), "app.exe": pe, "index.js": {}, "icon.png": program("\x89PNG\r\n\x1a\n"),
		"arm": program("\xcf\xfa\xed\xfe\x0c\x00\x00\x01"), "app": program("\xca\xfe\xba\xbe\x00\x00\x00\x02"),
	}
	_, problems := manifest.Validate(func(name string) (io.ReadCloser, error) { return files.Open(name) })
	return problems
}

func TestValidate(t *testing.T) {
	const at = "$.server.mcp_config"
	config := func(fields string) string { return `"server": {"mcp_config": {` + fields + `}}` }
	setting := func(fields string) string {
		return `, "user_config": {"x": {"type": "string", "title": "X", "description": "X"` + fields + `}}`
	}
	on := func(platforms string) string { return `, "compatibility": {"platforms": [` + platforms + `]}` }
	// Each patch gives the paths of its errors, and after "?" of its warnings.
	for patch, want := range map[string]string{
		``: "",
		`"manifest_version": null, "dxt_version": "0.1"`:                        "",
		`"manifest_version": "0.4", "server": {"type": "uv"}`:                   "",
		`"icon": "./icon.png", "_meta": {"a.b": {"c": null}}`:                   "",
		`"manifest_version": null`:                                              "$.manifest_version",
		`"manifest_version": "0.9"`:                                             "$.manifest_version",
		`"dxt_version": "0.2"`:                                                  "$.dxt_version",
		`"server": {"type": "uv"}`:                                              "$.server.type",
		`"manifest_version": "0.2", "icons": []`:                                "$.icons",
		`"manifest_version": "0.1", "privacy_policies": []`:                     "$.privacy_policies",
		`"version": "banana"`:                                                   "$.version",
		`"version": "v1.0.0"`:                                                   "$.version",
		`"name": null, "Name": "x", "keywords": ["a", 1], "homepage": "nope"`:   "$.Name $.name $.homepage $.keywords[1]",
		`"author": {"email": "A <a@b.c>"}`:                                      "$.author.email",
		`"tools": [{"name": "a", "annotations": {}}, {"name": "a"}]`:            "$.tools[0].annotations ?$.tools[1].name",
		`"icons": [{"src": "icon.png", "size": "big"}]`:                         "$.icons[0].size",
		`"localization": {"resources": "x", "default_locale": "e"}`:             "$.localization.resources $.localization.default_locale",
		`"icon": "index.js"`:                                                    "$.icon",
		`"icon": "${__dirname}/icon.png"`:                                       "$.icon",
		`"icon": "https://example.com/a.png", "screenshots": ["a.png"]`:         "?$.icon ?$.screenshots[0]",
		`"server": {"entry_point": "gone"}`:                                     "$.server.entry_point",
		`"server": {"entry_point": "../elf"}`:                                   "$.server.entry_point",
		config(`"command": "${__dirname}/gone"`):                                at + ".command",
		config(`"command": "elf"`):                                              "?" + at + ".command",
		config(`"command": "${__dirname}${/}app.exe"`):                          at + ".command",
		config(`"command": "/bin/sh", "args": ["-c", "", "${__dirname}/arm"]`):  at + ".args[2]",
		config(`"command": "/bin/sh", "args": ["-c", "", "${__dirname}/no"]`):   at + ".args[2]",
		config(`"args": ["${__dirname}/app.exe"]`):                              "",
		config(`"command": "${__dirname}/arm"`) + on(`"darwin"`):                "?" + at + ".command",
		config(`"command": "${__dirname}/app"`) + on(`"darwin", "win32"`):       "?" + at + ".command",
		config(``) + on(`"linux", "darwin"`):                                    at + ".command",
		`"compatibility": null`:                                                 "?" + at + ".command",
		config(`"platform_overrides": {"darwin-arm64": {}}`):                    at + `.platform_overrides["darwin-arm64"]`,
		config(`"env": {"A": ""}, "platform_overrides": {"win32": {"env":{}}}`): "?" + at + ".platform_overrides.win32.env",
		config(`"args": ["${user_config.y}"]`):                                  at + ".args[0]",
		config(`"args": ["${PATH}", "${HOME}"]`):                                "?" + at + ".args[0]",

		config(`"platform_overrides": {"win32": {"command": "${__dirname}/elf"}}`) + on(`"win32"`):     at + ".platform_overrides.win32.command",
		config(`"args": ["${user_config.x}"]`) + setting(`, "required": true, "multiple": true`):       "",
		config(`"args": ["-x=${user_config.x}"]`) + setting(`, "default": ""`):                         "",
		config(`"args": ["${user_config.x}"]`) + setting(`, "default": ""`):                            "?" + at + ".args[0]",
		config(`"env": {"A": "${user_config.x}"}`) + setting(``):                                       "?" + at + ".env.A",
		config(`"env": {"A": "${user_config.x}"}`) + setting(`, "required": true, "multiple": true`):   "?" + at + ".env.A",
		config(`"args": ["${user_config.x}"]`) + setting(`, "multiple": true, "default": ["${HOME}"]`): "?$.user_config.x.default",
		config(``) + setting(`, "required": true, "default": "a"`):                                     "?$.user_config.x.default",
		config(``) + setting(`, "default": [1], "min": 2, "max": 1`):                                   "$.user_config.x.default $.user_config.x.min",
	} {
		problems := validate(patched(t, "{"+patch+"}"))
		var paths []string
		for _, problem := range problems {
			if problem.Warning {
				problem.Path = "?" + problem.Path
			}
			paths = append(paths, problem.Path)
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("{%s}: want problems at %q, got %v", patch, want, problems)
		}
	}
}

func TestParseText(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(minimal)
	for _, text := range []string{"\ufeff" + minimal, utf16, strings.ReplaceAll(minimal, "\n", "\r\n")} {
		if m, problems := manifest.Parse([]byte(text)); problems.Err() != nil || m.Name != "demo" {
			t.Errorf("%.12q: %v", text, problems)
		}
	}
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}": "line 3", "": "not JSON", "[]": "must be an object", "\"caf\xe9\"": "UTF-8",
		strings.Repeat("[", 20000): "not JSON", strings.Repeat(" ", manifest.MaxSize+1): "larger than",
	} {
		if _, problems := manifest.Parse([]byte(text)); problems.Err() == nil || !strings.Contains(problems.Err().Error(), want) {
			t.Errorf("%.12q: want %q, got %v", text, want, problems)
		}
	}
}

func FuzzValidate(f *testing.F) {
	f.Add([]byte(minimal))
	f.Add(patched(f, `{"user_config": {"x": {"type": "file", "title": "", "description": "", "default": ["a"]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		manifest.Identify(data)
		if validate(data).Err() != nil {
			return
		}
		m, _ := manifest.Parse(data)
		again, err := manifest.Marshal(m)
		if err != nil || validate(again).Err() != nil {
			t.Fatalf("a valid manifest was written as an invalid one: %v %s", err, again)
		}
	})
}

func TestLaunch(t *testing.T) {
	m := &manifest.Manifest{
		Server: manifest.Server{Config: manifest.Config{
			Command: "${__dirname}${/}app",
			Args:    []string{"${user_config.dirs}", "--in=${user_config.dirs}", "${user_config.empty}", "--n=${user_config.n}"},
			Env: map[string]string{
				"EMPTY": "${user_config.empty}", "UNSET": "${user_config.unset}", "ON": "${user_config.on}", "AT": "${user_config.at}", "H": "${HOME}",
			},
			Overrides: map[string]manifest.Override{"win32": {Args: []string{}, Env: map[string]string{"W": "1"}}},
		}},
		UserConfig: map[string]manifest.Setting{
			"dirs": {Multiple: true, Required: true}, "empty": {Default: ""}, "unset": {},
			"on": {Default: false}, "n": {Default: 2e6}, "at": {Default: "${HOME}/x"},
		},
	}
	for platform, want := range map[string]manifest.Launch{
		"linux": {
			Command: "B/app",
			Args:    []string{"a b", "${HOME}", "--in=${user_config.dirs}", "${user_config.empty}", "--n=2000000"},
			Env:     map[string]string{"EMPTY": "", "UNSET": "${user_config.unset}", "ON": "false", "AT": "${HOME}/x", "H": "home"},
		},
		"win32": {Command: `B\app`, Env: map[string]string{"W": "1"}},
	} {
		got, err := m.Launch(manifest.Host{Platform: platform, Dir: "B", Home: "home", Settings: map[string][]string{"dirs": {"a b", "${HOME}"}}})
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", platform, err, diff)
		}
	}
	for want, settings := range map[string]map[string][]string{
		"required": nil, "no setting": {"typo": {"a"}}, "one value": {"dirs": {"a"}, "on": {"a", "b"}},
	} {
		if _, err := m.Launch(manifest.Host{Settings: settings}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestRegistryEntry(t *testing.T) {
	m := &manifest.Manifest{Version: "1.0.0", Description: "A demo", UserConfig: map[string]manifest.Setting{
		"dirs": {Type: "directory", Multiple: true, Required: true}, "key": {Type: "string", Sensitive: true},
	}}
	npm, err := manifest.NPMPackage("demo", m, []string{"serve", "${user_config.dirs}"}, map[string]string{"KEY": "${user_config.key}"})
	want := []manifest.RegistryInput{
		{Type: "positional", Value: "serve"},
		{Type: "positional", ValueHint: "dirs", Format: "filepath", IsRequired: true, IsRepeated: true},
		{Name: "KEY", Format: "string", IsSecret: true},
	}
	if diff := cmp.Diff(want, slices.Concat(npm.Arguments, npm.Environment)); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if _, err := manifest.NPMPackage("demo", m, []string{"--key=${user_config.key}"}, nil); err == nil {
		t.Error("a setting inside an argument was listed")
	}
	if _, err := manifest.NewRegistryEntry("io.github.A/demo", m, npm); err != nil {
		t.Error(err)
	}
	if _, err := manifest.NewRegistryEntry("demo", m, npm); err == nil {
		t.Error("a name without a namespace was accepted")
	}
	m.Description = strings.Repeat("x", 101)
	if _, err := manifest.NewRegistryEntry("io.github.A/demo", m, npm); err == nil {
		t.Error("a description of 101 characters was accepted")
	}
}
