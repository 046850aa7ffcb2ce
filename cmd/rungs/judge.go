package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// A judge decides recorded actions again, by the rules of a policy alone.
type judge struct {
	policy *ladder.Policy
	doc    *document
	// The engines run rulesAlone, the policy without its guards, at the time now.
	// There is one for each set of sources that records have needed.
	rulesAlone *ladder.Policy
	options    []ladder.Option
	engines    map[string]*ladder.Engine
	now        time.Time
	facts      recall

	guarded, builtin bool
}

func newJudge(p *ladder.Policy, b builtins) (j *judge, err error) {
	j = &judge{policy: p, builtin: b.on, engines: map[string]*ladder.Engine{}, facts: recall{policy: p}}
	options, err := b.options()
	if err != nil {
		return nil, err
	}
	j.doc, err = readDocument(p)
	if err != nil {
		return nil, err
	}
	j.guarded = j.doc.disableGuards()
	text, err := json.Marshal(j.doc)
	if err != nil {
		return nil, err
	}
	j.rulesAlone, err = ladder.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the rules do not load without the guards: %w", err)
	}
	j.options = append([]ladder.Option{
		ladder.WithClock(ladder.ClockFunc(func() time.Time { return j.now })),
		ladder.WithStore(forgetful{store.NewMemory()}),
		ladder.WithDigestKey([]byte(rand.Text())),
		ladder.WithObserver(ladder.ObserverFunc(seeNothing)),
	}, options...)
	_, err = j.engine(nil)
	return j, err
}

// engine returns one with sources for these facts: keyed ones where that is true.
func (j *judge) engine(sources map[string]bool) (_ *ladder.Engine, err error) {
	key := fmt.Sprint(sources) // which sorts them
	if j.engines[key] == nil {
		options := slices.Clone(j.options)
		for name, keyed := range sources {
			options = append(options, j.facts.source(name, keyed))
		}
		j.engines[key], err = ladder.New(j.rulesAlone, options...)
	}
	return j.engines[key], err
}

// decide returns the record that the rules alone give an old one's action.
func (j *judge) decide(ctx context.Context, old *record.Record) (*record.Record, error) {
	action, sources := j.facts.begin(j.doc, old)
	action.Playbook, j.now = "", old.Time
	engine, err := j.engine(sources)
	if err != nil {
		return nil, err
	}
	decision, err := engine.Decide(ctx, action)
	if err != nil {
		return nil, err
	}
	return decision.Record.Open()
}

// disableGuards keeps the types that the guards declare, and reports whether there were any guards.
func (d *document) disableGuards() (some bool) {
	_, written := d.guards()
	for _, g := range written {
		g.Mode = severity.Disabled
	}
	for name, a := range d.Actions {
		a.Closed = false // a recorded action also has the arguments that guards set
		d.Actions[name] = a
		for name, arg := range a.Args {
			arg.Required, arg.SetBy = false, ""
			a.Args[name] = arg
		}
	}
	return len(written) > 0 || len(d.Playbooks) > 0
}

// forgetful keeps one record's replay from bearing on the next.
type forgetful struct{ ladder.Store }

func (forgetful) Commit(context.Context, string, store.Commit) error { return nil }

func seeNothing(context.Context, ladder.Action) (ladder.Observation, error) {
	return ladder.Observation{}, nil
}

// rejudge returns the outcome under the policy's rules and the record's guards,
// or else what the record lacks.
func (j *judge) rejudge(ctx context.Context, old *record.Record) (_ record.Outcome, lacks string) {
	if old.WholeAction == nil {
		return record.Outcome{}, "the record has no whole action: see decide -whole and WithWholeActions"
	}
	now, err := j.decide(ctx, old)
	if err != nil {
		return record.Outcome{}, "the action cannot be decided: " + err.Error()
	}
	lacks = j.lackingInput(old, now)
	if lacks == "" {
		lacks = lackingState(old, now)
	}
	answered := old.Has(record.FlagApproved) || old.Has(record.FlagConfirmed)
	if hold := recordedGuard(old, record.GuardHeld); hold != nil && now.Verdict == record.Allowed && !answered {
		return record.Outcome{Verdict: record.ApprovalRequired, Rule: hold.Name, Phase: pipeline.PhaseApproval}, lacks
	}
	return now.Outcome, lacks
}

// lackingState says what decided the record that the rules cannot see, where
// that hides what the verdict would be.
func lackingState(old, now *record.Record) string {
	outright := now.Verdict == record.Blocked && len(now.Questions) == 0
	stillAllowed := now.Verdict == record.Allowed && old.Verdict == record.Allowed
	refusal := recordedGuard(old, record.GuardRefused)
	switch {
	case now.Verdict != record.Allowed && wasLifted(old, now.Rule):
		return "an override lifted " + now.Rule
	case outright || stillAllowed:
		return ""
	case refusal != nil && refusal.Phase <= pipeline.PhaseArguments:
		return fmt.Sprintf("the guard %s refused it before the rules ran", refusal.Name)
	case refusal != nil:
		return fmt.Sprintf("the %s guard %s refused it", refusal.Kind, refusal.Name)
	case len(old.Answers) > 0:
		return "a reviewer's answer decided it"
	case len(now.Questions) > 0 && len(old.Questions) == 0 && (old.Rung == record.RungDeclaration || old.Rung == record.RungFallback):
		return "the agent's answers and the session's evidence decided it"
	}
	return ""
}

func wasLifted(r *record.Record, rule string) bool {
	return slices.ContainsFunc(r.PrecedenceTrace, func(c record.Citation) bool { return c.Lifted && c.Rule == rule }) ||
		slices.ContainsFunc(r.Undecided, func(u record.Undecided) bool { return u.Lifted && u.Rule == rule })
}

// recordedGuard returns the first enforced guard with that result, or nil.
func recordedGuard(r *record.Record, result record.GuardResult) *record.GuardStep {
	for i, step := range r.Guards {
		if step.Result == result && !step.Monitored {
			return &r.Guards[i]
		}
	}
	return nil
}
