package ladder_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const assessesAll = `
zone: z
default: allow
ask: {behavior: hold}
policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, assess: "Is it safe?", derogation_allowed: true}]}]
`

func observing(effect *ladder.Effect) ladder.Option {
	return ladder.WithObserver(ladder.ObserverFunc(func(context.Context, ladder.Action) (ladder.Observation, error) {
		return ladder.Observation{Effects: []ladder.Effect{*effect}}, nil
	}))
}

func TestAnUnreadableResourceMatchesNoOverrideAndNoStandingAnswer(t *testing.T) {
	override := ladder.Override{Rules: []string{"r"}, Resource: "a", For: time.Hour, By: "lead", Reason: "An outage."}
	for _, overridden := range []bool{true, false} {
		effect := ladder.Effect{Kind: record.Write, Resource: "a"}
		engine, a := newEngine(t, assessesAll, observing(&effect)), action("write", nil)
		if !overridden {
			approve(t, engine, decide(t, engine, a, ladder.Refuse).Review)
		} else if _, err := engine.Override(t.Context(), override); err != nil {
			t.Fatal(err)
		}
		decide(t, engine, a, ladder.Run)
		effect.Unreadable = record.FieldResource
		decide(t, engine, a, ladder.Refuse)
	}
}

func TestALaterApprovalLeavesAStandingDenial(t *testing.T) {
	engine := newEngine(t, assessesAll, observing(&ladder.Effect{Kind: record.Write, Resource: "a"}))
	first := decide(t, engine, action("write", object{"n": 1}), ladder.Refuse)
	second := decide(t, engine, action("write", object{"n": 2}), ladder.Refuse)
	if err := engine.Answer(t.Context(), first.Review, ladder.Answer{By: lead}); err != nil {
		t.Fatal(err)
	}
	approve(t, engine, second.Review)
	decide(t, engine, action("write", object{"n": 3}), ladder.Refuse)
}

func TestAStandingAnswerLastsAsLongAsItsShortestApproval(t *testing.T) {
	now := start
	engine := newEngine(t, `
zone: z
default: allow
ask: {behavior: hold}
policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, assess: "Is it safe?"}]}]
actions: {pay: {guards: [{approval: {role: lead}, when: args.n > 1}, {approval: {role: cfo}, when: args.n > 1}]}}
`, ladder.WithClock(ladder.ClockFunc(func() time.Time { return now })))
	pay := func(n int, want record.Next) ladder.Decision {
		a := action("pay", object{"n": n})
		a.Resource = "order"
		return decide(t, engine, a, want)
	}
	pay(2, ladder.Refuse)
	review := pay(2, ladder.Wait).Review
	cfo := ladder.Principal{ID: "cfo", Roles: []string{"cfo"}}
	if err := engine.Answer(t.Context(), review, ladder.Answer{By: cfo, Approve: true, Reach: ladder.ReachSimilar, For: time.Hour}); err != nil {
		t.Fatal(err)
	}
	if err := engine.Answer(t.Context(), review, ladder.Answer{By: lead, Approve: true, Reach: ladder.ReachSimilar}); err != nil {
		t.Fatal(err)
	}
	pay(1, ladder.Run)
	now = now.Add(time.Hour)
	pay(1, ladder.Refuse)
}

// The index files this rule by its actions alone: by its targets too, it would
// take 40,000 places.
func TestARuleTooWideToIndexKeepsToItsTargets(t *testing.T) {
	var actions, names, targets strings.Builder
	for i := range 200 {
		fmt.Fprintf(&actions, "a%d,", i)
		fmt.Fprintf(&names, "t%d,", i)
		fmt.Fprintf(&targets, "t%d: {members: [m%[1]d]},", i)
	}
	engine := newEngine(t, fmt.Sprintf(
		"{zone: z, targets: {%s}, policies: [{id: p, rules: [{id: r, statement: S., severity: allow, actions: [%s], targets: [%s]}]}]}",
		&targets, &actions, &names))
	a := action("a7", nil)
	decide(t, engine, a, ladder.Refuse)
	a.Principal.ID = "m7"
	decide(t, engine, a, ladder.Run)
}

