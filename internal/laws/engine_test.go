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

	calls, fetched, reviews, overrides []string
	passed                             []passed
	open                               []ladder.Review
	refusals                           int
	last                               ladder.Decision
}

// A passed is an attempt that was let through.
type passed struct {
	decision string
	action   ladder.Action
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
		ladder.WithDigestKey([]byte("sixteen or more bytes")),
	}
	for name, abilities := range agents {
		options = append(options, ladder.WithAgent(name, abilities))
	}
	if r.host.Observer != nil {
		options = append(options, ladder.WithObserver(ladder.ObserverFunc(func(_ context.Context, a ladder.Action) (ladder.Observation, error) {
			seen := r.host.observe(a)
			return ladder.Observation{Effects: slices.Clone(seen.Effects), Facts: merged(seen.Facts)}, seen.Fails.act()
		})))
	}
	if r.host.Classifier != nil {
		options = append(options, ladder.WithClassifier(ladder.ClassifierFunc(func(_ context.Context, a ladder.Action) (string, error) {
			return r.host.Classifier[a.Name], standIn(r.host.Classifier[a.Name]).act()
		})))
	}
	for name := range r.host.Check {
		options = append(options, ladder.WithCheck(name, func(_ context.Context, call ladder.Call) error {
			r.calls = append(r.calls, name)
			if r.host.Check[name] == "refuse" {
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
	if r.host.Facts != nil {
		options = append(options,
			ladder.WithFact("total", func(context.Context, ladder.Call) (any, error) { return r.fetch("total") }),
			ladder.WithKeyedFact("stock", func(_ context.Context, _ ladder.Call, key string) (any, error) { return r.fetch("stock." + key) }))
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

func (r *rig) fetch(name string) (any, error) {
	r.fetched = append(r.fetched, name)
	value, _ := r.host.Facts[name].value()
	return value, r.host.Facts[name].act()
}

// refusal quotes each part of the action in turn.
func (r *rig) refusal(a ladder.Action) error {
	parts := []any{a.Args["note"], a.Facts["memo"], a.Principal.Attrs["note"], a.Reply, a.Declaration["note"], a.Args["pin"], planted}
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
	r.open, out.Err = open, out.Err || err != nil
	return out
}

func (r *rig) call(s step) (out outcome) {
	ctx := context.Background()
	var err error
	r.calls, r.fetched = nil, nil
	switch {
	case s.Decide != nil:
		out, err = r.outcome(r.engine.Decide(ctx, *s.Decide))
	case s.Check != nil:
		out, err = r.outcome(r.engine.Check(ctx, *s.Check))
	case s.Preview != nil:
		out, err = r.outcome(r.engine.Preview(ctx, *s.Preview))
	case s.Report != nil:
		err = r.engine.Report(ctx, r.report(*s.Report))
	case s.Answer != nil:
		id, _ := back(r.reviews, s.Answer.Back)
		err = r.engine.Answer(ctx, id, ladder.Answer{By: s.Answer.By, Approve: s.Answer.Approve, Reach: ladder.Reach(s.Answer.Reach)})
	case s.Withdraw != nil:
		id, _ := back(r.reviews, s.Withdraw.Back)
		err = r.engine.Withdraw(ctx, id, s.Withdraw.By.ID, "Given up.")
	case s.Retract != nil:
		id, _ := back(r.reviews, s.Retract.Back)
		err = r.engine.Retract(ctx, id, s.Retract.By, "A mistake.")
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
	if out.letThrough() {
		r.passed = append(r.passed, passed{r.last.ID, *s.action()})
	}
	out.Err = err != nil
	return out
}

func (r *rig) report(on report) ladder.Report {
	p, _ := back(r.passed, on.Back)
	report := ladder.Report{Decision: p.decision, Outcome: ladder.Done, Result: on.Result}
	if on.Failed {
		report.Outcome = ladder.Failed
	} else if on.Cancelled {
		report.Outcome = ladder.Cancelled
	}
	if on.ByID && p.action.ID != "" {
		report.Decision, report.Session, report.ID = "", p.action.Session, p.action.ID
		if !on.Anonymous {
			report.Principal = p.action.Principal.ID
		}
	}
	return report
}

func (r *rig) grant(ctx context.Context, o *override) error {
	id, err := r.engine.Override(ctx, ladder.Override{
		Rules: o.Rules, Scope: o.Scope, Principal: o.Principal, Resource: o.Resource, For: time.Duration(o.For), By: o.By, Reason: "Needed.",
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
		Calls: r.calls, Fetched: r.fetched, Review: r.number(d.Review),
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
	slices.Sort(out.Fetched)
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
	out.Repeats = slices.IndexFunc(r.passed, func(p passed) bool { return p.decision == d.ID }) + 1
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
