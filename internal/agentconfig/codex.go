package agentconfig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

type codexSettings struct {
	Features struct {
		Hooks   *bool `json:"hooks"`
		OldName *bool `json:"codex_hooks"`
	} `json:"features"`
	ManagedOnly bool `json:"allow_managed_hooks_only"`
	Hooks       struct {
		State map[string]codexState `json:"state"`
	} `json:"hooks"`
	Projects map[string]struct {
		TrustLevel string `json:"trust_level"`
	} `json:"projects"`
}

// A codexState is what /hooks has saved about one hook.
type codexState struct {
	Enabled     *bool  `json:"enabled"`
	TrustedHash string `json:"trusted_hash"`
}

func inspectCodex(in *inspection) {
	var disabled layer
	read := func(l layer) (s codexSettings) {
		in.read(l, &s)
		disabled.follow(l, not(cmp.Or(s.Features.Hooks, s.Features.OldName)))
		return s
	}
	readFolder := func(folder string, l layer) codexSettings {
		l.file = filepath.Join(folder, "hooks.json")
		in.readCodexHooks(l)
		l.file = filepath.Join(folder, "config.toml")
		return read(l)
	}
	system, home := filepath.Join(in.Root, "etc/codex"), filepath.Dir(in.UserFile(in.agent))
	readFolder(system, layer{managed: true})
	user := readFolder(home, layer{})
	folders := in.repository()
	for _, folder := range folders {
		own := filepath.Join(folder, ".codex")
		trust := cmp.Or(user.Projects[folder].TrustLevel, user.Projects[folders[0]].TrustLevel)
		if resolved(own) == resolved(home) {
			continue
		}
		// Codex trusts a project as soon as the person agrees to work in it.
		if trust != "untrusted" {
			readFolder(own, layer{inProject: true})
		}
	}
	read(layer{file: filepath.Join(system, "managed_config.toml"), managed: true})
	requirements := filepath.Join(system, "requirements.toml")
	if read(layer{file: requirements, managed: true}).ManagedOnly {
		in.switchOff(unmanaged, requirements+" sets allow_managed_hooks_only.", "Ask your administrator to put the hook in "+system+".")
	}
	if disabled.file != "" {
		in.switchOff(every, disabled.file+" turns hooks off under [features].", "Remove hooks = false, or codex_hooks = false, from it.")
	}
	for _, hook := range slices.DeleteFunc(slices.Clone(in.found), func(h Hook) bool { return h.managed }) {
		in.checkCodexTrust(hook, user.Hooks.State)
	}
}

// readCodexHooks is as strict as Codex, which skips a file with a key that it does not know.
func (in *inspection) readCodexHooks(l layer) {
	var keys map[string]jsontext.Value
	if !in.read(l, &keys) {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if key != "hooks" && key != "description" {
			in.switchOff(func(h Hook) bool { return h.File == l.file }, fmt.Sprintf("Codex skips %s, since it has the key %q.", l.file, key), "Remove that key.")
		}
	}
}

func (in *inspection) checkCodexTrust(h Hook, states map[string]codexState) {
	event := map[string]string{"PreToolUse": "pre_tool_use", "PostToolUse": "post_tool_use"}[h.Event]
	state := states[fmt.Sprintf("%s:%s:%d:%d", h.File, event, h.group, h.index)]
	which := fmt.Sprintf("the %s hook in %s", h.Event, h.File)
	switch {
	case state.Enabled != nil && !*state.Enabled:
		in.switchOff(h.is, "Codex has been told to skip "+which+".", "Start Codex, enter /hooks, and enable it.")
	case state.TrustedHash == "":
		in.switchOff(h.is, "Codex does not yet trust "+which+".", "Start Codex, enter /hooks, and trust it.")
	case state.TrustedHash != codexHash(event, h):
		in.switchOff(h.is, "Codex no longer trusts "+which+", which has changed or moved.", "Start Codex, enter /hooks, and trust it again.")
	}
}

// codexHash is the digest by which Codex knows a hook: that of its settings,
// with the defaults filled in, as JSON with sorted keys.
func codexHash(event string, h Hook) string {
	handler := map[string]any{"type": "command", "command": h.Text, "timeout": 600, "async": h.handler.Async}
	if h.handler.Timeout != nil {
		handler["timeout"] = max(*h.handler.Timeout, 1)
	}
	if h.handler.StatusMessage != nil {
		handler["statusMessage"] = *h.handler.StatusMessage
	}
	identity := map[string]any{"event_name": event, "hooks": []any{handler}}
	if h.matcher != nil {
		identity["matcher"] = *h.matcher
	}
	text, _ := json.Marshal(identity, json.Deterministic(true)) // it was read from JSON
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}
