package ladder_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder"
)

func needing(t *testing.T, condition string) *ladder.Engine {
	t.Helper()
	return newEngine(t, `
zone: z
default: allow
scope: {region: [eu, us]}
facts: {order: {type: map}}
policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: '`+condition+`'}]}]`)
}

func TestResolveFetchesWhatIsMissing(t *testing.T) {
	engine := needing(t, `facts.order.items[0].status == "sent" || facts.order["a b"] || args.n > 1 || scope.region == "us" || principal.attrs.new || resource == "x"`)
	known := object{
		"facts.order": object{"items": []any{object{}}}, "facts.order.items[0].status": "paid", `facts.order["a b"]`: false,
		"args.n": 1, "scope.region": "eu", "principal.attrs.new": false, "resource": "y",
	}
	fetched := object{}
	sent := action("x", object{"m": 2})
	d, err := engine.Resolve(t.Context(), sent, func(_ context.Context, need ladder.Need) (any, error) {
		fetched[need.Path] = known[need.Path]
		return known[need.Path], nil
	})
	if err != nil || !d.Proceed() {
		t.Fatalf("Resolve = %s, %v: %s", d.Next, err, d.Reason)
	}
	if diff := cmp.Diff(known, fetched) + cmp.Diff(object{"m": 2, "n": 1}, d.Args) + cmp.Diff(object{"m": 2}, sent.Args); diff != "" {
		t.Error(diff)
	}
}

func TestResolveEnds(t *testing.T) {
	errFetch := errors.New("no database")
	for name, tc := range map[string]struct {
		fetch     func() (any, error)
		decisions int
		fails     bool
	}{
		"nothing is found":    {func() (any, error) { return nil, nil }, 1, false},
		"ever more is needed": {func() (any, error) { return object{}, nil }, 1, false},
		"the fetch fails":     {func() (any, error) { return nil, errFetch }, 1, true},
		"the fetch panics":    {func() (any, error) { panic("no database") }, 1, true},
	} {
		engine := needing(t, "facts.order.a.b.c.d.e.f.g.h.i.j")
		d, err := engine.Resolve(t.Context(), action("x", nil), func(context.Context, ladder.Need) (any, error) { return tc.fetch() })
		page, _ := engine.Records(t.Context(), ladder.Query{})
		if d.Proceed() || len(d.RequiredContext) != 1 || (err != nil) != tc.fails || len(page.Records) != tc.decisions {
			t.Errorf("%s: %s after %d decisions, needing %v, %v", name, d.Next, len(page.Records), d.RequiredContext, err)
		}
	}
}

func TestResolveSatisfiesNoForm(t *testing.T) {
	engine := newEngine(t, "{zone: z, default: allow, actions: {pay: {guards: [{form: {iban: {type: text, required: true}}}]}}}")
	pay := action("pay", nil)
	pay.SetBy = map[string]ladder.Source{"iban": ladder.ByPerson}
	d, err := engine.Resolve(t.Context(), pay, func(context.Context, ladder.Need) (any, error) { return "XX00", nil })
	if err != nil || d.Proceed() || d.Rule != "form" {
		t.Errorf("Resolve = %s by %q, %v", d.Next, d.Rule, err)
	}
}

func TestResolveRefusesALookAlikeKeyInWhatItFetched(t *testing.T) {
	engine := newEngine(t, "{zone: z, default: allow, actions: {pay: {guards: [{require: args.order.total < 10}]}}}")
	d, err := engine.Resolve(t.Context(), action("pay", nil), func(context.Context, ladder.Need) (any, error) {
		return object{"total": 1, "Total": 99}, nil
	})
	if err != nil || d.Proceed() || !strings.Contains(d.Reason, "letter case") {
		t.Errorf("Resolve = %s (%s), %v", d.Next, d.Reason, err)
	}
}
