package ladder_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
)

func TestMenuHidesOnlyWhatCanNeverRun(t *testing.T) {
	engine := newEngine(t, `
zone: z
scope: {region: [eu, us]}
targets: {leads: {roles: [lead]}}
actions:
  audit: {default: allow, guards: [{permission: {profiles: [lead]}}]}
  large: {default: allow, guards: [{permission: {profiles: [lead]}, when: args.n > 1}]}
  doubt: {default: allow, guards: [{permission: {profiles: [lead]}, effect: ask}]}
  named: {default: allow, guards: [{require: principal.id == "lead"}]}
  tiers: {default: allow, guards: [{require: principal.attrs.tier > 1}]}
  asked: {default: ask}
policies:
  - id: p
    rules:
      - {id: open, statement: S., severity: allow, actions: [banned, bare, lifted, regional]}
      - {id: ban, statement: S., severity: absolute_ban, actions: [banned]}
      - {id: bare, statement: S., severity: hard_block, actions: [bare], when: "!has(args.n)"}
      - {id: lifted, statement: S., severity: hard_block, actions: [lifted], derogation_allowed: true}
      - {id: regional, statement: S., severity: hard_block, actions: [regional], scope: {region: eu}}
      - {id: given, statement: S., severity: allow, actions: [given], when: has(args.n)}
      - {id: leads, statement: S., severity: allow, actions: [deploy], targets: [leads]}
      - {id: own, statement: S., severity: allow, actions: [own], when: principal.id == "lead"}
  - id: trial
    mode: monitor
    rules: [{id: trial, statement: S., severity: hard_block, actions: [given]}]
`)
	names := []string{"audit", "large", "doubt", "named", "tiers", "asked", "banned", "bare", "lifted", "regional", "given", "deploy", "own", "unknown"}
	for _, tc := range []struct {
		caller ladder.Action
		want   []string
	}{
		{ladder.Action{Principal: ladder.Principal{ID: "agent"}}, []string{"large", "doubt", "tiers", "asked", "bare", "lifted", "regional", "given"}},
		{
			ladder.Action{Principal: lead, Scope: map[string]string{"region": "eu"}},
			[]string{"audit", "large", "doubt", "named", "tiers", "asked", "bare", "lifted", "given", "deploy", "own"},
		},
	} {
		got, err := engine.Menu(t.Context(), tc.caller, names...)
		if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
			t.Errorf("the menu of %s: %v\n%s", tc.caller.Principal.ID, err, diff)
		}
	}
	if _, err := engine.Menu(t.Context(), ladder.Action{}, "audit"); err == nil {
		t.Error("a menu for nobody gave no error")
	}
}

func TestMenuOffersAnActionWithNoKindOnlyIfItCanGainOne(t *testing.T) {
	const policy = "{zone: z, actions: {get: {kind: read}}, policies: [{id: p, rules: [{id: r, statement: S., severity: allow, kinds: [read]}]}]}"
	for _, tc := range []struct {
		options []ladder.Option
		want    []string
	}{
		{nil, []string{"get"}},
		{[]ladder.Option{ladder.WithClassifier(classify.New())}, []string{"get", "list"}},
	} {
		got, err := newEngine(t, policy, tc.options...).Menu(t.Context(), ladder.Action{Principal: lead}, "get", "list")
		if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}
