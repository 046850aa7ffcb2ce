package ladder_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// blockingOn is a policy with one rule on buying. how is its severity, or monitor.
func blockingOn(condition, how string) string {
	mode, severity := "enforce", how
	if how == "monitor" {
		mode, severity = how, enforced
	}
	return fmt.Sprintf(`
zone: z
default: allow
facts: {order: {type: map}, products: {type: map}}
policies: [{id: p, mode: %s, rules: [{id: r, statement: S., severity: %s, actions: [buy], when: '%s'}]}]`, mode, severity, condition)
}

const enforced = "hard_block"

func decisionsIn(t *testing.T, engine *ladder.Engine) int {
	t.Helper()
	page, err := engine.Records(t.Context(), ladder.Query{})
	if err != nil {
		t.Fatal(err)
	}
	return len(page.Records)
}

// summary says what a decision did, and what monitored rules would have.
func summary(d ladder.Decision) string {
	switch {
	case d.Would != nil:
		return fmt.Sprint(d.Next, ", would be ", d.Would.Verdict)
	case d.Has(record.FlagWarning):
		return fmt.Sprint(d.Next, " with a warning")
	}
	return string(d.Next)
}

func TestAFactIsFetchedOnceWhenItIsRead(t *testing.T) {
	held, clean := object{"fraud_hold": true, "total": 5}, object{"total": 5}
	for _, tc := range []struct {
		condition, how string
		order          any
		want           string
		fetches        int
	}{
		{"has(facts.order.fraud_hold)", enforced, held, "refuse", 1},
		{"has(facts.order.fraud_hold)", enforced, clean, "run", 1},
		{"has(facts.order)", enforced, nil, "run", 1},
		{"has(facts.order)", enforced, (*refundInput)(nil), "run", 1},
		{"has(facts.order)", enforced, object(nil), "run", 1},
		{`"order" in facts`, enforced, held, "refuse", 1},
		{"facts.?order.?fraud_hold.orValue(false)", enforced, held, "refuse", 1},
		{"facts.order.total > 9 || facts.order.total < 1", enforced, clean, "run", 1},
		{"facts.order.total > 9 || facts.order.total < 1", enforced, nil, "refuse", 1},
		{"args.n > 1 && facts.order.total > 1", enforced, clean, "run", 0},
		{"has(facts.order.fraud_hold)", "monitor", held, "run, would be blocked", 1},
		{"facts.order.total > 9", "monitor", clean, "run", 1},
		{"facts.order.total > 1", "informative", clean, "run with a warning", 1},
		{"facts.order.total > 9", "informative", clean, "run", 1},
	} {
		for _, way := range []string{"WithFact", "Resolve"} {
			t.Run(way+" "+tc.condition, func(t *testing.T) {
				fetches := 0
				fetch := func() any { fetches++; return tc.order }
				var (
					engine *ladder.Engine
					d      ladder.Decision
					err    error
				)
				buy, policy := action("buy", object{"n": 1}), blockingOn(tc.condition, tc.how)
				if way == "Resolve" {
					engine = newEngine(t, policy)
					d, err = engine.Resolve(t.Context(), buy, func(context.Context, ladder.Need) (any, error) { return fetch(), nil })
				} else {
					engine = newEngine(t, policy, ladder.WithFact("order", func(context.Context, ladder.Call) (any, error) { return fetch(), nil }))
					d, err = engine.Decide(t.Context(), buy)
				}
				if err != nil || summary(d) != tc.want || fetches != tc.fetches || decisionsIn(t, engine) != 1 {
					t.Errorf("%s, %v, with %d fetches and %d records; want %s with %d fetches", summary(d), err, fetches, decisionsIn(t, engine), tc.want, tc.fetches)
				}
			})
		}
	}
}

func TestASourceIsAskedAnewForEachDecisionThatLacksItsFact(t *testing.T) {
	var asked []any
	engine := newEngine(t, blockingOn("facts.order.total > 9", enforced), ladder.WithFact("order", func(_ context.Context, call ladder.Call) (any, error) {
		asked = append(asked, call.Action.Args["id"])
		return struct {
			Total int `json:"total"`
		}{5}, nil
	}))
	decide(t, engine, action("buy", object{"id": "A"}), ladder.Run)
	decide(t, engine, action("buy", object{"id": "A"}), ladder.Run)
	decide(t, engine, action("browse", object{"id": "B"}), ladder.Run)
	given := action("buy", object{"id": "C"})
	given.Facts = object{"order": object{"total": 10}}
	decide(t, engine, given, ladder.Refuse)
	if diff := cmp.Diff([]any{"A", "A"}, asked); diff != "" {
		t.Error(diff)
	}
}

