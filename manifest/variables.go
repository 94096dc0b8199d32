package manifest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	configPath    = "$.server.mcp_config"
	overridesPath = configPath + ".platform_overrides"
	settingPrefix = "user_config."
)

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([^{}]+)\}`) })

// SettingKey returns KEY if text is exactly ${user_config.KEY}.
func SettingKey(text string) (key string, ok bool) {
	match := placeholder().FindStringSubmatch(text)
	if match == nil || match[0] != text {
		return "", false
	}
	return strings.CutPrefix(match[1], settingPrefix)
}

func (ps *Problems) checkOverrides(m *Manifest) {
	config := m.Server.Config
	for _, platform := range sortedKeys(config.Overrides) {
		path, override := member(overridesPath, platform), config.Overrides[platform]
		if message := oneOf(platform, allPlatforms()...); message != "" {
			ps.fail(path, "%s; hosts choose by OS alone, never by CPU", message)
			continue
		}
		for _, name := range sortedKeys(config.Env) {
			if _, kept := override.Env[name]; override.Env != nil && !kept {
				ps.warn(path+".env", "replaces the base env whole, so %s is not set on %s", name, platform)
			}
		}
	}
}

func (ps *Problems) checkSettings(m *Manifest) {
	for _, key := range sortedKeys(m.UserConfig) {
		path, setting := member("$.user_config", key), m.UserConfig[key]
		if setting.Min != nil && setting.Max != nil && *setting.Min > *setting.Max {
			ps.fail(path+".min", "is greater than max")
		}
		if setting.Required && setting.Default != nil {
			ps.warn(path+".default", "does not satisfy required: the server will not start until the user saves a value")
		}
		if found := placeholder().FindString(fmt.Sprint(setting.Default)); found != "" {
			ps.warn(path+".default", "the host passes %s in a default unexpanded", found)
		}
	}
}

func (ps *Problems) checkVariables(m *Manifest) {
	check := func(path string, o Override) {
		ps.checkText(m, path+".command", o.Command, false)
		for i, arg := range o.Args {
			_, alone := SettingKey(arg)
			ps.checkText(m, element(path+".args", i), arg, alone)
		}
		for _, name := range sortedKeys(o.Env) {
			ps.checkText(m, member(path+".env", name), o.Env[name], false)
		}
	}
	config := m.Server.Config
	check(configPath, Override{config.Command, config.Args, config.Env})
	for _, platform := range sortedKeys(config.Overrides) {
		check(member(overridesPath, platform), config.Overrides[platform])
	}
}

// checkText predicts, for each variable in text, whether [Manifest.Launch] would
// leave it unexpanded. wholeArgument says that text is an argument made of one setting.
func (ps *Problems) checkText(m *Manifest, path, text string, wholeArgument bool) {
	builtIn := []string{"__dirname", "HOME", "DESKTOP", "DOCUMENTS", "DOWNLOADS", "/", "pathSeparator"}
	for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
		key, isSetting := strings.CutPrefix(match[1], settingPrefix)
		setting, declared := m.UserConfig[key]
		switch {
		case !isSetting:
			if !slices.Contains(builtIn, key) {
				ps.warn(path, "the host does not know %s and passes it unexpanded", match[0])
			}
		case !declared:
			ps.fail(path, "%s is not declared in user_config", match[0])
		case setting.Multiple && !wholeArgument:
			ps.warn(path, "the host passes %s unexpanded: a list expands only as a whole element of args", match[0])
		case !setting.Required && setting.Default == nil:
			ps.warn(path, "the host passes %s unexpanded until the user sets it; give it a default or require it", match[0])
		case !setting.Required && setting.Default == "" && wholeArgument:
			ps.warn(path, "the host passes %s unexpanded while it is empty; use env or --flag=%[1]s", match[0])
		}
	}
}
