package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// An Objection is what a guard has against an action.
type Objection struct {
	// Name is the guard's, and is empty for the shape check and for required
	// arguments. Version is a hash of the guard's content, and Meaning of the
	// content less its reason.
	Name, Version, Meaning string
	Phase                  Phase
	// Reason is the policy's or the pipeline's wording. HostReason is a host
	// function's, and may quote the action.
	Reason, HostReason string
	// Role is who must approve a hold.
	Role string
	// Confirm means that the person acted for must approve. For is how long an
	// approval lasts, if the guard says.
	Confirm bool
	For     time.Duration
	// Missing lists the paths of the values that it lacks.
	Missing []string
	// Misshapen means that a value is not of its declared type.
	Misshapen bool

	// firm refuses even where the effect is ask; mild holds even where it is
	// block. A specific reason is shown after the policy's, not replaced by it.
	firm, mild, specific bool
	undecided            bool
}

// A Run takes one action through its Plan. Call Begin, and then Phase for each
// phase in turn until one refuses.
type Run struct {
	// Enforced is what enforced guards read. Its Action's Args are the final
	// ones once the update phase has run.
	Enforced *expr.Input
	// Monitored differs from Enforced only where a monitored guard updates.
	Monitored *expr.Input
	// Pending and MonitoredPending list the arguments still to be updated.
	Pending, MonitoredPending []string

	// Steps is the guards' part of the record.
	Steps []record.GuardStep
	// Read lists the values that the evaluated expressions read.
	Read            []*expr.Path
	Holds, Warnings []*Objection
	// Would is the strongest objection of a monitored guard.
	Would *record.Would
	// Charges and Identifiers take effect if the action is let through.
	Charges     []Charge
	Identifiers map[string]any

	// Watcher may be set after Begin.
	Watcher Watcher

	plan    *Plan
	host    Host
	preview bool
	// unguarded spares an action with no guards the walk through each phase.
	unguarded bool
	applied   []*Step
	waiting   []*Step
}

// A Watcher knows more of the input than a Run does.
type Watcher interface {
	// Before is called before a guard is evaluated.
	Before(s *Step)
	// Unsettled reports whether the updates may change what these paths give,
	// other than by setting an argument.
	Unsettled(paths []*expr.Path) bool
}

// Begin drops the arguments that the plan updates from in, which the Run then
// owns. A preview calls no host function, and so skips what waits for one.
func (r *Run) Begin(plan *Plan, in *expr.Input, host Host, preview bool) {
	*r = Run{
		Enforced: in, Monitored: in, Pending: plan.Updated, MonitoredPending: plan.wouldUpdate,
		Steps: r.Steps[:0], Read: r.Read[:0], plan: plan, host: host, preview: preview,
	}
	r.unguarded = len(plan.steps)+len(plan.args) == 0 && in.Action.Playbook == ""
	in.Params = plan.Params
	r.drop(in, plan.Updated)
	if len(plan.wouldUpdate) > len(plan.Updated) {
		shadow, action := *in, *in.Action
		shadow.Action = &action
		r.Monitored = &shadow
		r.drop(r.Monitored, plan.wouldUpdate)
	}
}

func (r *Run) drop(in *expr.Input, args []string) {
	if len(args) > 0 {
		in.Action.Args = maps.Clone(in.Action.Args)
		maps.DeleteFunc(in.Action.Args, func(name string, _ any) bool { return slices.Contains(args, name) })
	}
	in.Args = r.plan.Shapes.ForConditions(in.Action.Args)
}

// Phase runs the guards of one phase, and returns the first refusal or nil.
func (r *Run) Phase(phase Phase) *Objection {
	if r.unguarded {
		return nil
	}
	return r.phase(phase)
}

func (r *Run) phase(phase Phase) *Objection {
	if refusal := r.builtIn(phase); refusal != nil {
		return refusal
	}
	for _, s := range r.plan.steps {
		if s.Phase != phase || s.Hosted && r.preview {
			continue
		}
		if r.waits(s) {
			r.waiting = append(r.waiting, s)
		} else if refusal := r.run(s, phase); refusal != nil {
			return refusal
		}
	}
	if phase == PhaseUpdate && !r.preview {
		r.Pending, r.MonitoredPending = nil, nil
	}
	return nil
}

