package laws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/record"
)

// A history draws steps. Most of the ladder is reached only by retries, so it
// keeps to a few actions, and watches the model to see which are worth retrying.
type history struct {
	dice
	scenario
	model   *model
	few     []record.Action
	current record.Action
	last    outcome
}

func (d dice) scenario(steps int) scenario { return d.history(d.zone(), steps) }

// heldScenario has a policy that seldom blocks, and mostly waits for a person.
func (d dice) heldScenario(steps int) scenario {
	z := d.zone()
	z.Mode, z.Default, z.Ask.Behavior, z.Policies = "", "allow", "hold", z.Policies[:1]
	z.Actions["pay*"] = declared{Guards: []guard{
		{Approval: pick(d, &approval{}, &approval{By: "on_behalf_of"}, d.approval()), When: rarely(d, 2, pick(d, plainAtoms...), &cond{Op: "!=", Path: "facts.vip", Value: false})},
		{Require: &cond{Op: ">", Path: "facts.sent", Value: 3}, Effect: "warn", Mode: pick(d, "", "disabled")},
		{Require: &cond{Op: "&&", Of: []*cond{{Op: ">", Path: "facts.stock.a", Value: 0}, {Op: "has", Path: "facts.stock.b"}}}, Effect: "warn", Mode: pick(d, "", "monitor", "disabled")},
		{Update: map[string]string{"fee": "quote"}, Mode: pick(d, "", "disabled")},
	}}
	return d.history(z, steps)
}

// spendingScenario has little but one budget, whose window often changes.
func (d dice) spendingScenario(steps int) scenario {
	zoneWith := func(b budget) *zone {
		return &zone{
			Zone: "z", Default: "allow",
			Actions: map[string]declared{"pay": {Guards: []guard{{Policy: "spend"}}}}, Reusable: map[string]reusable{"spend": {Budget: &b}},
		}
	}
	// As floats, three of 0.1 come to more than 0.3.
	figures := pick(d, []any{3, 7, 1}, []any{0.3, 0.7, 0.1})
	b := budget{Limit: pick(d, figures[:2]...), Amount: "args.n", Window: d.window()}
	s := scenario{Policy: zoneWith(b)}
	for len(s.Steps) < steps {
		next := step{Decide: &record.Action{
			Session: pick(d, "s1", "s1", "s2"), Principal: record.Principal{ID: "ann"}, Name: "pay", Args: map[string]any{"n": pick(d, figures[2], figures[2], figures[0])},
		}}
		switch d.below(16) {
		case 0:
			b.Window = d.window()
			next = step{Swap: zoneWith(b)}
		case 1:
			next = step{Report: &report{Cancelled: true, Back: d.below(3)}}
		case 2, 3, 4, 5, 6:
			next = step{Advance: d.while()}
		}
		s.Steps = append(s.Steps, next)
	}
	return s
}

// evidenceScenario has little but sources of evidence and their reports. Each
// decision cites notices that show what the facts then are.
func (d dice) evidenceScenario(steps int) scenario {
	var notices []rule
	for _, c := range []*cond{
		{Op: "==", Path: "facts.vip", Value: true}, {Op: "has", Path: "facts.vip"},
		{Op: ">", Path: "facts.sent", Value: 1}, {Op: ">", Path: "facts.sent", Value: 5},
		{Op: "in", Path: "facts.shown", Value: "T1"}, {Op: "in", Path: "facts.shown", Value: "T2"},
	} {
		// An undecided condition gives neither notice.
		for _, when := range []*cond{c, {Op: "!", Of: []*cond{c}}} {
			notices = append(notices, rule{ID: fmt.Sprintf("r%02d", len(notices)), Statement: "So.", Severity: "informative", row: row{When: when}})
		}
	}
	zoneWith := func(facts map[string]fact) *zone {
		return &zone{Zone: "z", Default: "allow", Ask: asking{Behavior: "hold"}, Facts: facts, Policies: []group{{ID: "p", Rules: notices}}}
	}
	s := scenario{Policy: zoneWith(d.facts())}
	for len(s.Steps) < steps {
		a := record.Action{
			Session: cmp.Or(rarely(d, 8, "s2"), "s1"), Principal: record.Principal{ID: "ann"}, Resource: pick(d, "a", "a", "b"),
			Name: cmp.Or(rarely(d, 24, "Look", "Send"), pick(d, "look", "look", "send")), Args: map[string]any{},
		}
		d.value(a.Args, "n", "3", 1, 3)
		d.value(a.Args, "ticket", "", "T1", "T1", "T2")
		s.Steps = append(s.Steps, step{Decide: &a})
		if !d.oneIn(4) {
			s.Steps = append(s.Steps, step{Report: d.report()})
		}
		if d.oneIn(4) {
			s.Steps = append(s.Steps, step{Advance: d.while()})
		} else if d.oneIn(24) {
			s.Steps = append(s.Steps, step{Swap: zoneWith(d.facts())})
		}
	}
	return s
}