func TestOnlyTheCounterOfASecretDependsOnTheDigestKey(t *testing.T) {
	for sensitive, want := range map[bool]record.Next{true: ladder.Run, false: ladder.Refuse} {
		text := fmt.Sprintf(`
zone: z
default: allow
reusable: {b: {budget: {limit: 1, per: args.card, window: hour}}}
actions: {pay: {args: {card: {type: string, sensitive: %t}}, guards: [{policy: b}]}}
`, sensitive)
		shared, a := ladder.WithStore(store.NewMemory()), action("pay", object{"card": "4111"})
		decide(t, newEngine(t, text, shared, ladder.WithDigestKey(digestKey)), a, ladder.Run)
		other := newEngine(t, text, shared, ladder.WithDigestKey([]byte("another key, as long as need be")))
		if err := other.ChangeDigestKey(t.Context(), "owner", "The old key has leaked."); err != nil {
			t.Fatal(err)
		}
		decide(t, other, a, want)
	}
}

func TestATokenIsForTheUpdatedCallAndWhomItWasFor(t *testing.T) {
	key := newKey(t)
	engine := newEngine(t, "{zone: z, default: allow, actions: {pay: {guards: [{update: {price: quote}}]}}}",
		ladder.WithSigner(key), ladder.WithUpdate("quote", func(context.Context, ladder.Call) (any, error) { return 120, nil }))
	jwks, err := record.JWKS(key.Public())
	if err != nil {
		t.Fatal(err)
	}
	verifier, err := record.NewVerifier(jwks, record.WithClock(func() time.Time { return start }))
	if err != nil {
		t.Fatal(err)
	}
	sent := action("pay", nil)
	sent.Principal.OnBehalfOf = &ladder.Principal{ID: "ann"}
	d := decide(t, engine, sent, ladder.Run)
	final := sent
	final.Args = d.Args
	if verifier.Verify(t.Context(), d.SignedVerdict, sent) == nil {
		t.Error("the token fits the call as it was sent")
	}
	if err := verifier.Verify(t.Context(), d.SignedVerdict, final); err != nil {
		t.Error(err)
	}
}

func TestASecretReachesTheRecordByNoOtherRoute(t *testing.T) {
	const secret = "918273645"
	const text = `
zone: z
default: allow
ask: {behavior: hold}
facts:
  pin: {type: int, sensitive: true}
  code: {type: int, ask: "What is the code?"}
actions: {derived: {resource: string(facts.pin / 10)}}
policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, actions: [asked], when: facts.code == 0}]}]
`
	pin := object{"pin": 918273645}
	for route, c := range map[string]struct {
		action  ladder.Action
		options []ladder.Option
	}{
		"a program":                  {ladder.Action{Name: "run", Facts: pin}, []ladder.Option{observing(&ladder.Effect{Kind: record.Execute, Program: secret})}},
		"a resource made from it":    {action: ladder.Action{Name: "derived", Facts: pin}},
		"the answer to another fact": {action: ladder.Action{Name: "asked", Facts: pin, Declaration: object{"code": 918273645}}},
		"a reply, with no such fact": {ladder.Action{Name: "run", Reply: "The pin is " + secret}, []ladder.Option{ladder.WithWholeActions()}},
	} {
		engine := newEngine(t, text, append(c.options, ladder.WithDigestKey(digestKey))...)
		c.action.Session, c.action.Principal.ID = "s1", "agent"
		for range 2 { // the second attempt's answer is read
			if d, err := engine.Decide(t.Context(), c.action); err != nil || strings.Contains(string(d.Record), secret[:8]) {
				t.Errorf("by %s: %v\n%s", route, err, d.Record)
			}
		}
	}
}