func TestAFailingSourceIsUndecidedAndNotAbsent(t *testing.T) {
	for name, fetch := range map[string]ladder.FactFunc{
		"an error":       func(context.Context, ladder.Call) (any, error) { return nil, errors.New("password hunter2") },
		"a panic":        func(context.Context, ladder.Call) (any, error) { panic("password hunter2") },
		"the wrong type": func(context.Context, ladder.Call) (any, error) { return "hunter2", nil },
		"no JSON value":  func(context.Context, ladder.Call) (any, error) { return func() {}, nil },
	} {
		t.Run(name, func(t *testing.T) {
			engine := newEngine(t, blockingOn("has(facts.order.fraud_hold)", enforced), ladder.WithFact("order", fetch))
			d := decide(t, engine, action("buy", nil), ladder.Refuse)
			undecided := open(t, d.Record).Undecided
			if len(undecided) != 1 || undecided[0].Cause != "error" || !strings.Contains(d.Reason, "facts.order") || strings.Contains(string(d.Record), "hunter2") {
				t.Errorf("undecided: %+v; reason: %s", undecided, d.Reason)
			}
			if d.HostErr == nil && name != "the wrong type" {
				t.Error("the host is not told why")
			}
		})
	}
}

func TestAKeyedSourceIsAskedForEachKeyThatIsRead(t *testing.T) {
	products := object{"a": object{"price": 5}, "b": object{"price": 50}}
	for _, tc := range []struct {
		condition string
		want      record.Next
		keys      string
	}{
		{"facts.products[args.id].price > 9 || facts.products.a.price < 1", ladder.Run, "a"},
		{"args.ids.exists(id, facts.products[id].price > 9)", ladder.Refuse, "a b"},
		{"!(args.id in facts.products)", ladder.Run, "a"},
		{"has(facts.products.none)", ladder.Run, "none"},
		{`facts.products["none"].price > 9`, ladder.Refuse, "none"},
		{"has(facts.products.broken)", ladder.Refuse, "broken"},
		// The whole map is not to be had, and must not pass for empty.
		{"size(facts.products) > 0", ladder.Refuse, ""},
		{`facts.products.exists(id, id == "b")`, ladder.Refuse, ""},
	} {
		t.Run(tc.condition, func(t *testing.T) {
			var keys []string
			engine := newEngine(t, blockingOn(tc.condition, enforced), ladder.WithKeyedFact("products", func(_ context.Context, _ ladder.Call, key string) (any, error) {
				keys = append(keys, key)
				if key == "broken" {
					return nil, errors.New("no database")
				}
				return products[key], nil
			}))
			decide(t, engine, action("buy", object{"id": "a", "ids": []string{"a", "a", "b"}}), tc.want)
			if got := strings.Join(keys, " "); got != tc.keys {
				t.Errorf("asked for %q, want %q", got, tc.keys)
			}
		})
	}
}

func TestADecisionFetchesAtMostAThousandKeys(t *testing.T) {
	for keys, want := range map[int]record.Next{1000: ladder.Run, 1001: ladder.Refuse} {
		fetches, ids := 0, make([]string, keys)
		for i := range ids {
			ids[i] = fmt.Sprint(i)
		}
		engine := newEngine(t, blockingOn("args.ids.exists(id, facts.products[id])", enforced),
			ladder.WithKeyedFact("products", func(context.Context, ladder.Call, string) (any, error) { fetches++; return false, nil }))
		decide(t, engine, action("buy", object{"ids": ids}), want)
		if fetches != 1000 {
			t.Errorf("%d fetches for %d keys", fetches, keys)
		}
	}
}

// The source itself decides in the same session, which would hang under a lock.
// That also makes the first commit conflict, and the second try fetches nothing.
func TestASourceRunsOnceAndWithNoLockHeld(t *testing.T) {
	var engine *ladder.Engine
	fetches, conflicts := 0, 0
	engine = newEngine(t, `
zone: z
default: allow
facts: {order: {type: map}, calls: {type: number, about: session, keep: sum, evidence: [{from: look, at: start, value: "1"}]}}
actions: {buy: {guards: [{require: facts.calls < 5 && facts.order.total < 9}]}}`,
		ladder.WithStore(afterCommit{store.NewMemory(), func(_ store.Commit, err error) error {
			if errors.Is(err, store.ErrConflict) {
				conflicts++
			}
			return err
		}}),
		ladder.WithFact("order", func(ctx context.Context, _ ladder.Call) (any, error) {
			fetches++
			_, err := engine.Decide(ctx, action("look", nil))
			return object{"total": 5}, err
		}))
	decide(t, engine, action("buy", nil), ladder.Run)
	if fetches != 1 || conflicts != 1 {
		t.Errorf("%d fetches and %d conflicts, want one of each", fetches, conflicts)
	}
}

func TestNewRefusesASourceThatCannotServe(t *testing.T) {
	policy := parse(t, "{zone: z, facts: {total: {type: number}}}")
	for want, option := range map[string]ladder.Option{
		"totl":     ladder.WithFact("totl", func(context.Context, ladder.Call) (any, error) { return 1, nil }),
		"total":    ladder.WithKeyedFact("total", func(context.Context, ladder.Call, string) (any, error) { return 1, nil }),
		"WithFact": ladder.WithFact("total", nil),
	} {
		if _, err := ladder.New(policy, option); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New = %v, want an error that names %s", err, want)
		}
	}
}
