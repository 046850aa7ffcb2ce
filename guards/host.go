package guards

import (
	"errors"
	"fmt"
	"maps"

	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// A Host gives a Run what lies outside the policy: its functions, by name, and
// its counters. A Run calls it from one goroutine, and keeps what it returns.
type Host interface {
	// Check returns nil to pass, a Refusal to refuse, or another error.
	Check(name string, in *severity.Input) error
	// Update returns an argument's value, which must be a JSON value.
	Update(name string, in *severity.Input) (any, error)
	Smart(name string, in *severity.Input) (Opinion, error)
	// Used returns what the charge's counter stands at.
	Used(c *Charge) record.Amount
}

// A Refusal is the error by which a check says no. Its text is the reason.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// An Opinion is a model's answer. No opinion undoes a refusal or a hold.
type Opinion string

// The opinions. Any other counts as a failure.
const (
	OpinionPass   Opinion = "pass"
	OpinionAsk    Opinion = "ask"
	OpinionRefuse Opinion = "refuse"
)

func check(name string) test {
	return func(r *Run, in *severity.Input) *Objection {
		err := r.host.Check(name, in)
		if refusal, ok := errors.AsType[Refusal](err); ok {
			return &Objection{Reason: fmt.Sprintf("The check %s refused.", name), HostReason: string(refusal)}
		}
		if err != nil {
			return failed(name)
		}
		return nil
	}
}

func update(s *step) test {
	return func(r *Run, in *severity.Input) *Objection {
		for _, u := range s.updates {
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

func (r *Run) set(in *severity.Input, arg string, value any) {
	args := make(map[string]any, len(in.Action.Args)+1)
	maps.Copy(args, in.Action.Args)
	args[arg] = value
	in.Action.Args, in.Args = args, r.plan.Shapes.ForConditions(args)
}

func smart(name, class string) test {
	mayBlock := class == ClassInjection || class == ClassRecipientOutOfScope
	return func(r *Run, in *severity.Input) *Objection {
		switch opinion, err := r.host.Smart(name, in); {
		case err == nil && opinion == OpinionPass:
			return nil
		case err == nil && opinion == OpinionAsk:
			return &Objection{Reason: fmt.Sprintf("The model %s asks for a person.", name), mild: true}
		case err == nil && opinion == OpinionRefuse:
			return &Objection{Reason: fmt.Sprintf("The model %s refused.", name), mild: !mayBlock}
		}
		o := failed(name)
		o.firm, o.mild = false, !mayBlock
		return o
	}
}

// failed leaves out the error's text, which may hold anything.
func failed(name string) *Objection {
	return &Objection{Reason: fmt.Sprintf("The host's function %s failed.", name), firm: true, specific: true}
}
