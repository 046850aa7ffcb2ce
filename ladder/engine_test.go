package ladder_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const capPolicy = `
zone: z
default: allow
ask: {behavior: hold}
facts: {tier: {type: string, values: [basic, gold]}, signed: {type: bool, ask: "Is it signed?"}}
policies:
  - id: p
    rules:
      - {id: cap, statement: The cap is 100., rationale: Agreed with finance., severity: hard_block, derogation_allowed: true, actions: [pay], when: args.amount > 100}
      - {id: signed, statement: Contracts are signed., severity: hard_block, actions: [file], when: "!facts.signed"}
`

func TestZeroDecisionDoesNotProceed(t *testing.T) {
	if (ladder.Decision{}).Proceed() {
		t.Error("the zero Decision proceeds")
	}
}

func TestNewSaysAllThatIsLacking(t *testing.T) {
	_, err := ladder.New(parse(t, `
zone: z
actions:
  pay:
    args: {pin: {type: string, sensitive: true}}
    guards: [{check: eligible}, {update: {fee: quote}}, {policy: fraud}, {policy: daily}, {require: size(effects) < 3}]
reusable: {fraud: {smart: model}, daily: {budget: {limit: 1, window: day}}}
`))
	for _, want := range []string{"eligible", "quote", "model", "Observer", "WithStore", "WithDigestKey"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New's error %q does not name %s", err, want)
		}
	}
}

func TestNewRefusesWhatIsNil(t *testing.T) {
	for i, option := range []ladder.Option{
		nil, ladder.WithStore(nil), ladder.WithObserver(nil), ladder.WithSigner(nil), ladder.WithCheck("c", nil),
		ladder.WithDigestKey([]byte("short")), ladder.WithNamespace(""),
	} {
		if _, err := ladder.New(parse(t, capPolicy), option); err == nil {
			t.Errorf("option %d was taken", i)
		}
	}
	for _, policy := range []*ladder.Policy{nil, {}} {
		if _, err := ladder.New(policy); err == nil {
			t.Errorf("New(%v) made an engine", policy)
		}
	}
}

func TestAnOldRecordShowsItsRuleAfterSwap(t *testing.T) {
	ctx, engine := t.Context(), newEngine(t, capPolicy)
	old := decide(t, engine, action("pay", object{"amount": 150}), ladder.Refuse)
	if err := engine.Swap(ctx, parse(t, strings.ReplaceAll(capPolicy, "100", "200")), "owner", "A higher cap."); err != nil {
		t.Fatal(err)
	}
	decide(t, engine, action("pay", object{"amount": 150}), ladder.Run)

	sealed, err := engine.Record(ctx, old.ID)
	if err != nil {
		t.Fatal(err)
	}
	prose, err := record.Explain(sealed)
	if err != nil || !strings.Contains(prose, "The cap is 100.") || !strings.Contains(prose, "Agreed with finance.") {
		t.Errorf("Explain = %q, %v", prose, err)
	}
	text, err := engine.PolicyText(ctx, open(t, sealed).PolicyVersion)
	if err != nil || !strings.Contains(text, "The cap is 100.") {
		t.Errorf("PolicyText = %q, %v", text, err)
	}
	if _, err := engine.PolicyText(ctx, "pv-none"); !errors.Is(err, ladder.ErrNotFound) {
		t.Errorf("PolicyText of no version: %v", err)
	}
}

func TestAFailedSwapLeavesTheOldPolicy(t *testing.T) {
	s := &flakyStore{Store: store.NewMemory()}
	engine := newEngine(t, capPolicy, ladder.WithStore(s))
	for name, policy := range map[string]*ladder.Policy{
		"no policy":          nil,
		"a missing function": parse(t, "{zone: z, default: allow, actions: {x: {guards: [{check: absent}]}}}"),
		"another zone":       parse(t, "{zone: other, default: allow}"),
	} {
		if err := engine.Swap(t.Context(), policy, "owner", ""); err == nil {
			t.Errorf("%s was swapped in", name)
		}
	}
	s.failAt(1)
	if err := engine.Swap(t.Context(), parse(t, "{zone: z, default: allow}"), "owner", ""); !errors.Is(err, errDown) {
		t.Errorf("Swap on a dead store: %v", err)
	}
	decide(t, engine, action("pay", object{"amount": 150}), ladder.Refuse)
}

func TestCheckAndDecideWriteTheSameRecord(t *testing.T) {
	misshapen := action("pay", object{"amount": 1})
	misshapen.Facts = object{"tier": "tin"}
	for _, tc := range []struct {
		action ladder.Action
		want   error
	}{
		{action("pay", object{"amount": 1}), nil},
		{action("pay", object{"amount": 150}), nil},
		{action("pay", nil), ladder.ErrMissing},
		{misshapen, ladder.ErrShape},
		{action("file", nil), ladder.ErrQuestion},
	} {
		decided, err := newEngine(t, capPolicy).Decide(t.Context(), tc.action)
		if err != nil {
			t.Fatal(err)
		}
		checked, err := newEngine(t, capPolicy).Check(t.Context(), tc.action)
		if !errors.Is(err, tc.want) {
			t.Errorf("Check = %v, want %v", err, tc.want)
		}
		ignore := cmpopts.IgnoreFields(record.Record{}, "ID", "NormativeHash")
		if diff := cmp.Diff(open(t, decided.Record), open(t, checked.Record), ignore); diff != "" {
			t.Errorf("the records differ (-Decide +Check):\n%s", diff)
		}
	}
}