// Resume runs the guards of an earlier phase that waited for the update phase.
func (r *Run) Resume(phase Phase) *Objection {
	for _, s := range r.waiting {
		if s.Phase != phase || r.waits(s) {
			continue
		}
		if refusal := r.run(s, PhaseUpdate); refusal != nil {
			return refusal
		}
	}
	return nil
}

// waits reports whether the guard cannot be judged until the updates have run.
func (r *Run) waits(s *Step) bool {
	pending := r.Pending
	if s.monitored() {
		pending = r.MonitoredPending
	}
	if len(pending) == 0 || s.Phase == PhaseUpdate {
		return false
	}
	return slices.ContainsFunc(s.Reads, func(x *expr.Expr) bool {
		return slices.ContainsFunc(pending, func(arg string) bool { return x.Reads("args", arg) }) ||
			x.Reads("effects", "") || r.Watcher != nil && len(r.Pending) > 0 && r.Watcher.Unsettled(x.Paths())
	})
}

func (r *Run) run(s *Step, phase Phase) *Objection {
	in := r.Enforced
	if s.monitored() {
		in = r.Monitored
	}
	if s.Reusable != "" && slices.ContainsFunc(r.applied, s.repeats) {
		return nil
	}
	if r.Watcher != nil {
		r.Watcher.Before(s)
	}
	if s.When != nil {
		r.Read = append(r.Read, s.When.ValuePaths()...)
		if applies := s.When.Test(in); applies.False() {
			r.note(s, phase, record.GuardSkipped, Objection{})
			return nil
		} else if applies.Doubt != nil {
			return r.judge(s, phase, undecided(applies.Doubt))
		}
	}
	if s.Reusable != "" {
		r.applied = append(r.applied, s)
	}
	for _, x := range s.Reads {
		r.Read = append(r.Read, x.ValuePaths()...)
	}
	return r.judge(s, phase, s.Test(r, in))
}

func (s *Step) repeats(other *Step) bool {
	return s.Reusable == other.Reusable && s.Mode == other.Mode && s.Effect == other.Effect
}

// judge applies the guard's effect and mode to its objection, which may be nil.
func (r *Run) judge(s *Step, phase Phase, o *Objection) (refusal *Objection) {
	if o == nil {
		r.note(s, phase, record.GuardPassed, Objection{})
		return nil
	}
	o.Name, o.Version, o.Meaning, o.Phase = s.Name, s.Version, s.Meaning, phase
	switch {
	case o.undecided: // the policy's reason would accuse
	case s.Reason != "" && o.specific:
		o.Reason = s.Reason + " " + o.Reason
	default:
		o.Reason = cmp.Or(s.Reason, o.Reason)
	}

	result, verdict := record.GuardRefused, record.Blocked
	if s.Effect == Warn {
		result, verdict = record.GuardWarned, record.Allowed
	} else if o.mild || s.Effect == Ask && !o.firm {
		result, verdict = record.GuardHeld, record.ApprovalRequired
	}
	r.note(s, phase, result, *o)

	switch {
	case s.monitored():
		r.Would = r.Would.Or(record.Would{Verdict: verdict, Rule: s.Name})
	case result == record.GuardWarned:
		r.Warnings = append(r.Warnings, o)
	case result == record.GuardHeld:
		r.Holds = append(r.Holds, o)
	default:
		return o
	}
	return nil
}

func (r *Run) note(s *Step, phase Phase, result record.GuardResult, o Objection) {
	r.Steps = append(r.Steps, record.GuardStep{
		Name: cmp.Or(s.Name, s.Kind), Kind: s.Kind, Place: s.Place, Phase: phase,
		Result: result, Undecided: o.undecided, Reason: o.Reason, Monitored: s.monitored(),
	})
}
