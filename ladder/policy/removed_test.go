package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder/policy"
)

func TestRemoved(t *testing.T) {
	const text = `zone: z
policies:
  - id: p
    rules:
      - {id: cap, statement: S., severity: hard_block, when: args.n > 1}
      - {id: pay, statement: S., severity: allow, actions: [pay]}
  - {id: q, mode: monitor, rules: [{id: trial, statement: S., severity: hard_block}]}
actions:
  pay: {guards: [{update: {fee: quote}}, {require: args.a}, {require: args.b}, {check: bank}, {policy: small}]}
reusable: {small: {require: args.n < 9}}
playbooks: {b: {tasks: [{id: t, action: pay, guards: [{approval: {}}]}]}}
`
	old := parse(t, text)
	for _, c := range []struct {
		from, to string
		want     []string
	}{
		{"args.n > 1", "args.n > 2", nil},
		{"mode: monitor", "mode: enforce", nil},
		{"id: trial", "id: other", []string{`rule "trial"`}},
		{"id: p\n", "id: p\n    mode: disabled\n", []string{`rule "cap"`, `rule "pay"`}},
		{"hard_block, when", "informative, when", []string{`rule "cap"`}},
		{"{require: args.a}, ", "", []string{`guard "require" of action "pay"`}},
		{"{update: {fee: quote}}, ", "", []string{`guard "quote" of action "pay"`}},
		{"check: bank", "check: bank, effect: warn", []string{`guard "bank" of action "pay"`}},
		{"args.n < 9", "args.n < 9, mode: monitor", []string{`guard "small" of action "pay"`}},
		{"args.n < 9", "args.n < 9, effect: warn", []string{`guard "small" of action "pay"`}},
		{"approval: {}", "approval: {}, mode: monitor", []string{`guard "approval" of task "t" of playbook "b"`}},
	} {
		if got := policy.Removed(old, parse(t, strings.Replace(text, c.from, c.to, 1))); !slices.Equal(got, c.want) {
			t.Errorf("with %q for %q: got %q, want %q", c.to, c.from, got, c.want)
		}
	}
	if got := policy.Removed(old, parse(t, "mode: monitor\n"+text)); len(got) != 8 {
		t.Errorf("a zone that turns to monitor: got %q", got)
	}
	if got := policy.Removed(nil, old); got != nil {
		t.Errorf("from no policy: got %q", got)
	}
}