func TestTheCallersMapsAreNeitherChangedNorKept(t *testing.T) {
	meddle := func(_ context.Context, call ladder.Call) (any, error) {
		call.Action.Args["order"].(object)["id"] = "meddled"
		call.Params["rate"] = 0
		return 3, nil
	}
	engine := newEngine(t, `
zone: z
default: allow
actions: {pay: {params: {rate: 1}, guards: [{require: params.rate == 1}, {update: {fee: quote}}, {approval: {}}]}}
`, ladder.WithUpdate("quote", meddle))
	args := func() object { return object{"fee": 0, "order": object{"id": "A"}} }

	sent := args()
	d := decide(t, engine, action("pay", sent), ladder.Wait)
	if diff := cmp.Diff(args(), sent); diff != "" {
		t.Errorf("the caller's args changed:\n%s", diff)
	}
	sent["order"].(object)["id"] = "B"
	if diff := cmp.Diff(object{"fee": 3, "order": object{"id": "A"}}, d.Args); diff != "" {
		t.Errorf("the decision's args:\n%s", diff)
	}
	approve(t, engine, d.Review)
	decide(t, engine, action("pay", args()), ladder.Run)
}

func TestAMalformedActionIsATypedError(t *testing.T) {
	cyclic := object{}
	cyclic["self"] = cyclic
	many := ladder.ObserverFunc(func(_ context.Context, a ladder.Action) (ladder.Observation, error) {
		return ladder.Observation{Effects: make([]ladder.Effect, a.Args["effects"].(int))}, nil
	})
	engine := newEngine(t, capPolicy, ladder.WithObserver(many))
	decide(t, engine, action("x", object{"effects": 1000}), ladder.Run)

	for want, a := range map[string]ladder.Action{
		"name":   action("", nil),
		"64":     action("x", cyclic),
		"16 MiB": action("x", object{"text": strings.Repeat("x", 16<<20)}),
		"chan":   action("x", object{"c": make(chan int)}),
		"1,000":  action("x", object{"effects": 1001}),
	} {
		d, err := engine.Decide(t.Context(), a)
		if _, typed := errors.AsType[*ladder.MalformedError](err); !typed || !strings.Contains(d.Reason, want) {
			t.Errorf("error %v, reason %q; want a MalformedError that names %s", err, d.Reason, want)
		}
		if d.Verdict != ladder.Blocked || d.Next != ladder.Refuse {
			t.Errorf("%s: the decision is %s, %s", want, d.Verdict, d.Next)
		}
	}
}

func TestTheJournalSaysWhoAndWhy(t *testing.T) {
	ctx, engine := t.Context(), newEngine(t, capPolicy)
	id, err := engine.Override(ctx, ladder.Override{Rules: []string{"cap"}, Principal: "agent", For: 1e9, By: "head", Reason: "Quarter end."})
	if err != nil {
		t.Fatal(err)
	}
	d := decide(t, engine, action("pay", object{"amount": 150}), ladder.Run)
	if got := open(t, d.Record).Overrides; !cmp.Equal(got, []string{id}) {
		t.Errorf("the record's overrides are %v, want %s", got, id)
	}
	if err := errors.Join(
		engine.Report(ctx, ladder.Report{Decision: d.ID, Outcome: ladder.Done}),
		engine.Report(ctx, ladder.Report{Decision: d.ID, Outcome: ladder.Failed}),
		engine.Revoke(ctx, id, "head", "Over."),
		engine.Swap(ctx, parse(t, "zone: z"), "owner", "Closed."),
	); err != nil {
		t.Fatal(err)
	}
	if err := engine.Revoke(ctx, id, "head", "Again."); !errors.Is(err, ladder.ErrNotFound) {
		t.Errorf("a second Revoke: %v", err)
	}

	page, err := engine.Journal(ctx, ladder.Query{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, sealed := range page.Records {
		if event, err := sealed.Event(); err == nil {
			got = append(got, fmt.Sprint(event.Kind, " ", event.By, " ", event.Reason, event.Result))
		}
	}
	want := []string{"swap owner Closed.", "revocation head Over.", "report  done", "override head Quarter end."}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if page, err := engine.Records(ctx, ladder.Query{}); err != nil || len(page.Records) != 1 {
		t.Errorf("Records gave %d, %v; want the one decision", len(page.Records), err)
	}
}

func TestNamespacesSeeNothingOfOneAnother(t *testing.T) {
	const once = "{zone: z, default: allow, actions: {pay: {guards: [{policy: b}]}}, reusable: {b: {budget: {limit: 1, window: day}}}}"
	shared := ladder.WithStore(store.NewMemory())
	a, b := newEngine(t, once, shared, ladder.WithNamespace("a")), newEngine(t, once, shared, ladder.WithNamespace("b"))
	d := decide(t, a, action("pay", nil), ladder.Run)
	decide(t, a, action("pay", nil), ladder.Refuse)
	decide(t, b, action("pay", nil), ladder.Run)
	if _, err := b.Record(t.Context(), d.ID); !errors.Is(err, ladder.ErrNotFound) {
		t.Errorf("another namespace's record: %v", err)
	}
}
