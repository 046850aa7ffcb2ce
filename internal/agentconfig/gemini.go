package agentconfig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type geminiSettings struct {
	Hooks       jsontext.Value `json:"hooks"`
	HooksConfig struct {
		Enabled  *bool    `json:"enabled"`
		Disabled []string `json:"disabled"`
	} `json:"hooksConfig"`
	Security struct {
		FolderTrust struct {
			Enabled *bool `json:"enabled"`
		} `json:"folderTrust"`
	} `json:"security"`
}

// geminiLayers is in order of precedence, lowest first.
func (in *inspection) geminiLayers() []layer {
	system := cmp.Or(in.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(in.managed("gemini-cli", "GeminiCli"), "settings.json"))
	defaults := cmp.Or(in.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(system), "system-defaults.json"))
	user, project := in.UserFile(in.agent), filepath.Join(in.Folder, ".gemini/settings.json")
	layers := []layer{{file: defaults, managed: true}, {file: user}}
	if resolved(project) != resolved(user) {
		layers = append(layers, layer{file: project, inProject: true})
	}
	return append(layers, layer{file: system, managed: true})
}

func inspectGemini(in *inspection) {
	var disabled, trustsAll layer
	listed := map[string]string{}
	for _, l := range in.geminiLayers() {
		var s geminiSettings
		if !in.read(l, &s) {
			continue
		}
		if open := in.notRootsAlone(l.file); l.managed && open != "" {
			in.switchOff(func(h Hook) bool { return h.File == l.file },
				fmt.Sprintf("Gemini CLI skips %s, since not only root can change %s.", l.file, open), "Give that to root, and run chmod go-w on it.")
			continue
		}
		if s.Hooks.Kind() == 'n' {
			in.switchOff(every, l.file+` sets "hooks" to null, which wipes the hooks before it.`, "Remove that setting.")
		}
		disabled.follow(l, not(s.HooksConfig.Enabled))
		if !l.inProject {
			trustsAll.follow(l, not(s.Security.FolderTrust.Enabled))
		}
		for _, name := range s.HooksConfig.Disabled {
			listed[name] = l.file
		}
	}
	if disabled.file != "" {
		in.switchOff(every, disabled.file+` sets "hooksConfig.enabled" to false.`, "Remove that setting.")
	}
	for _, h := range in.found {
		if file := listed[cmp.Or(h.handler.Name, h.Text)]; file != "" {
			in.switchOff(h.is, fmt.Sprintf(`%s lists the %s hook under "hooksConfig.disabled".`, file, h.Event), "Remove it from that list.")
		}
	}
	const skips = "Gemini CLI does not trust %s, and runs no hook in a folder that it does not trust."
	switch stated := in.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case stated == "false", in.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		in.switchOff(every, fmt.Sprintf(skips, "any folder under this environment"), "Unset GEMINI_CLI_TRUST_WORKSPACE and GEMINI_RESTRICTED_MODE.")
	case stated != "true" && trustsAll.file == "" && !in.geminiTrusts():
		in.switchOff(every, fmt.Sprintf(skips, in.Folder), "If you trust it, start Gemini CLI there and enter /permissions trust.")
	}
}

// geminiTrusts follows the longest of the saved paths that hold the folder.
func (in *inspection) geminiTrusts() (trusted bool) {
	file := cmp.Or(in.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(filepath.Dir(in.UserFile(in.agent)), "trustedFolders.json"))
	var levels map[string]string
	if err := in.agent.decode(file, &levels); err != nil {
		in.unreadable(file, err)
	}
	longest := 0
	for path, level := range levels {
		folder := filepath.Clean(path)
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if within(in.Folder, resolved(folder)) && len(path) > longest {
			longest, trusted = len(path), slices.Contains([]string{"TRUST_FOLDER", "TRUST_PARENT"}, level)
		}
	}
	return trusted
}

func within(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}

// notRootsAlone returns the file, or a folder above it, that another user could change.
func (m Machine) notRootsAlone(file string) string {
	for path := resolved(file); exists(file) && path != m.Root && path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && (info.Mode()&0o022 != 0 || !sameOwner(info, m.Root)) {
			return path
		}
	}
	return ""
}
