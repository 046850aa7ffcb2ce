package agentconfig

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Problem keeps the hook from being in force. Both fields are sentences.
type Problem struct{ Cause, Remedy string }

// A Hook is a place in the settings that starts the hook.
type Hook struct {
	Command
	File, Event string
	// Own means that the file is the one that Install changes, and InProject that
	// it may have come with a repository.
	Own, InProject bool
	// Timeout is 0 where the agent's default applies.
	Timeout time.Duration

	managed bool
	matcher *string
	handler handler
	// group and index are its position under the event.
	group, index int
}

// A Report says what would run the hook, and what stands in its way.
type Report struct {
	Hooks    []Hook
	Problems []Problem
}

// InUse reports whether an agent has a folder of settings in the home folder.
func (m Machine) InUse(a Agent) bool { return exists(filepath.Dir(m.UserFile(a))) }

// Inspect reads an agent's settings as it would. It runs nothing.
func (m Machine) Inspect(a Agent) Report {
	in := &inspection{Machine: m, agent: a}
	a.inspect(in)
	in.checkHooks()
	return in.Report
}

type inspection struct {
	Machine
	Report
	agent Agent
	// found is every hook in the settings, and Report.Hooks those that nothing switches off.
	found []Hook
	// off is why some of those that were found will not run.
	off []Problem
}

// A layer is one file of settings.
type layer struct {
	file               string
	managed, inProject bool
}

type handler struct {
	Type          string   `json:"type"`
	Command       string   `json:"command"`
	Name          string   `json:"name"`
	Timeout       *float64 `json:"timeout"`
	StatusMessage *string  `json:"statusMessage"`
	If            string   `json:"if"`
	Async         bool     `json:"async"`
	AsyncRewake   bool     `json:"asyncRewake"`
}

// read decodes a file into settings and collects its hooks. It reports whether it could.
func (in *inspection) read(l layer, settings any) bool {
	var file struct {
		Hooks map[string]jsontext.Value `json:"hooks"`
	}
	err := in.agent.decode(l.file, settings)
	if err == nil {
		err = in.agent.decode(l.file, &file)
	}
	if err == nil {
		err = in.collect(l, file.Hooks)
	}
	if err != nil {
		in.unreadable(l.file, err)
	}
	return err == nil
}

func (in *inspection) unreadable(file string, err error) {
	in.Problems = append(in.Problems, Problem{fmt.Sprintf("%s cannot be read as %s expects: %v.", file, in.agent.Name, err), "Mend that file."})
}

func (in *inspection) collect(l layer, events map[string]jsontext.Value) error {
	for _, event := range in.agent.events() {
		var groups []struct {
			Matcher *string   `json:"matcher"`
			Hooks   []handler `json:"hooks"`
		}
		if text := events[event]; text != nil {
			if err := json.Unmarshal(text, &groups, jsontext.AllowDuplicateNames(true)); err != nil {
				return fmt.Errorf("under %s: %w", event, err)
			}
		}
		for g, group := range groups {
			for i, h := range group.Hooks {
				command, found := in.commandIn(h.Command)
				if !found || h.Type != "command" {
					continue
				}
				hook := Hook{
					Command: command, File: l.file, Event: event, Own: l.file == in.UserFile(in.agent), InProject: l.inProject,
					managed: l.managed, matcher: group.Matcher, handler: h, group: g, index: i,
				}
				if h.Timeout != nil {
					hook.Timeout = time.Duration(*h.Timeout * float64(in.agent.TimeoutUnit))
				}
				in.found, in.Hooks = append(in.found, hook), append(in.Hooks, hook)
			}
		}
	}
	return nil
}

// switchOff notes that some hooks will not run. That is a problem only if it
// leaves an event with none, since a managed hook may still be there.
func (in *inspection) switchOff(which func(Hook) bool, cause, remedy string) {
	if slices.ContainsFunc(in.found, which) {
		in.off = append(in.off, Problem{cause, remedy})
		in.Hooks = slices.DeleteFunc(in.Hooks, which)
	}
}

func every(Hook) bool       { return true }
func unmanaged(h Hook) bool { return !h.managed }

func (in *inspection) checkHooks() {
	for _, hook := range in.found {
		where, same := fmt.Sprintf("The %s hook in %s", hook.Event, hook.File), hook.is
		if hook.matcher != nil && !slices.Contains([]string{"", "*", ".*"}, *hook.matcher) {
			in.switchOff(same, fmt.Sprintf("%s sees only the tools that match %q.", where, *hook.matcher), `Remove its "matcher".`)
		}
		if hook.handler.If != "" {
			in.switchOff(same, fmt.Sprintf("%s sees only the calls that match %q.", where, hook.handler.If), `Remove its "if".`)
		}
		if hook.handler.Async || hook.handler.AsyncRewake {
			in.switchOff(same, where+" runs in the background, so no call waits for it.", `Remove its "async" or "asyncRewake".`)
		}
	}
	install, lacking := "Run: rungs init -agent "+in.agent.Name, false
	for _, event := range in.agent.events() {
		on := func(h Hook) bool { return h.Event == event }
		lacking = lacking || !slices.ContainsFunc(in.Hooks, on)
		if len(in.found) > 0 && !slices.ContainsFunc(in.found, on) {
			in.Problems = append(in.Problems, Problem{"No settings start the hook on " + event + ".", install})
		}
	}
	if len(in.found) == 0 {
		in.Problems = append(in.Problems, Problem{fmt.Sprintf("The hook is not in %s, or in any other settings that apply here.", in.UserFile(in.agent)), install})
	}
	if lacking {
		in.Problems = append(in.Problems, in.off...)
	}
}

func (h Hook) is(other Hook) bool {
	return h.File == other.File && h.Event == other.Event && h.group == other.group && h.index == other.index
}
