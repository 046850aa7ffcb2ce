package laddertest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/store"
)

const tillPolicy = `
zone: till
default: allow
actions:
  pay:
    guards:
      - {check: ok}
      - {form: {mail: {type: email, identifies: true}}}
policies:
  - id: p
    rules:
      - {id: cap, statement: Too "much"., severity: hard_block, when: args.n > 100}
      - {id: note, statement: Noted., severity: informative, when: args.n > 10}
  - {id: q, mode: monitor, rules: [{id: trial, statement: S., severity: hard_block, when: args.n == 5}]}
`

// caseHead is four lines long.
const caseHead = `policy: till.yaml
action: {session: s, name: pay, principal: {id: me}, args: {n: 1}}
host: {check: {ok: pass}}
cases:
`

func caseFiles(text string) fstest.MapFS {
	return fstest.MapFS{"shop/till.yaml": {Data: []byte(tillPolicy)}, "shop/c.yaml": {Data: []byte(text)}}
}

// failuresOf returns a file's faults, or the failures of its cases.
func failuresOf(t *testing.T, text string, options ...laddertest.Option) string {
	t.Helper()
	results, err := laddertest.Run(t.Context(), caseFiles(text), "shop/c.yaml", options...)
	for _, result := range results {
		for _, failure := range result.Failures {
			err = errors.Join(err, failure)
		}
	}
	if err == nil {
		return ""
	}
	return err.Error()
}

func withSteps(steps string) string { return caseHead + "  - {name: c, steps: [" + steps + "]}\n" }

func TestEachWantCanPassAndFail(t *testing.T) {
	const large, identified = "{args: {n: 101}}", "{args: {n: 1, mail: a@example.com}, set_by: {mail: person}}"
	for _, c := range []struct{ action, key, right, wrong string }{
		{"{}", "verdict", "allowed", "blocked"},
		{"{}", "next", "run", "wait"},
		{large, "rule", "cap", `""`},
		{"{}", "rung", "rule", "fallback"},
		{"{}", "phase", "8", "3"},
		{"{}", "args", "{n: 1.0}", `{n: "1"}`},
		{"{args: {n: 1, id: 12345678901234567890123}}", "args", "{n: 1, id: 12345678901234567890123}", "{n: 1, id: 12345678901234567890124}"},
		{"{args: {n: 1, on: 2027-01-15}}", "args", `{n: 1, on: "2027-01-15"}`, "{n: 1, on: 2027-01-15T00:00:00Z}"},
		{identified, "identifiers", "{mail: a@example.com}", "{}"},
		{"{args: {n: 5}}", "would", "{rule: trial, ask: false}", "{}"},
		{"{}", "would", "{}", "{ask: false}"},
		{"{args: {n: 11}}", "flags", "[warning]", "[warning, review]"},
		{"{args: {n: 11}}", "not_flags", "[review]", "[review, warning]"},
		{"{}", "questions", "[]", "[q]"},
		{"{args: {}}", "required_context", "[args.n]", "[]"},
		{large, "cited", "[cap, note]", "[note, cap]"},
		{large, "lost_by", "[severity]", "[]"},
		{large, "reason", "Too", "[Too, little]"},
		{large, "record", `['Too "much"']`, "[absent]"},
		{large, "not_in_record", "[absent]", `['Too "much"']`},
		{"{}", "calls", "[ok]", "[]"},
		{"{}", "open_reviews", "0", "1"},
		{"{}", "error", "false", "true"},
	} {
		step := "{decide: %s, want: {%s: %s}}"
		if got := failuresOf(t, withSteps(fmt.Sprintf(step, c.action, c.key, c.right))); got != "" {
			t.Errorf("%s: %s failed: %s", c.key, c.right, got)
		}
		if got := failuresOf(t, withSteps(fmt.Sprintf(step, c.action, c.key, c.wrong))); !strings.HasPrefix(got, "shop/c.yaml:5: "+c.key+": ") {
			t.Errorf("%s: %s gave %q", c.key, c.wrong, got)
		}
	}
}

