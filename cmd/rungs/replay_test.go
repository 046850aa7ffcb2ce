package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
)

func TestReplayListsChangesByRule(t *testing.T) {
	old := write(t, "old.yaml", capPolicy)
	records := rungs(t, pay("1", "60", "70", "150", "500"), "decide", "-whole", "-now", "2020-02-02T00:00:00Z", old).stdout
	rungs(t, records, "replay", old).expect(exitOK, "0 would change, 5 unchanged, 0 not replayed")
	rungs(t, records, "replay", write(t, "new.yaml", `
zone: till
default: allow
policies:
  - id: p
    rules:
      - {id: cap, statement: S., severity: hard_block, when: args.amount > 200}
      - {id: then, statement: S., severity: require_approval, when: 'args.amount in [60, 70] && now.getFullYear() == 2020'}
`)).expect(exitFound,
		"cap: blocked -> allowed, as it no longer applies (1)\n    line 4: cns-",
		"then: allowed -> approval_required (2)\n    line 2: cns-",
		"3 would change, 2 unchanged, 0 not replayed")

	plain := rungs(t, pay("1"), "decide", old).stdout
	rungs(t, plain+"{}\n", "replay", old).expect(exitFound, "no whole action", "cannot be read", "0 unchanged, 2 not replayed")
}

func TestReplayWithTheBuiltins(t *testing.T) {
	policy := write(t, "p.yaml", homePolicy)
	records := rungs(t, removal, "decide", "-whole", "-builtin", "-home", "/home/me", policy).stdout
	rungs(t, records, "replay", "-builtin", "-home", "/home/me", policy).expect(exitOK, "1 unchanged")
	rungs(t, records, "replay", "-builtin", "-home", "/home/you", policy).expect(exitFound, "check -home", "1 not replayed")
	rungs(t, records, "replay", policy).expect(exitFound, "use -builtin", "1 not replayed")
}

// lastRecord runs steps under a policy, and returns the last decision's record.
func lastRecord(t *testing.T, policy, steps string) (sealed string) {
	t.Helper()
	files := fstest.MapFS{"p.yaml": {Data: []byte(policy)}, "c.yaml": {Data: []byte(`
policy: p.yaml
action: {session: s, name: pay, principal: {id: me}, args: {amount: 150, pin: "4711"}}
host: {check: {ok: fail}, update: {quote: {value: 3}}}
cases: [{name: c, steps: [{advance: 0s, want: {error: false}}, ` + steps + `]}]`)}}
	laddertest.Test(t, files, "c.yaml", laddertest.WithEngineOptions(ladder.WithWholeActions()),
		laddertest.OnDecision(func(_ *ladder.Policy, d ladder.Decision) { sealed = string(d.Record) }))
	return sealed
}

func TestReplayCountsApartWhatARecordLacks(t *testing.T) {
	const (
		head       = "zone: z\ndefault: allow\nask: {behavior: pass_and_review}\n"
		once       = "{decide: {}}"
		secret     = "actions: {pay: {args: {pin: {type: string, sensitive: true, required: true}}}}\n"
		updated    = "actions: {pay: {guards: [{check: ok, when: args.amount > 100}, {update: {fee: quote}}]}}\n"
		evidence   = "facts: {paid: {type: bool, about: action, evidence: [{from: pay, about: action, value: result.paid}]}}\n"
		question   = "facts: {paid: {type: bool, ask: \"Is it paid?\"}}\n"
		identifies = "actions: {login: {guards: [{form: {pin: {type: string, identifies: true}}}]}}\n"
		named      = "{decide: {name: login, set_by: {pin: person}}}"
		changed    = "1 would change"
		unchanged  = "1 unchanged"
	)
	rule := func(severity, when string) string {
		return "policies: [{id: p, rules: [{id: r, statement: S., derogation_allowed: true, severity: " + severity + ", when: '" + when + "'}]}]\n"
	}
	blocks, holds := rule("hard_block", "args.amount > 100"), rule("require_approval", "args.amount > 100")
	unpaid, paid := rule("hard_block", "has(facts.paid) && !facts.paid"), once+", {report: {result: {paid: true}}}, {decide: {args: {amount: 1}}}"
	approved := once + ", {answer: {by: {id: you}, approve: true}}, " + once
	for _, c := range []struct{ name, old, steps, now, want string }{
		{"a secret that is read", secret, once, secret + rule("hard_block", `args.pin == "0000"`), "args.pin is withheld"},
		{"a secret that is only tested for", secret, once, rule("hard_block", "has(args.pin)"), "args.pin is withheld"},
		{"a secret that is not read", secret, once, secret + blocks, changed},
		{"a secret that gives the resource", secret, once, "actions: {pay: {resource: args.pin}}\n" + rule("hard_block", `resource == "1"`), "args.pin is withheld"},
		{"a number that a record cannot hold", "", "{decide: {args: {amount: 9007199254740993}}}", "actions: {pay: {args: {amount: {type: int}}}}", "args.amount is withheld"},
		{"an update that never ran", updated, once, updated + rule("hard_block", "args.fee > 2"), "had not updated args.fee"},
		{"an update that ran", updated, "{decide: {args: {amount: 1}}}", updated + rule("hard_block", "args.fee > 2"), changed},
		{"evidence", evidence, once, evidence + rule("hard_block", "has(facts.paid)"), "facts.paid comes from the session's evidence"},
		{"evidence that was kept", evidence + unpaid, paid, evidence + unpaid, unchanged},
		{"evidence that now fires a rule", evidence + unpaid, paid, evidence + rule("hard_block", "facts.paid"), "Facts from earlier actions are taken as recorded"},
		{"evidence that there was none of", evidence + unpaid, once, evidence + rule("hard_block", "!has(facts.paid)"), changed},
		{"evidence that is not reached", evidence, once, evidence + rule("hard_block", "args.amount > 999 && facts.paid"), unchanged},
		{"evidence of another type", evidence + unpaid, paid, strings.Replace(evidence, "bool", "int", 1) + rule("hard_block", "facts.paid > 1"), "had another type"},
		{"sensitive evidence", strings.Replace(evidence, "bool", "bool, sensitive: true", 1) + unpaid, paid, evidence + unpaid, "did not keep it"},
		{"an identifier", identifies, named + ", " + once, identifies + rule("hard_block", "has(identifiers.pin)"), "identifiers.pin is the session's"},
		{"a check", updated, once, updated, "the check guard ok refused it"},
		{"a budget", "actions: {pay: {guards: [{policy: b}]}}\nreusable: {b: {budget: {limit: 1, window: day}}}", once + ", " + once, "", "the budget guard b refused it"},
		{"an early refusal", "actions: {pay: {guards: [{permission: {profiles: [x]}}]}}", once, "", "before the rules ran"},
		{"an early refusal that hides nothing", "actions: {pay: {guards: [{permission: {profiles: [x]}}]}}", once, blocks, unchanged},
		{"a guard's hold", "actions: {pay: {guards: [{approval: {}}]}}", once, "", unchanged},
		{"an override", blocks, "{override: {rules: [r], principal: me, for: 1h, by: you, reason: x}}, " + once, blocks, "an override lifted r"},
		{"an approval", holds, approved, holds, "a reviewer's answer decided it"},
		{"an approval, which lifts no block", holds, approved, blocks, changed},
		{"a new question", "", once, question + rule("hard_block", "!facts.paid"), "until the agent answers"},
		{"answers", question + rule("hard_block", "!facts.paid"), strings.Repeat(once+", ", 2) + once, question + rule("hard_block", "!facts.paid"), "the agent's answers"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := rungs(t, lastRecord(t, head+c.old, c.steps), "replay", write(t, "new.yaml", head+c.now))
			if c.want == unchanged {
				got.expect(exitOK, c.want)
			} else {
				got.expect(exitFound, c.want, "0 unchanged")
			}
		})
	}
}

