package laws

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// planted is in the errors and panics of the host's functions.
const planted = "walrus"

// A rig takes the real engine through a scenario.
type rig struct {
	engine *ladder.Engine
	host   host
	now    time.Time

	calls                      []string
	passed, reviews, overrides []string
	refusals                   int
	last                       ladder.Decision
}

func newRig(s scenario, more ...ladder.Option) (*rig, error) {
	policy, err := load(s.Policy)
	if err != nil {
		return nil, err
	}
	r := &rig{host: s.Host, now: start}
	r.engine, err = ladder.New(policy, append(r.options(), more...)...)
	return r, err
}

// loaded spares the tests that replay a scenario most of their time.
var loaded = map[*zone]*ladder.Policy{}

func load(z *zone) (policy *ladder.Policy, err error) {
	if len(loaded) > 64 {
		clear(loaded)
	}
	if loaded[z] == nil {
		loaded[z], err = ladder.Parse([]byte(text(z)))
	}
	return loaded[z], err
}

func (r *rig) options() []ladder.Option {
	options := []ladder.Option{
		ladder.WithStore(store.NewMemory()),
		ladder.WithClock(ladder.ClockFunc(func() time.Time { return r.now })),
		ladder.WithObserver(ladder.ObserverFunc(func(_ context.Context, a ladder.Action) (ladder.Observation, error) {
			seen := r.host.Observer[a.Name]
			return ladder.Observation{Effects: slices.Clone(seen.Effects), Facts: merged(seen.Facts)}, seen.Fails.act()
		})),
	}
	if r.host.Classifier != nil {
		options = append(options, ladder.WithClassifier(ladder.ClassifierFunc(func(_ context.Context, a ladder.Action) (string, error) {
			return r.host.Classifier[a.Name], standIn(r.host.Classifier[a.Name]).act()
		})))
	}
	for name := range r.host.Check {
		options = append(options, ladder.WithCheck(name, func(_ context.Context, call ladder.Call) error {
			if r.calls = append(r.calls, name); r.host.Check[name] == "refuse" {
				return r.refusal(call.Action)
			}
			return r.host.Check[name].act()
		}))
	}
	for name := range r.host.Update {
		options = append(options, ladder.WithUpdate(name, func(context.Context, ladder.Call) (any, error) {
			r.calls = append(r.calls, name)
			value, _ := r.host.Update[name].value()
			return value, r.host.Update[name].act()
		}))
	}
	for name := range r.host.Smart {
		options = append(options, ladder.WithSmart(name, func(context.Context, ladder.Call) (ladder.Opinion, error) {
			r.calls = append(r.calls, name)
			if err := r.host.Smart[name].act(); err != nil {
				return ladder.OpinionPass, err // the error must win
			}
			return ladder.Opinion(r.host.Smart[name]), nil
		}))
	}
	return options
}

// refusal quotes each part of the action in turn.
func (r *rig) refusal(a ladder.Action) error {
	parts := []any{a.Args["note"], a.Facts["memo"], a.Principal.Attrs["note"], a.Reply, a.Declaration["note"]}
	r.refusals++
	return ladder.Refusal(fmt.Sprint(parts[r.refusals%len(parts)]))
}

// act fails or panics, if that is what the stand-in does.
func (s standIn) act() error {
	switch s {
	case "panic":
		panic("a " + planted + " panicked")
	case "fail":
		return errors.New("a " + planted + " failed")
	}
	return nil
}

// do takes a step, and lists the reviews that are then open.
func (r *rig) do(s step) outcome {
	out := r.call(s)
	open, err := r.engine.Reviews(context.Background(), "")
	slices.SortFunc(open, func(a, b ladder.Review) int { return r.number(a.ID) - r.number(b.ID) })
	for _, review := range open {
		var grounds []string
		for _, g := range review.Grounds {
			grounds = append(grounds, g.Rule)
		}
		out.Open = append(out.Open, showReview(r.number(review.ID), grounds, review.Roles, review.Awaiting))
	}
	out.Err = out.Err || err != nil
	return out
}

