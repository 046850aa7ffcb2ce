package agentconfig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

type claudeSettings struct {
	DisableAllHooks *bool `json:"disableAllHooks"`
	ManagedOnly     *bool `json:"allowManagedHooksOnly"`
	// PluginsOnly is true, or a list of what only plugins may bring.
	PluginsOnly any            `json:"strictPluginOnlyCustomization"`
	Env         map[string]any `json:"env"`
}

// claudeLayers is in order of precedence, lowest first.
func (in *inspection) claudeLayers() []layer {
	layers := []layer{{file: in.UserFile(in.agent)}}
	for _, file := range []string{
		filepath.Join(in.Folder, ".claude/settings.json"),
		filepath.Join(in.Folder, ".claude/settings.local.json"), filepath.Join(in.repository()[0], ".claude/settings.local.json"),
	} {
		if !slices.ContainsFunc(layers, func(l layer) bool { return resolved(l.file) == resolved(file) }) {
			layers = append(layers, layer{file: file, inProject: true})
		}
	}
	managed := in.managed("claude-code", "ClaudeCode")
	parts, _ := filepath.Glob(filepath.Join(managed, "managed-settings.d", "[^.]*.json"))
	for _, file := range append([]string{filepath.Join(managed, "managed-settings.json")}, parts...) {
		layers = append(layers, layer{file: file, managed: true})
	}
	return layers
}

func inspectClaude(in *inspection) {
	var disabled, managedOnly, pluginsOnly layer
	modes := map[string]string{}
	for _, name := range claudeModes() {
		if isOn(in.Getenv(name)) {
			modes[name] = "the environment"
		}
	}
	for _, l := range in.claudeLayers() {
		var s claudeSettings
		if !in.read(l, &s) {
			continue
		}
		disabled.follow(l, s.DisableAllHooks)
		if l.managed {
			managedOnly.follow(l, s.ManagedOnly)
			if list, _ := s.PluginsOnly.([]any); s.PluginsOnly == true || slices.Contains(list, any("hooks")) {
				pluginsOnly = l
			}
		}
		for _, name := range claudeModes() {
			if isOn(fmt.Sprint(s.Env[name])) {
				modes[name] = `the "env" of ` + l.file
			}
		}
	}
	const ask = "Ask your administrator to put the hook in the managed settings."
	if disabled.file != "" {
		in.switchOff(func(h Hook) bool { return disabled.managed || !h.managed }, disabled.file+` sets "disableAllHooks".`, "Remove that setting.")
	}
	if managedOnly.file != "" {
		in.switchOff(unmanaged, managedOnly.file+` sets "allowManagedHooksOnly".`, ask)
	}
	if pluginsOnly.file != "" {
		in.switchOff(unmanaged, pluginsOnly.file+` sets "strictPluginOnlyCustomization" for hooks.`, ask)
	}
	for _, name := range claudeModes() {
		if modes[name] != "" {
			in.switchOff(func(h Hook) bool { return name == "CLAUDE_CODE_SIMPLE" || !h.managed }, fmt.Sprintf("%s is set in %s, which turns hooks off.", name, modes[name]), "Unset it.")
		}
	}
}

// claudeModes is the variables of --bare and --safe-mode.
func claudeModes() []string { return []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} }

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// follow keeps the layer whose true has not been overridden by a later false.
func (last *layer) follow(l layer, setting *bool) {
	switch {
	case setting == nil:
	case *setting:
		*last = l
	default:
		*last = layer{}
	}
}

func not(setting *bool) *bool {
	if setting == nil {
		return nil
	}
	return new(!*setting)
}