func TestWhatFailsACase(t *testing.T) {
	const inline = "  - name: c\n    policy:\n      zone: z\n      dflt: allow\n"
	for text, want := range map[string]string{
		withSteps(`{decide: {name: ""}, want: {verdict: blocked}}`):                         ":5: decide: malformed action",
		withSteps(`{decide: {name: ""}, want: {error: true, not_in_record: [x]}}`):          "no record",
		withSteps("{report: {}, want: {error: true}}"):                                      "no action has been let through",
		withSteps("{answer: {by: {id: x}, approve: true}, want: {error: true}}"):            "no decision has named a review",
		withSteps("{revoke: true, want: {error: true}}"):                                    "no override has been granted",
		caseHead + "  - {name: c, load_error: [x]}":                                         "the policy loaded",
		caseHead + "  - {name: c, policy: absent.yaml, load_error: [absent]}":               "reading the policy",
		caseHead + "  - {name: c, policy: ../../up.yaml, load_error: [up]}":                 "outside the folder",
		caseHead + "  - {name: c, with: {zone: marker, mode: x}, load_error: [marker]}":     `"marker" is not in the message`,
		caseHead + inline + "    steps: [{decide: {}, want: {verdict: allowed}}]":           `shop/c.yaml:8: unknown key "dflt"`,
		caseHead + "  - {name: c, with: {mode: x}, steps: [{check: {}, want: {phase: 8}}]}": "shop/c.yaml:5: unknown mode",
	} {
		if got := failuresOf(t, text); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q, for\n%s", got, want, text)
		}
	}
}

func TestCasesThatPass(t *testing.T) {
	text := caseHead + `
  - name: an inline policy includes a file beside the case file
    policy: {zone: mine, default: allow, include: [till.yaml]}
    steps: [{decide: {args: {n: 101}}, want: {rule: cap}}]
  - name: swaps add up, and one that fails leaves no trace
    with: {default: block}
    steps:
      - {decide: {}, want: {verdict: blocked}}
      - swap: {default: ask}
      - {swap: {mode: loud}, want: {error: true}}
      - swap: {policies: []}
      - {decide: {args: {n: 101}}, want: {verdict: approval_required}}
  - name: text in an inline policy stays as it is
    with:
      actions: {pay: {default: allow, params: {day: 2027-01-15, n: 0.10000000000000000001, s: "12", t: "a, b: {c} \t é \U0001F600"}, guards: [{require: params == args}]}}
      policies: []
    steps:
      - {decide: {args: {day: "2027-01-15", n: 0.10000000000000000001, s: "12", t: "a, b: {c} \t é \U0001F600"}}, want: {verdict: allowed}}
  - name: the clock starts at a known time
    with: {policies: [{id: p, rules: [{id: late, statement: S., severity: hard_block, when: 'now != timestamp("2027-01-15T10:00:00Z")'}]}]}
    steps: [{decide: {}, want: {verdict: allowed}}, {advance: 1s}, {decide: {}, want: {rule: late}}]
  - name: the built-in classifier
    host: {classifier: builtin}
    with: {policies: [{id: p, rules: [{id: keep, statement: S., severity: hard_block, kinds: [delete]}]}]}
    steps:
      - {decide: {name: delete_file}, want: {verdict: blocked, flags: [guessed_kind]}}
      - host: {classifier: {delete_file: read}}
      - {decide: {name: delete_file}, want: {verdict: allowed}}
`
	for _, saved := range []string{text, "\ufeff---\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + "---\r\n"} {
		laddertest.Test(t, caseFiles(saved), "shop/c*.yaml")
	}
}

func TestCasesShareAStoreAndNoState(t *testing.T) {
	const held = "  - {name: c, with: {default: ask}, steps: [{decide: {args: {n: %d}}, want: {open_reviews: 1}}]}\n"
	s := &namespaceSpy{Store: store.NewMemory(), seen: map[string]bool{}}
	if got := failuresOf(t, caseHead+fmt.Sprintf(held+held, 1, 2), laddertest.WithStore(s)); got != "" || len(s.seen) != 2 {
		t.Errorf("%s, in the namespaces %v", got, s.seen)
	}
}

type namespaceSpy struct {
	store.Store
	seen map[string]bool
}

func (s *namespaceSpy) Commit(ctx context.Context, namespace string, c store.Commit) error {
	s.seen[namespace] = true
	return s.Store.Commit(ctx, namespace, c)
}

func TestRealFunctionsInPlaceOfStandIns(t *testing.T) {
	text := strings.Replace(withSteps("{decide: {}, want: {reason: Closed.}}"), "host: {check: {ok: pass}}\n", "", 1)
	closed := ladder.WithCheck("ok", func(context.Context, ladder.Call) error { return ladder.Refusal("Closed.") })
	if got := failuresOf(t, text, laddertest.WithEngineOptions(closed)); got != "" {
		t.Error(got)
	}
}
