package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// A Test returns a guard's objection, or nil.
type Test = func(r *Run, in *expr.Input) *Objection

// Permission requires one of the roles, of the principal and of all that it acts for.
func Permission(profiles []string) Test {
	among := map[string]bool{}
	for _, role := range profiles {
		among[role] = true
	}
	permitted := func(role string) bool { return among[role] }
	return func(_ *Run, in *expr.Input) *Objection {
		who := "The principal"
		for p := &in.Action.Principal; p != nil; p, who = p.OnBehalfOf, "Whoever it acts for" {
			if !slices.ContainsFunc(p.Roles, permitted) {
				return &Objection{Reason: fmt.Sprintf("%s needs one of these roles: %s.", who, list(profiles))}
			}
		}
		return nil
	}
}

// Form requires that the fields in s.Form come from the person.
func Form(s *Step) Test {
	return func(r *Run, in *expr.Input) *Objection {
		if o := absent(s.Form, in.Action, isBlank); o != nil {
			return o
		}
		for _, f := range s.Form {
			if v := in.Action.Args[f.Name]; v != nil && !f.Fits(v) {
				return &Objection{Reason: fmt.Sprintf("args.%s must be %s.", f.Name, f.Shape), Misshapen: true, specific: true}
			}
		}
		if o := wronglySet(s.Form, in.Action, record.ByPerson); o != nil {
			return o
		}
		for _, f := range s.Form {
			if v := in.Action.Args[f.Name]; v != nil && f.Identifies && !s.monitored() {
				if r.Identifiers == nil {
					r.Identifiers = map[string]any{}
				}
				r.Identifiers[f.Name] = v
			}
		}
		return nil
	}
}

// Require requires a condition, which the policy wrote as source.
func Require(condition *expr.Expr, source string) Test {
	reason := "This is required: " + strings.Join(strings.Fields(source), " ")
	return func(_ *Run, in *expr.Input) *Objection {
		switch result := condition.Test(in); {
		case result.Doubt != nil:
			return undecided(result.Doubt)
		case !result.True:
			return &Objection{Reason: reason}
		}
		return nil
	}
}

// Approval holds the action for a person, who has the role if there is one. The
// approval lasts so long, or for the engine's default if that is zero.
func Approval(role string, lasts time.Duration) Test {
	reason := "A person must approve this."
	if role != "" {
		reason = fmt.Sprintf("A person with the role %s must approve this.", role)
	}
	return func(*Run, *expr.Input) *Objection {
		return &Objection{Reason: reason, Role: role, For: lasts, mild: true}
	}
}

// Confirmation is an Approval that only the person acted for can give.
func Confirmation(lasts time.Duration) Test {
	return func(_ *Run, in *expr.Input) *Objection {
		if in.Action.Principal.OnBehalfOf == nil {
			return undecided(&expr.Doubt{Missing: []string{"principal.on_behalf_of"}})
		}
		return &Objection{Reason: "The person whom it acts for must confirm this.", Confirm: true, For: lasts, mild: true}
	}
}

func undecided(doubt *expr.Doubt) *Objection {
	o := &Objection{Reason: "It could not be checked: " + doubt.String() + ".", firm: true, specific: true, undecided: true}
	if doubt.Cause() == expr.Missing {
		o.Missing = doubt.Missing
	}
	return o
}