func (d dice) while() duration {
	return duration(pick(d, time.Second, 59*time.Second, time.Minute, time.Hour, 23*time.Hour, day, 6*day, 29*day))
}

func (d dice) history(z *zone, steps int) scenario {
	h := history{dice: d, scenario: scenario{Policy: z, Host: d.host()}, current: d.action()}
	if d.oneIn(3) && !z.needsObserver() {
		h.Host.Observer = nil
	}
	h.model, h.few = newModel(h.scenario), []record.Action{h.current, d.vary(h.current), d.action()}
	for len(h.Steps) < steps {
		h.next()
	}
	return h.scenario
}

func (z *zone) needsObserver() bool { return strings.Contains(text(z), "effect.program") }

func (h *history) add(s step) {
	h.Steps = append(h.Steps, s)
	if out := h.model.do(s); s.action() != nil {
		h.last = out
	} else if s.Answer != nil && !out.Err {
		h.last.Review = 0
	}
}

func (h *history) next() {
	d := h.dice
	switch n := d.below(64); {
	case n < 1 || n < 12 && h.last.Review != 0:
		h.review()
	case n < 20 && slices.Contains(h.last.Flags, "approved"):
		h.add(step{Report: d.report()})
	case n < 46:
		h.attempt()
	case n < 49:
		look := h.current
		look.Name, look.Playbook = cmp.Or(rarely(d, 12, "Look"), "look"), ""
		h.add(step{Decide: &look})
		h.add(step{Report: d.report()})
	case n < 53:
		h.add(step{Report: d.report()})
	case n < 55:
		h.add(step{Override: d.override(h.model.zone)})
	case n < 56:
		h.add(step{Revoke: true})
	case n < 57:
		if z := d.revise(h.model.zone); h.Host.Observer != nil || !z.needsObserver() {
			h.add(step{Swap: z})
		}
	case n < 60:
		other := d.host()
		other.Classifier = h.Host.Classifier
		if h.Host.Observer == nil || d.oneIn(2) {
			other.Observer = h.model.host.Observer
		}
		h.add(step{Host: &other})
	default:
		h.add(step{Advance: d.while()})
	}
}

// review mostly answers. Now and then it withdraws, or takes an answer back.
func (h *history) review() {
	d := h.dice
	someone := func() record.Principal {
		if r, _ := back(h.model.reviews, 0); r != nil && r.confirmer != "" && (r.unconfirmed && !d.oneIn(4) || d.oneIn(3)) {
			return record.Principal{ID: r.confirmer}
		}
		return d.reviewer()
	}
	a := answer{By: someone(), Back: rarely(d, 8, 1, 2)}
	if d.oneIn(12) {
		h.add(step{Withdraw: &a})
		return
	}
	a.Approve, a.Reach = !d.oneIn(4), rarely(d, 3, reaches...)
	h.add(step{Answer: &a})
	if d.oneIn(4) {
		if d.oneIn(2) {
			h.attempt()
		}
		h.add(step{Retract: &answer{By: pick(d, a.By, someone()), Back: a.Back}})
	}
}

func (h *history) attempt() {
	d := h.dice
	settled := h.last.Questions == nil && h.last.Verdict != "approval_required"
	plain := settled && h.last.Rung == "rule" && h.last.Flags == nil
	if plain && d.oneIn(2) || settled && d.oneIn(4) || d.oneIn(16) {
		h.current = d.action()
		h.few[d.below(len(h.few))] = h.current
	} else if d.oneIn(4) {
		h.current = pick(d, h.few[d.below(len(h.few))], d.vary(h.current))
	}
	if !d.oneIn(8) {
		h.current = d.retry(h.current)
	}
	switch a := h.current; d.below(12) {
	case 0:
		h.add(step{Check: &a})
	case 1:
		h.add(step{Preview: &a})
	default:
		h.add(step{Decide: &a})
	}
}
