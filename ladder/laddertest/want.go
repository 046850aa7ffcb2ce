package laddertest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/record"
)

// A want is what a step expects.
type want struct {
	// stated is false if the want has nothing but what always holds.
	stated bool
	err    bool
	checks []expectation
}

type expectation struct {
	key   *node
	check check
}

// A check says what is wrong with a step's outcome, or returns "". A nil check
// always holds.
type check func(*outcome) string

var (
	verdicts = words(record.Allowed, record.Blocked, record.ApprovalRequired)
	nexts    = words(record.Run, record.Refuse, record.Wait, record.Prompt)
	rungs    = words(record.RungRule, record.RungClassifier, record.RungDeclaration, record.RungFallback)
	flags    = words(record.FlagGuessedKind, record.FlagWarning, record.FlagVerified, record.FlagContradicted,
		record.FlagSelfAssessed, record.FlagAdmitted, record.FlagUnverified, record.FlagReview, record.FlagDegraded,
		record.FlagException, record.FlagOverride, record.FlagApproved, record.FlagConfirmed, record.FlagRepeat)
)

func words[W ~string](list ...W) []string { return each(list, func(w W) string { return string(w) }) }

func each[T any](list []T, name func(T) string) (names []string) {
	for _, item := range list {
		names = append(names, name(item))
	}
	return names
}

func (r *reader) want(n *node, verb string) want {
	var w want
	known := keys{"error": func(n *node) { w.stated, w.err = true, r.boolean(n) }}
	for name, read := range r.checks(verb) {
		known[name] = func(value *node) {
			if c := read(value); c != nil {
				at := slices.IndexFunc(n.fields, func(f field) bool { return f.key.text == name })
				w.stated, w.checks = true, append(w.checks, expectation{n.fields[at].key, c})
			}
		}
	}
	r.object(n, "the want of "+verb, known)
	return w
}

type checkReaders = map[string]func(*node) check

// checks returns the keys that the want of a verb may have, other than error.
func (r *reader) checks(verb string) checkReaders {
	known := checkReaders{
		"calls":        func(n *node) check { return same(r.texts(n), func(o *outcome) []string { return o.calls }) },
		"open_reviews": func(n *node) check { return same(r.count(n), (*outcome).openReviews) },
	}
	if verb == "decide" || verb == "check" || verb == "preview" {
		return union(known, r.decisionChecks())
	}
	return known
}

func (r *reader) decisionChecks() checkReaders {
	return checkReaders{
		"verdict": func(n *node) check {
			return same(r.word(n, verdicts...), func(o *outcome) string { return string(o.Verdict) })
		},
		"next": func(n *node) check {
			return same(r.word(n, nexts...), func(o *outcome) string { return string(o.Next) })
		},
		"rung": func(n *node) check {
			return same(r.word(n, rungs...), func(o *outcome) string { return string(o.Rung) })
		},
		"rule":  func(n *node) check { return same(r.text(n), func(o *outcome) string { return o.Rule }) },
		"phase": func(n *node) check { return same(r.count(n), func(o *outcome) int { return o.Phase }) },
		"args":  func(n *node) check { return same(r.values(n), func(o *outcome) map[string]any { return o.Args }) },
		"identifiers": func(n *node) check {
			return same(r.values(n), func(o *outcome) map[string]any { return o.Identifiers })
		},
		"questions":        func(n *node) check { return same(set(r.texts(n)), (*outcome).questions) },
		"required_context": func(n *node) check { return same(set(r.texts(n)), (*outcome).requiredContext) },
		"flags":            func(n *node) check { return holds(r.words(n, flags...), true, (*outcome).hasFlag) },
		"not_flags":        func(n *node) check { return holds(r.words(n, flags...), false, (*outcome).hasFlag) },
		"reason":           func(n *node) check { return holds(r.texts(n), true, (*outcome).inReason) },
		"would":            r.would,
		"cited":            func(n *node) check { return recorded(same(r.texts(n), (*outcome).cited)) },
		"lost_by":          func(n *node) check { return recorded(same(r.texts(n), (*outcome).lostBy)) },
		"record":           func(n *node) check { return holds(r.texts(n), true, (*outcome).inRecord) },
		"not_in_record":    func(n *node) check { return holds(r.texts(n), false, (*outcome).inRecord) },
	}
}

func (r *reader) count(n *node) int {
	count, err := strconv.Atoi(n.text)
	if err != nil || count < 0 {
		r.fault(n, "expected a whole number, but this is %s", n.describe())
	}
	return count
}

// words refuses a misspelt word, such as a flag that not_flags would never find.
func (r *reader) words(n *node, known ...string) (names []string) {
	for _, name := range r.texts(n) {
		names = append(names, r.word(&node{place: n.place, text: name}, known...))
	}
	return names
}

func (r *reader) would(n *node) check {
	wanted := map[string]any{}
	r.object(n, "would", keys{
		"verdict": func(n *node) { wanted["verdict"] = r.word(n, verdicts...) },
		"rule":    func(n *node) { wanted["rule"] = r.text(n) },
		"ask":     func(n *node) { wanted["ask"] = r.boolean(n) },
	})
	return same(wanted, func(o *outcome) map[string]any {
		if o.Would == nil {
			return nil
		}
		got := map[string]any{"verdict": string(o.Would.Verdict), "rule": o.Would.Rule, "ask": o.Would.Ask}
		for key := range got {
			if len(wanted) > 0 && wanted[key] == nil {
				delete(got, key)
			}
		}
		return got
	})
}

func set(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

// same compares numbers by value, whatever their Go type or spelling.
func same[T any](wanted T, get func(*outcome) T) check {
	numbers := cmp.FilterValues(
		func(a, b any) bool { return jsonvalue.IsNumber(a) && jsonvalue.IsNumber(b) },
		cmp.Comparer(jsonvalue.Equal),
	)
	return func(o *outcome) string {
		got := get(o)
		diff := cmp.Diff(wanted, got, numbers, cmpopts.EquateEmpty())
		if diff == "" {
			return ""
		}
		if wantText, gotText := compact(wanted), compact(got); len(wantText)+len(gotText) <= 60 {
			return fmt.Sprintf("want %s, got %s", wantText, gotText)
		}
		// go-cmp varies its spaces, so that nobody relies on them.
		return "differs (-want +got):\n" + strings.TrimRight(strings.ReplaceAll(diff, "\u00a0", " "), "\n")
	}
}

func compact(value any) string {
	text, err := json.Marshal(value)
	if err != nil || string(text) == "null" {
		return "none"
	}
	return string(text)
}

// holds checks that each text is present, or that each is absent.
func holds(texts []string, present bool, find func(*outcome, string) (found bool, in string)) check {
	if len(texts) == 0 || present && strings.Join(texts, "") == "" {
		return nil
	}
	return func(o *outcome) string {
		for _, text := range texts {
			switch found, in := find(o, text); {
			case present && !found:
				return fmt.Sprintf("%q is not in %s", text, in)
			case found && !present:
				return fmt.Sprintf("%q is in %s", text, in)
			}
		}
		return ""
	}
}

// recorded opens the record for c, and fails where there is none.
func recorded(c check) check {
	return func(o *outcome) string {
		var err error
		if o.record, err = o.Record.Open(); err != nil {
			return fmt.Sprintf("the decision has no record that opens: %v", err)
		}
		return c(o)
	}
}
