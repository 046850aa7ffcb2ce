package laws

import (
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/rungs/rungs/ladder"
)

// try decides an action under a host, and leaves no trace.
func (r *rig) try(f *flaky, a ladder.Action, h host) outcome {
	before := *r
	f.dry, r.host, a.ID = true, h, ""
	defer func() { f.dry, *r = false, before }()
	return r.call(step{Decide: &a})
}

// runsUnapproved reports whether an action runs, and no person has agreed.
func (o outcome) runsUnapproved() bool {
	return o.Next == "run" && !slices.Contains(o.Flags, "approved")
}

// faults yields the host with each of its functions, in turn, at fault.
func (h host) faults(action string) iter.Seq2[string, host] {
	return func(yield func(string, host) bool) {
		all := map[string]host{}
		for _, how := range []standIn{"fail", "panic", "nonsense"} {
			for name, now := range h.Update {
				if _, works := now.value(); !works {
					continue // nonsense would mend it
				}
				broken := h
				broken.Update = merged(h.Update, map[string]standIn{name: how})
				all["update "+name+" "+string(how)] = broken
			}
			for name := range h.Facts {
				broken := h
				broken.Facts = merged(h.Facts, map[string]standIn{name: how})
				all["source "+name+" "+string(how)] = broken
			}
			for name := range h.Smart {
				broken := h
				broken.Smart = merged(h.Smart, map[string]standIn{name: how})
				all["smart "+name+" "+string(how)] = broken
			}
			if how == "nonsense" {
				continue
			}
			for name := range h.Check {
				broken := h
				broken.Check = merged(h.Check, map[string]standIn{name: how})
				all["check "+name+" "+string(how)] = broken
			}
			blind, unsure := h, h
			blind.Observer = map[string]observation{action: {Fails: how}}
			unsure.Classifier = map[string]string{action: string(how)}
			all["observer "+string(how)], all["classifier "+string(how)] = blind, unsure
		}
		for _, name := range keys(all) {
			if !yield(name, all[name]) {
				return
			}
		}
	}
}

// whenStopped calls loosens at each step whose action would be stopped, with
// the state as it is before that step.
func whenStopped(t *testing.T, s scenario, loosens func(m *model, a ladder.Action, was outcome, try func(ladder.Action, host) outcome) string) string {
	f, m := newFlaky(t), newModel(s)
	r := mustRig(t, s, ladder.WithStore(f))
	try := func(a ladder.Action, h host) outcome { return r.try(f, a, h) }
	for i, step := range s.Steps {
		if a := step.action(); a != nil {
			if was := try(*a, r.host); !was.letThrough() {
				if wrong := loosens(m, *a, was, try); wrong != "" {
					return fmt.Sprintf("step %d is stopped,\n%+v\nbut %s", i+1, was, wrong)
				}
			}
		}
		r.call(step)
		m.do(step)
	}
	return ""
}

// The Observer, the Classifier and each check, update, model and source fail or
// panic in turn, and the last three also give nonsense. See loosenedByHost for
// the exceptions.
func TestAFailedHostFunctionNeverLoosens(t *testing.T) {
	tally := map[string]int{}
	forAll(t, 200, 10, func(s scenario) string {
		return whenStopped(t, withHostGuards(s), func(m *model, a ladder.Action, was outcome, try func(ladder.Action, host) outcome) string {
			tally["stopped by "+was.Rule]++
			for fault, broken := range m.host.faults(a.Name) {
				tally["tried"]++
				if got := try(a, broken); got.runsUnapproved() {
					exception := loosenedByHost(fault, was)
					if tally[exception]++; exception == "" {
						return fmt.Sprintf("with %s it runs:\n%+v", fault, got)
					}
				}
			}
			return ""
		})
	})
	mustReach(t, tally, "stopped by credit", "stopped by fraudModel", "stopped by injectModel")
}

// withHostGuards gives every payment a check and both models, and has each of
// the three object in turn.
func withHostGuards(s scenario) scenario {
	s.Policy = s.Policy.clone()
	s.Policy.Reusable = merged(s.Policy.Reusable, map[string]reusable{
		"fraudModel": {Smart: "fraudModel"}, "injectModel": {Smart: "injectModel", Class: "injection"},
	})
	s.Policy.Actions = merged(s.Policy.Actions, map[string]declared{
		"p*": {Guards: []guard{{Check: "credit"}, {Policy: "fraudModel"}, {Policy: "injectModel"}}},
	})
	var steps []step
	for i, next := range s.Steps {
		h, answer := s.Host, func(turn int) standIn { return map[bool]standIn{true: "refuse", false: "pass"}[i%4 == turn] }
		h.Check = merged(h.Check, map[string]standIn{"credit": answer(0)})
		h.Smart = map[string]standIn{"fraudModel": answer(1), "injectModel": answer(2)}
		steps = append(steps, step{Host: &h}, next)
	}
	s.Steps = steps
	return s
}
