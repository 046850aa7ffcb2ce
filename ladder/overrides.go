package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// A grant is an override as it is stored: under its id, and in a list under
// each of its rules, which is what a decision reads.
type grant struct {
	ID       string    `json:"id"`
	Override Override  `json:"override"`
	Until    time.Time `json:"until"`
}

// Override lifts rules that have derogation_allowed, inside the override's
// bound, until it expires or is revoked. It returns the override's id.
func (e *Engine) Override(ctx context.Context, o Override) (id string, err error) {
	z := e.zone.Load()
	if err := z.admits(o); err != nil {
		return "", fmt.Errorf("%w override: %w", ErrInvalid, err)
	}
	o.Rules = slices.Compact(slices.Sorted(slices.Values(o.Rules)))
	err = e.change(ctx, z, func(t *state.Txn) (record.Event, error) {
		g := grant{state.NewID("ovr-", t.Now()), o, t.Now().Add(o.For)}
		id = g.ID
		state.Put(t, overrideKey(id), g, g.Until)
		g.Override.Rules = nil // each list is under its rule already
		for _, rule := range o.Rules {
			putLifts(t, rule, append(lifts(t, rule), g))
		}
		return record.Event{
			Kind: record.KindOverride, Subject: id, By: o.By, Reason: o.Reason, Rules: o.Rules,
			Scope: o.Scope, Principal: o.Principal, Resource: record.Redact(o.Resource), Expires: g.Until,
		}, nil
	})
	if err != nil {
		return "", err
	}
	return id, nil
}

func (z *zone) admits(o Override) error {
	switch {
	case len(o.Rules) == 0:
		return errors.New("it names no rule")
	case len(o.Scope) == 0 && o.Principal == "" && o.Resource == "":
		return errors.New("it needs a bound: a scope, a principal or a resource")
	case o.For <= 0:
		return errors.New("it needs a time to last for")
	case o.By == "" || o.Reason == "":
		return errors.New("it must say by whom it is, and for what reason")
	}
	for dimension, value := range o.Scope {
		if !z.inScope(dimension, value) {
			return fmt.Errorf("the zone has no scope %q with the value %q", dimension, value)
		}
	}
	for _, id := range o.Rules {
		switch rule := cmp.Or(z.Enforced.Entry(id), z.Monitored.Entry(id)); {
		case rule == nil:
			return fmt.Errorf("no rule %q is in force", id)
		case !rule.Derogable:
			return fmt.Errorf("the rule %s is not a restriction with derogation_allowed", id)
		}
	}
	return nil
}

// Revoke ends an override. The error is ErrNotFound if it has already ended.
func (e *Engine) Revoke(ctx context.Context, id, by, reason string) error {
	return e.change(ctx, e.zone.Load(), func(t *state.Txn) (record.Event, error) {
		g, live := state.Get[grant](t, overrideKey(id))
		if !live {
			return record.Event{}, fmt.Errorf("the override %.64q: %w", id, ErrNotFound)
		}
		t.Delete(overrideKey(id))
		for _, rule := range g.Override.Rules {
			putLifts(t, rule, slices.DeleteFunc(lifts(t, rule), func(g grant) bool { return g.ID == id }))
		}
		return record.Event{Kind: record.KindRevocation, Subject: id, By: by, Reason: reason, Rules: g.Override.Rules}, nil
	})
}

func lifts(t *state.Txn, rule string) []grant {
	grants, _ := state.Get[[]grant](t, liftsKey(rule))
	return slices.DeleteFunc(grants, func(g grant) bool { return !t.Now().Before(g.Until) })
}

func putLifts(t *state.Txn, rule string, grants []grant) {
	if len(grants) == 0 {
		t.Delete(liftsKey(rule))
		return
	}
	last := slices.MaxFunc(grants, func(a, b grant) int { return a.Until.Compare(b.Until) })
	state.Put(t, liftsKey(rule), grants, last.Until)
}

// lift applies the live overrides. Only a rule that could be lifted costs a read.
func (p *pass) lift(e *rules.Evaluation, enforced bool) {
	var grants []grant
	for i := range e.Findings {
		f := &e.Findings[i]
		if !f.Rule.Derogable || f.Deferred {
			continue
		}
		if i == 0 || f.Rule != e.Findings[i-1].Rule {
			grants = lifts(&p.txn, f.Rule.ID)
		}
		for _, g := range grants {
			f.Lift(g.ID, rules.Bound{Scope: g.Override.Scope, Principal: g.Override.Principal, Resource: g.Override.Resource}, &p.in)
		}
		if enforced && f.LiftedBy != "" && !slices.Contains(p.rec.Overrides, f.LiftedBy) {
			p.rec.Overrides = append(p.rec.Overrides, f.LiftedBy)
		}
	}
}
