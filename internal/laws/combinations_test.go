package laws

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// defaults names three actions, each after its default.
var defaults = []string{"allow", "ask", "block"}

// A variant is a rule of one severity whose condition comes out in one way.
type variant struct {
	severity, fallback string
	truth
}

// variants lists every severity with true, false and each cause. Only a rule
// that restricts may ask a question, or has a use for a fallback.
func variants() (all []variant) {
	for _, severity := range severities {
		r := rule{Severity: severity}
		for _, t := range []truth{yes, no, {cause: erred}, {cause: missing}, {cause: unreadable}, {cause: question}} {
			if r.restricts() || t.cause != question {
				all = append(all, variant{severity, "ask", t})
			}
			if r.restricts() && t.cause == unreadable {
				all = append(all, variant{severity, "block", t})
			}
		}
	}
	return all
}

func (v variant) rule(id string) rule {
	r := rule{ID: id, Statement: "So.", Severity: v.severity, Actions: defaults}
	if r.restricts() && v.severity != "absolute_ban" || v.fallback == "block" {
		r.Fallback = v.fallback
	}
	switch v.cause {
	case decided:
		r.When = &cond{Op: "==", Path: "args.yes", Value: v.holds}
	case erred:
		r.When = &cond{Op: ">", Path: "args.word", Value: 1}
	case missing:
		r.When = &cond{Op: ">", Path: "args." + id, Value: 1}
	case unreadable:
		r.Kinds = []string{"write"}
	case question:
		r.When = &cond{Op: "==", Path: "facts.safe", Value: false}
	}
	return r
}

// A numbered is a variant among others. Ids rise with the list of variants, so
// that a combination is in order of precedence.
type numbered struct {
	id string
	variant
}

// sixLines says what the rules come to, by the first line that applies. It is
// written apart from the model's settle.
func sixLines(rules []numbered, byDefault string) (line int, want outcome) {
	ids := func(is func(r rule, v variant) bool) (found []string) {
		for _, n := range rules {
			if is(rule{Severity: n.severity}, n.variant) {
				found = append(found, n.id)
			}
		}
		return found
	}
	restricting := func(c cause) []string {
		return ids(func(r rule, v variant) bool { return r.restricts() && v.cause == c && !v.isFalse() })
	}
	blocked := func(by ...string) outcome { return outcome{Verdict: "blocked", Rule: append(by, "")[0]} }
	covered := ids(func(r rule, v variant) bool { return !r.blocks() && v.holds }) != nil
	mightCover := ids(func(r rule, v variant) bool { return !r.blocks() && v.cause == missing }) != nil

	if by := ids(func(r rule, v variant) bool { return r.blocks() && v.holds }); by != nil {
		return 1, blocked(by...)
	}
	if by := restricting(erred); by != nil {
		return 2, blocked(by...)
	}
	if !covered && byDefault == "block" && !mightCover {
		return 3, blocked()
	}
	if by := ids(func(r rule, v variant) bool {
		return v.cause == missing && (r.restricts() || !covered && byDefault != "allow")
	}); by != nil {
		want = blocked(by...)
		for _, id := range by {
			want.Needs = append(want.Needs, "args."+id)
		}
		return 4, want
	}
	if by := ids(func(r rule, v variant) bool {
		return r.restricts() && v.cause == unreadable && (v.fallback == "block" || r.Severity == "absolute_ban")
	}); by != nil {
		return 5, blocked(by...)
	}
	if by := restricting(question); by != nil {
		return 6, outcome{Verdict: "blocked", Rule: by[0], Questions: []string{"safe"}}
	}
	if by := slices.Concat(restricting(unreadable), restricting(decided)); by != nil {
		return 6, outcome{Verdict: "approval_required", Rule: by[0]}
	}
	if !covered && byDefault == "ask" {
		return 6, outcome{Verdict: "approval_required"}
	}
	return 6, outcome{Verdict: "allowed", Rule: append(ids(func(_ rule, v variant) bool { return v.holds }), "")[0]}
}

// One policy holds several copies of each variant, each for a target of its own.
// The principal's roles then pick a combination, and the action's name a default.
func TestEveryCombinationOfRules(t *testing.T) {
	most := 2
	if thorough() {
		most = 4
	}
	all := variants()
	z := &zone{
		Zone: "z", Ask: asking{Behavior: "hold"}, Facts: map[string]fact{"safe": {shape: shape{Type: "bool"}, Ask: "Is it safe?"}},
		Targets: map[string]target{}, Policies: []group{{ID: "p"}}, Actions: map[string]declared{},
	}
	idOf := func(v, place int) string { return fmt.Sprintf("r%02d_%d", v, place) }
	for i, v := range all {
		for place := range most {
			r := v.rule(idOf(i, place))
			r.Targets, z.Targets[r.ID] = []string{r.ID}, target{Roles: []string{r.ID}}
			z.Policies[0].Rules = append(z.Policies[0].Rules, r)
		}
	}
	for _, name := range defaults {
		z.Actions[name] = declared{Default: name}
	}
	policy, err := load(z)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := ladder.New(policy)
	if err != nil {
		t.Fatal(err)
	}

	args := map[string]any{"yes": true, "word": "a"}
	var byLine [7]int
	var extend func(rules []numbered, roles []string, from int)
	extend = func(rules []numbered, roles []string, from int) {
		for _, name := range defaults {
			a := record.Action{Name: name, Principal: record.Principal{ID: "ann", Roles: roles}, Args: args}
			line, want := sixLines(rules, name)
			got, err := new(rig).outcome(engine.Preview(t.Context(), a))
			if err != nil || got.Verdict != want.Verdict || got.Rule != want.Rule || !slices.Equal(got.Needs, want.Needs) || !slices.Equal(got.Questions, want.Questions) {
				t.Fatalf("default %s, rules %+v: line %d gives\n%+v, and the engine\n%+v, %v", name, rules, line, want, got, err)
			}
			byLine[line]++
		}
		for i := from; i < len(all) && len(rules) < most; i++ {
			id := idOf(i, len(rules))
			extend(append(rules, numbered{id, all[i]}), append(roles, id), i)
		}
	}
	extend(nil, nil, 0)
	t.Logf("%d variants; decisions by lines 1 to 6: %v", len(all), byLine[1:])
	if slices.Contains(byLine[1:], 0) {
		t.Errorf("some line never applied: %v", byLine[1:])
	}
}
