package pipeline

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
)

// Object raises an objection of the engine's own in the first phase, such as
// that of the shape check. It returns the refusal, or nil in a monitored zone.
func (r *Run) Object(kind string, o Objection) *Objection {
	return r.judgeBuiltIn(kind, "", PhasePermission, &o)
}

// builtIn runs the guards that no policy writes.
func (r *Run) builtIn(phase Phase) *Objection {
	switch {
	case phase == PhasePlaybook && r.Enforced.Action.Playbook != "":
		var o *Objection
		if r.plan.closed != "" {
			o = &Objection{Reason: r.plan.closed}
		}
		return r.judgeBuiltIn("step_open", "step_open", phase, o)
	case phase == PhaseArguments && len(r.plan.args) > 0:
		if o := absent(r.plan.args, r.Enforced.Action, isNull); o != nil {
			return r.judgeBuiltIn("required", "", phase, o)
		}
		if o := wronglySet(r.plan.args, r.Enforced.Action, ""); o != nil {
			return r.judgeBuiltIn("set_by", "set_by", phase, o)
		}
	}
	return nil
}

func (r *Run) judgeBuiltIn(kind, name string, phase Phase, o *Objection) *Objection {
	s := Step{Kind: kind, Name: name}
	if r.plan.monitored {
		s.Mode = rules.Monitor
	}
	return r.judge(&s, phase, o)
}

// absent objects to all the required fields that are missing, together.
func absent(fields []Field, a *record.Action, isMissing func(any) bool) *Objection {
	var missing []string
	for _, f := range fields {
		if f.Required && isMissing(a.Args[f.Name]) {
			missing = append(missing, "args."+f.Name)
		}
	}
	if missing == nil {
		return nil
	}
	return &Objection{Reason: "Missing: " + list(missing) + ".", Missing: missing, specific: true}
}

func isNull(value any) bool { return value == nil }

// isBlank is for a form, where an empty field is one that the person left out.
func isBlank(value any) bool {
	text, isText := value.(string)
	return value == nil || isText && strings.TrimSpace(text) == ""
}

// wronglySet objects to the first field that was supplied by another than it
// declares, or than source if that is given.
func wronglySet(fields []Field, a *record.Action, source record.Source) *Objection {
	for _, f := range fields {
		want := cmp.Or(source, f.SetBy, record.ByAgent)
		if want != record.ByAgent && a.Args[f.Name] != nil && a.SetBy[f.Name] != want {
			return &Objection{Reason: fmt.Sprintf("args.%s must come from the %s.", f.Name, want), specific: true}
		}
	}
	return nil
}
