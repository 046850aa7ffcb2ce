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
		withSteps(`{decide: {name: ""}, want: {error: true, cited: []}}`):                   "no record",
		withSteps("{report: {}, want: {calls: []}}"):                                        "no action has been let through",
		withSteps("{answer: {by: {id: x}, approve: true}, want: {calls: []}}"):              "no decision has named a review",
		withSteps("{revoke: true, want: {calls: []}}"):                                      "no override has been granted",
		withSteps("{preview: {}, want: {record: [x]}}"):                                     "the decision has none",
		withSteps("{host: {agents: {a: [wiat]}}, want: {calls: []}}"):                       "expected one of prompt, wait, retry",
		withSteps("{host: {fact: {f: 1}}, want: {calls: []}}"):                              "expected {value: ...}, {keys: {...}}, none",
		withSteps("{host: {fact: {f: {value: 1, keys: {}}}}, want: {calls: []}}"):           "a value or keys, not both",
		caseHead + "  - {name: c, load_error: []}":                                          "the policy loaded",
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

func TestARepeatedPolicyKeyNamesItsLines(t *testing.T) {
	got := failuresOf(t, caseHead+"  - policy:\n      zone: a\n      zone: b\n    steps: [{decide: {}, want: {phase: 8}}]")
	if want := `shop/c.yaml:7: the key "zone" is repeated; it is first on line 6`; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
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
  - name: empty lists hold, and a preview has no record
    steps:
      - {decide: {}, want: {}}
      - {decide: {args: {n: 11}}, want: {verdict: allowed, flags: [], not_flags: [], reason: [], record: [], not_in_record: []}}
      - {preview: {}, want: {not_in_record: [pay]}}
  - {name: any load error, with: {mode: loud}, load_error: []}
  - {name: a repeated key in a policy, policy: {zone: a, zone: b}, load_error: ['"zone" is repeated']}
  - {name: a repeated key under with, with: {mode: enforce, mode: monitor}, load_error: ['"mode" is repeated']}
  - name: nothing to act on
    steps:
      - {report: {}, want: {error: true}}
      - {answer: {by: x, approve: true}, want: {error: true}}
      - {revoke: true, want: {error: true}}
      - {withdraw: true, want: {error: true}}
      - {retract: true, want: {error: true}}
  - name: an override needs no author, and lasts for days
    with: {policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: args.n > 0, derogation_allowed: true}]}]}
    steps:
      - override: {rules: [r], principal: me, for: 31d}
      - advance: 743h
      - {decide: {}, want: {flags: [override]}}
      - advance: 1d
      - {decide: {}, want: {verdict: blocked}}
      - override: {rules: [r], principal: me, for: 1h, by: {id: o}}
      - {decide: {}, want: {flags: [override]}}
      - revoke: {by: {id: o}, reason: Over.}
      - {decide: {}, want: {verdict: blocked}}
  - name: a stand-in exists from the step that adds it, and state and policy carry over
    steps:
      - swap: {default: ask}
      - {decide: {}, want: {open_reviews: 1}}
      - {swap: &late {actions: {pay: {guards: [{check: late}]}}}, want: {error: true}}
      - {host: {check: {late: pass}}, want: {open_reviews: 1}}
      - answer: {by: {id: lead}, approve: true}
      - {decide: {}, want: {flags: [approved]}}
      - swap: *late
      - {decide: {args: {n: 2}}, want: {calls: [late]}}
  - name: a step adds a classifier, and then an observer
    with: {policies: [{id: p, rules: [{id: keep, statement: S., severity: hard_block, kinds: [delete]}]}]}
    steps:
      - {decide: {name: purge}, want: {not_flags: [guessed_kind]}}
      - host: {classifier: {purge: delete}}
      - {decide: {name: purge}, want: {verdict: blocked, flags: [guessed_kind]}}
      - host: {observer: {purge: {effects: [{kind: read, resource: r}]}}}
      - {decide: {name: purge}, want: {verdict: allowed}}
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
