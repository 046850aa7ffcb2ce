package guards

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// A test returns a guard's objection, or nil.
type test = func(r *Run, in *severity.Input) *Objection

func permission(profiles []string) test {
	among := map[string]bool{}
	for _, role := range profiles {
		among[role] = true
	}
	permitted := func(role string) bool { return among[role] }
	return func(_ *Run, in *severity.Input) *Objection {
		who := "The principal"
		for p := &in.Action.Principal; p != nil; p, who = p.OnBehalfOf, "Whoever it acts for" {
			if !slices.ContainsFunc(p.Roles, permitted) {
				return &Objection{Reason: fmt.Sprintf("%s needs one of these roles: %s.", who, list(profiles))}
			}
		}
		return nil
	}
}

func form(s *step) test {
	return func(r *Run, in *severity.Input) *Objection {
		if o := absent(s.form, in.Action, isBlank); o != nil {
			return o
		}
		for _, f := range s.form {
			if v := in.Action.Args[f.name]; v != nil && !f.shape.Fits(v) {
				return &Objection{Reason: fmt.Sprintf("args.%s must be %s.", f.name, f.shape), Misshapen: true, specific: true}
			}
		}
		if o := wronglySet(s.form, in.Action, record.ByPerson); o != nil {
			return o
		}
		for _, f := range s.form {
			if v := in.Action.Args[f.name]; v != nil && f.Identifies && !s.monitored() {
				if r.Identifiers == nil {
					r.Identifiers = map[string]any{}
				}
				r.Identifiers[f.name] = v
			}
		}
		return nil
	}
}

func require(condition *expr.Expr, source string) test {
	reason := "This is required: " + strings.Join(strings.Fields(source), " ")
	return func(_ *Run, in *severity.Input) *Objection {
		switch result := condition.Test(in); {
		case result.Doubt != nil:
			return undecided(result.Doubt)
		case !result.True:
			return &Objection{Reason: reason}
		}
		return nil
	}
}

func approval(role string) test {
	reason := "A person must approve this."
	if role != "" {
		reason = fmt.Sprintf("A person with the role %s must approve this.", role)
	}
	return func(*Run, *severity.Input) *Objection {
		return &Objection{Reason: reason, Role: role, mild: true}
	}
}

func undecided(doubt *severity.Doubt) *Objection {
	o := &Objection{Reason: "It cannot be judged: " + doubt.String() + ".", firm: true, specific: true, undecided: true}
	if doubt.Cause() == expr.Missing {
		o.Missing = doubt.Missing
	}
	return o
}