func (r *rig) call(s step) (out outcome) {
	ctx := context.Background()
	var err error
	switch r.calls = nil; {
	case s.Decide != nil:
		out, err = r.outcome(r.engine.Decide(ctx, *s.Decide))
	case s.Check != nil:
		out, err = r.outcome(r.engine.Check(ctx, *s.Check))
	case s.Preview != nil:
		out, err = r.outcome(r.engine.Preview(ctx, *s.Preview))
	case s.Report != nil:
		id, _ := back(r.passed, s.Report.Back)
		ending := ladder.Done
		if s.Report.Failed {
			ending = ladder.Failed
		} else if s.Report.Cancelled {
			ending = ladder.Cancelled
		}
		err = r.engine.Report(ctx, ladder.Report{Decision: id, Outcome: ending, Result: s.Report.Result})
	case s.Answer != nil:
		id, _ := back(r.reviews, s.Answer.Back)
		err = r.engine.Answer(ctx, id, ladder.Answer{By: s.Answer.By, Approve: s.Answer.Approve, Reach: ladder.Reach(s.Answer.Reach)})
	case s.Override != nil:
		err = r.grant(ctx, s.Override)
	case s.Revoke:
		id, _ := back(r.overrides, 0)
		err = r.engine.Revoke(ctx, id, "owner", "Over.")
	case s.Swap != nil:
		policy, fault := load(s.Swap)
		err = cmp.Or(fault, r.engine.Swap(ctx, policy, "owner", "Revised."))
	case s.Host != nil:
		r.host = *s.Host
	default:
		r.now = r.now.Add(time.Duration(s.Advance))
	}
	out.Err = err != nil
	return out
}

func (r *rig) grant(ctx context.Context, o *override) error {
	id, err := r.engine.Override(ctx, ladder.Override{
		Rules: o.Rules, Scope: o.Scope, Principal: o.Principal, Resource: o.Resource, For: time.Duration(o.For), By: "owner", Reason: "Needed.",
	})
	if err == nil {
		r.overrides = append(r.overrides, id)
	}
	return err
}

// number counts reviews from 1, as they are first seen.
func (r *rig) number(review string) int {
	if review != "" && !slices.Contains(r.reviews, review) {
		r.reviews = append(r.reviews, review)
	}
	return slices.Index(r.reviews, review) + 1
}

func (r *rig) outcome(d ladder.Decision, err error) (outcome, error) {
	r.last = d
	out := outcome{
		Verdict: string(d.Verdict), Next: string(d.Next), Rule: d.Rule, Rung: string(d.Rung), Phase: d.Phase,
		Args: wholeNumbers(d.Args), Identifiers: d.Identifiers, Would: *cmp.Or(d.Would, &record.Would{}),
		Calls: r.calls, Review: r.number(d.Review),
	}
	for _, flag := range d.Flags {
		out.Flags = append(out.Flags, string(flag))
	}
	for _, q := range d.Questions {
		out.Questions = append(out.Questions, q.ID)
	}
	for _, need := range d.RequiredContext {
		out.Needs = append(out.Needs, need.Path)
	}
	slices.Sort(out.Flags)
	slices.Sort(out.Questions)
	slices.Sort(out.Needs)
	if d.Record != "" {
		var cited struct {
			IDs []string `json:"cited_entry_ids"`
		}
		err = cmp.Or(err, json.Unmarshal([]byte(d.Record), &cited))
		out.Cited = cited.IDs
	}
	if d.LetThrough() && !d.Has(record.FlagRepeat) {
		r.passed = append(r.passed, d.ID)
	}
	return out, err
}

func mustRig(t *testing.T, s scenario, more ...ladder.Option) *rig {
	t.Helper()
	r, err := newRig(s, more...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
