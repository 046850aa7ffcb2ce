package laws

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/record"
)

// describe returns a guard's phase and its name.
func (t *attempt) describe(g guard) (phase int, name string) {
	switch {
	case g.Permission != nil:
		phase, name = 1, "permission"
	case g.Form != nil:
		phase, name = 3, "form"
	case g.Require != nil || t.zone.Reusable[g.Policy].Require != nil:
		phase, name = 3, "require"
	case g.Policy != "":
		phase = 4
	case g.Check != "":
		phase, name = 5, g.Check
	case g.Update != nil:
		phase, name = 6, g.Update[keys(g.Update)[0]]
	default:
		phase, name = 7, "approval"
	}
	return phase, cmp.Or(g.Name, g.Policy, name)
}

func (t *attempt) sideOf(g guard) *side { return t.sideIn(g.Mode) }

func (t *attempt) sideIn(mode string) *side {
	if t.zone.mode(mode) == "monitor" {
		return &t.monitored
	}
	return &t.enforced
}

func (t *attempt) updatedBy(g guard) []*side { return []*side{t.sideOf(g), &t.monitored} }

// waits reports whether a guard reads what an update may still change.
func (t *attempt) waits(g guard) bool {
	shared := t.zone.Reusable[g.Policy]
	reads := func(path string) bool {
		return g.When.reads(path) || g.Require.reads(path) || shared.Require.reads(path) ||
			shared.Budget != nil && shared.Budget.Amount == path
	}
	return g.Update == nil && (slices.ContainsFunc(t.sideOf(g).pending, reads) || t.readsUnsettledFact(reads))
}

func (t *attempt) runGuards(phase int) bool {
	return t.run(filter(t.guards, func(g guard) bool { return !t.waits(g) }), phase, phase)
}

// run takes the guards that belong to one phase, during that or a later one.
func (t *attempt) run(guards []guard, phase, during int) bool {
	for _, g := range guards {
		own, name := t.describe(g)
		callsHost := g.Check != "" || g.Update != nil || t.zone.Reusable[g.Policy].Smart != ""
		if own != phase || callsHost && t.call == "preview" {
			continue
		}
		effect, monitored := cmp.Or(g.Effect, "block"), t.sideOf(g) == &t.monitored
		use := text(g.Policy, t.zone.mode(g.Mode), effect)
		if g.Policy != "" && slices.Contains(t.applied, use) {
			continue
		}
		if t.declared.Kind == "" && (g.When.reads("kind") || g.Require.reads("kind")) && (!monitored || t.zone.Mode == "monitor") {
			t.guessKind()
		}
		v := t.view()
		v.action, v.effect, v.monitoring = t.sideOf(g).action, record.Effect{Kind: cmp.Or(t.declared.Kind, t.guess)}, monitored
		passes := v.eval(g.When)
		if passes.isFalse() {
			continue
		}
		if passes.holds {
			t.applied = append(t.applied, use)
			var mild bool
			passes, mild = t.test(g, v)
			if mild && effect == "block" {
				effect = "ask"
			}
		}
		switch {
		case passes.holds, effect == "warn" && monitored:
		case effect == "warn":
			t.flag("warning")
		case effect == "block" || passes.cause != decided:
			if passes.cause == erred {
				passes.needs = nil
			}
			if !t.object(g.Mode, during, name, passes.needs...) {
				t.misshapen = passes.misshapen
				return false
			}
		case monitored:
			t.would(record.Would{Verdict: record.ApprovalRequired, Rule: name})
		default:
			by := cmp.Or(g.Approval, &approval{})
			g.Reason = ""
			t.holds = append(t.holds, ground{
				name: name, version: text(g, t.zone.Reusable[g.Policy]), at: float64(during),
				role: by.Role, confirm: by.By != "", lasts: time.Duration(by.For),
			})
		}
	}
	return true
}

// test says whether a guard passes, and if not whether it only calls for a person.
func (t *attempt) test(g guard, v view) (passes truth, mild bool) {
	shared, failed := t.zone.Reusable[g.Policy], truth{cause: erred}
	switch {
	case g.Permission != nil:
		p, profiles := v.action.Principal, g.Permission.Profiles
		return truth{holds: overlap(p.Roles, profiles) && (p.OnBehalfOf == nil || overlap(p.OnBehalfOf.Roles, profiles))}, false
	case g.Form != nil:
		return t.form(g, v.action), false
	case g.Require != nil || shared.Require != nil:
		return v.eval(cmp.Or(g.Require, shared.Require)), false
	case shared.Budget != nil:
		return t.spend(g, *shared.Budget, v), false
	case shared.Smart != "":
		opinion := t.callHost(shared.Smart, t.host.Smart)
		mayBlock := shared.Class == "injection" || shared.Class == "recipient_out_of_scope"
		return truth{holds: opinion == "pass"}, opinion == "ask" || !mayBlock
	case g.Check != "":
		answer := t.callHost(g.Check, t.host.Check)
		if answer == "fail" || answer == "panic" {
			return failed, false
		}
		return truth{holds: answer == "pass"}, false
	case g.Update != nil:
		for arg, function := range g.Update {
			value, ok := t.callHost(function, t.host.Update).value()
			if s, declared := t.declared.Args[arg]; !ok || declared && !s.fits(value) {
				return failed, false
			}
			for _, s := range t.updatedBy(g) {
				s.action.Args[arg] = value
			}
		}
		return yes, false
	case g.Approval.By != "" && v.action.Principal.OnBehalfOf == nil:
		return lacks("principal.on_behalf_of"), false
	}
	return no, true
}

// callHost calls a function at most once a decision.
func (t *attempt) callHost(name string, functions map[string]standIn) standIn {
	if !slices.Contains(t.out.Calls, name) {
		t.out.Calls = append(t.out.Calls, name)
	}
	return functions[name]
}

func (t *attempt) form(g guard, a record.Action) truth {
	passes, identifiers := yes, map[string]any{}
	for name, field := range g.Form {
		switch value := a.Args[name]; {
		case value == nil && field.Required:
			passes.holds, passes.needs = false, append(passes.needs, "args."+name)
		case !field.fits(value):
			passes.holds, passes.misshapen = false, true
		case value != nil && a.SetBy[name] != record.ByPerson:
			passes.holds = false
		case value != nil && field.Identifies:
			identifiers[name] = value
		}
	}
	if passes.holds && t.sideOf(g) == &t.enforced {
		maps.Copy(t.identifiers, identifiers)
	}
	return passes
}