func TestReplayUsesWhatSourcesGave(t *testing.T) {
	policy := func(when string) string {
		return `{zone: z, default: allow, facts: {order: {type: map}, coupon: {type: map}, user: {type: map}, stock: {type: map}},
  policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: '` + when + `'}]}]}`
	}
	old, err := ladder.Parse([]byte(policy("facts.order.total > 9 || has(facts.coupon) || facts.stock.tea == 0")))
	if err != nil {
		t.Fatal(err)
	}
	giving := func(value any) ladder.FactFunc {
		return func(context.Context, ladder.Call) (any, error) { return value, nil }
	}
	engine, err := ladder.New(old, ladder.WithWholeActions(),
		ladder.WithFact("order", giving(map[string]int{"total": 5})), ladder.WithFact("coupon", giving(nil)), ladder.WithFact("user", giving(nil)),
		ladder.WithKeyedFact("stock", func(context.Context, ladder.Call, string) (any, error) { return 3, nil }))
	if err != nil {
		t.Fatal(err)
	}
	d, err := engine.Decide(t.Context(), ladder.Action{Principal: ladder.Principal{ID: "me"}, Name: "buy"})
	if err != nil {
		t.Fatal(err)
	}
	for when, want := range map[string]string{
		"facts.order.total > 4": "1 would change",
		"!has(facts.coupon)":    "1 would change",
		"facts.stock.tea < 4":   "1 would change",
		"has(facts.user)":       "facts.user comes from a source, and the record did not keep it",
		"has(facts.stock.gin)":  "the record lacks a key that is read",
	} {
		rungs(t, string(d.Record), "replay", write(t, "new.yaml", policy(when))).expect(exitFound, want)
	}
}

// Whatever state and host decided a record, its own policy must never be said to change it.
func TestAPolicyChangesNoneOfItsOwnVerdicts(t *testing.T) {
	const folder = "../../ladder/testdata/conformance"
	files, _ := filepath.Glob(folder + "/*.yaml")
	replayed, apart := 0, 0
	judges := map[*ladder.Policy]*judge{}
	check := func(p *ladder.Policy, d ladder.Decision) {
		old, err := d.Record.Open()
		if err != nil {
			return // a preview or a malformed action
		}
		if judges[p] == nil {
			judges[p], err = newJudge(p, builtins{})
			if err != nil {
				t.Fatal(err)
			}
		}
		now, lacks := judges[p].rejudge(t.Context(), old)
		if lacks != "" {
			apart++
			return
		}
		replayed++
		if now.Verdict != old.Verdict {
			t.Errorf("%s for\n%s", change(old.Outcome, now), d.Record)
		}
	}
	for _, file := range files {
		_, err := laddertest.Run(t.Context(), os.DirFS(folder), filepath.Base(file),
			laddertest.WithEngineOptions(ladder.WithWholeActions()), laddertest.OnDecision(check))
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("%d replayed, %d apart", replayed, apart)
	if replayed <= apart {
		t.Error("most records should be replayed")
	}
}
