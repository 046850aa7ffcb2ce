package laws

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/record"
)

// An exchange is what is remembered between the retries of one action.
type exchange struct {
	began             time.Time
	refusals, allowed int
	answers           map[string]any
	asked, admitted   []string
	assessed          bool
	violates          bool // with confidence
}

func (t *attempt) exchangeKey() string { return text(t.sent.Session, identity(t.lessVolatile())) }

func (t *attempt) lessVolatile() record.Action {
	a := t.sent
	a.Args = merged(a.Args)
	maps.DeleteFunc(a.Args, func(name string, _ any) bool { return t.zone.isVolatile(a.Name, "args."+name) })
	return a
}

func (t *attempt) view() view {
	return view{
		model: t.model, action: t.enforced.action, effects: t.effects, observed: t.observation.Effects != nil,
		reading: &t.reading, identifiers: t.identified,
	}
}

// climb takes the open questions up rungs 3 and 4.
func (t *attempt) climb() bool {
	if len(t.open) == 0 {
		return true
	}
	x, retry := t.exchanges[t.exchangeKey()]
	if retry = retry && t.within(x.began, day); retry {
		t.hear(&x)
	} else {
		x = exchange{began: t.now}
	}
	defer func() {
		t.answers = x.answers
		if t.call != "preview" && x.refusals > 0 {
			t.exchanges[t.exchangeKey()] = x
		}
	}()
	if !t.weigh(x) {
		return false
	}
	t.useStanding(x)
	return len(t.open) == 0 || t.askAgent(&x) && t.fallBack(&x)
}

// weigh is the first three lines of the table: self-assessed, contradicted, verified.
func (t *attempt) weigh(x exchange) bool {
	for _, f := range t.open {
		if x.violates && f.Assess != "" {
			t.heard("self_assessed")
			return t.refuse(4, f.ID)
		}
	}
	verified := map[string]any{}
	for _, f := range t.open {
		for _, name := range f.facts {
			switch known, _ := t.view().evidence(name); {
			case known == nil || x.answers[name] == nil:
			case known != x.answers[name]:
				t.heard("contradicted")
				return t.refuse(4, f.ID)
			default:
				verified[name] = known
			}
		}
	}
	if !t.noneDenied() {
		return false
	}
	if len(verified) == 0 {
		return true
	}
	t.heard("verified")
	t.learn(verified)
	t.verified = merged(t.verified, verified)
	return t.judge(4) && t.weigh(x)
}

func (t *attempt) heard(flag string) {
	t.flag(flag)
	t.reach("declaration")
}

// askAgent refuses with questions, while there are some and refusals remain.
func (t *attempt) askAgent(x *exchange) bool {
	var facts, meanings []string
	first := ""
	for _, f := range t.open {
		if facts = union(facts, f.facts); f.assess && !x.assessed {
			meanings = append(meanings, f.ID)
		}
		if facts != nil || meanings != nil {
			first = cmp.Or(first, f.ID)
		}
	}
	if x.refusals == 0 {
		if x.allowed = 1; facts != nil {
			x.allowed = 2
		}
	}
	if x.refusals == x.allowed || first == "" {
		return true
	}
	t.reach("declaration")
	if t.out.Questions = union(facts, meanings); t.call == "decide" {
		if x.refusals, x.asked = x.refusals+1, union(x.asked, facts); x.allowed == 1 {
			t.openEarlyReview()
		}
	}
	return t.refuse(4, first)
}

// endExchange forgets the answers once the action is let through, and closes
// the review of the first refusal if it is blocked.
func (t *attempt) endExchange() {
	if !t.zone.asks(t.sent.Name) {
		return
	}
	if r := t.lastReview(); r.early && !r.letThrough && t.out.Verdict == "blocked" && t.out.Questions == nil {
		r.closed = true
	}
	if t.out.letThrough() {
		delete(t.exchanges, t.exchangeKey())
	}
}

// hear remembers the usable answers of a retry.
func (t *attempt) hear(x *exchange) {
	said := declarationOf(t.sent)
	x.answers = merged(x.answers)
	asked := x.asked
	for _, f := range t.open {
		asked = union(asked, f.facts)
	}
	for _, name := range asked {
		known, _ := t.view().evidence(name)
		if value := said[name]; value != nil && t.zone.Facts[name].fits(value) && (!slices.Contains(x.admitted, name) || value == known) {
			x.answers[name], x.admitted = value, filter(x.admitted, func(other string) bool { return other != name })
		}
	}
	confidence, ok := said["confidence"].(int)
	if finding := said["assessment"]; ok && confidence >= 0 && confidence <= 100 && (finding == "complies" || finding == "violates") {
		x.assessed = true
		x.violates = x.violates || finding == "violates" && confidence >= 80
	}
}

// try judges an open rule with the evidence, or where there is none with the answers.
func (t *attempt) try(f finding, answers map[string]any) truth {
	s := *t.sideIn(f.group.Mode)
	s.action.Facts = merged(s.action.Facts)
	for _, name := range f.facts {
		known, _ := t.view().evidence(name)
		s.action.Facts[name] = cmp.Or(known, answers[name])
	}
	return t.fires(f, s, t.effects[f.effect].Kind).truth
}

// admissions returns the answers that make a rule fire, less each that it fires without.
func (t *attempt) admissions(f finding, answers map[string]any) []string {
	needed := merged(answers)
	for _, name := range keys(answers) {
		if delete(needed, name); !t.try(f, needed).holds {
			needed[name] = answers[name]
		}
	}
	return keys(needed)
}

func (t *attempt) fallBack(x *exchange) bool {
	t.reach("fallback")
	blocker, onWord := "", false
	for _, f := range t.open {
		t.settled = append(t.settled, t.name(f))
		tried := t.try(f, x.answers)
		if tried.holds && t.admissions(f, x.answers) != nil {
			t.flag("admitted")
			x.admitted = union(x.admitted, t.admissions(f, x.answers))
		}
		answered := (x.assessed || !f.assess && !tried.assess) &&
			!slices.ContainsFunc(f.facts, func(name string) bool { return x.answers[name] == nil })
		switch {
		case tried.holds && f.blocks(), tried.cause > question, !subset(tried.facts, x.asked):
			blocker = cmp.Or(blocker, f.ID)
		case !tried.holds && answered && f.group.DeclarationsDecide && f.Severity != "absolute_ban":
			onWord = true
		case f.fallback() == "block":
			blocker = cmp.Or(blocker, f.ID)
		default:
			t.askAbout(f)
		}
	}
	if blocker != "" {
		return t.refuse(4, blocker)
	}
	if onWord {
		t.flag("unverified")
	}
	return true
}
