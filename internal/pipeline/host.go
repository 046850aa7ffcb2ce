package pipeline

import (
	"fmt"
	"maps"

	"github.com/rungs/rungs/internal/expr"
)

// A Host gives a Run what lies outside the policy: its functions, by name, and
// its counters. A Run calls it from one goroutine, and keeps what it returns.
type Host interface {
	// Check says whether the function refused, and why. Its error is a failure.
	Check(name string, in *expr.Input) (refused bool, reason string, err error)
	// Update returns an argument's value, which must be a JSON value.
	Update(name string, in *expr.Input) (any, error)
	// Smart returns pass, ask or refuse. Any other word counts as a failure.
	Smart(name string, in *expr.Input) (opinion string, err error)
	// Balance returns how the budget stands that the charge would go to.
	Balance(c *Charge) Balance
}

// Check calls a host function that may refuse.
func Check(name string) Test {
	return func(r *Run, in *expr.Input) *Objection {
		refused, reason, err := r.host.Check(name, in)
		if refused {
			return &Objection{Reason: fmt.Sprintf("The check %s refused.", name), HostReason: reason}
		}
		if err != nil {
			return failed(name)
		}
		return nil
	}
}

// SetArgs has the host set the arguments in s.Updates.
func SetArgs(s *Step) Test {
	return func(r *Run, in *expr.Input) *Objection {
		for _, u := range s.Updates {
			value, err := r.host.Update(u.Func, in)
			if err != nil || value == nil {
				return failed(u.Func)
			}
			if shape, declared := r.plan.Shapes[u.Arg]; declared && !shape.Fits(value) {
				reason := fmt.Sprintf("The host's function %s gave a value for args.%s that is not %s.", u.Func, u.Arg, shape)
				return &Objection{Reason: reason, firm: true, specific: true}
			}
			r.set(r.Monitored, u.Arg, value)
			if !s.monitored() && r.Enforced != r.Monitored {
				r.set(r.Enforced, u.Arg, value)
			}
		}
		return nil
	}
}

func (r *Run) set(in *expr.Input, arg string, value any) {
	args := make(map[string]any, len(in.Action.Args)+1)
	maps.Copy(args, in.Action.Args)
	args[arg] = value
	in.Action.Args, in.Args = args, r.plan.Shapes.ForConditions(args)
}

// Smart asks a model, whose refusal only holds the action unless mayBlock.
func Smart(name string, mayBlock bool) Test {
	return func(r *Run, in *expr.Input) *Objection {
		switch opinion, err := r.host.Smart(name, in); {
		case err == nil && opinion == "pass":
			return nil
		case err == nil && opinion == "ask":
			return &Objection{Reason: fmt.Sprintf("The model %s asks for a person.", name), mild: true}
		case err == nil && opinion == "refuse":
			return &Objection{Reason: fmt.Sprintf("The model %s refused.", name), mild: !mayBlock}
		}
		o := failed(name)
		o.firm, o.mild = false, !mayBlock
		return o
	}
}

// Unavailable refuses in place of a guard that needs a Host, where there is none.
func Unavailable(kind string) Test {
	return func(*Run, *expr.Input) *Objection {
		return &Objection{Reason: fmt.Sprintf("This %s guard needs an engine.", kind), firm: true, specific: true}
	}
}

// failed leaves out the error's text, which may hold anything.
func failed(name string) *Objection {
	return &Objection{Reason: fmt.Sprintf("The host's function %s failed.", name), firm: true, specific: true}
}
