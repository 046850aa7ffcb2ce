package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/override"
	"github.com/rungs/rungs/record"
)

// Override lifts rules that have derogation_allowed, inside the override's
// bound, until it expires or is revoked. It returns the override's id. It never
// lifts a rule for the one who grants it, or for one who acts for them.
func (e *Engine) Override(ctx context.Context, o Override) (id string, err error) {
	z := e.zone.Load()
	if err := z.admits(o); err != nil {
		return "", fmt.Errorf("%w override: %w", ErrInvalid, err)
	}
	o.Rules = slices.Compact(slices.Sorted(slices.Values(o.Rules)))
	err = e.change(ctx, z, func(ledger *consent.Ledger) (record.Event, error) {
		g := override.Add(ledger.Txn, o)
		id = g.ID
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
	case consent.SamePerson(o.By, o.Principal):
		return fmt.Errorf("it is by its own principal, and %w", ErrOwnAction)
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

// A Grant is something in force that a person has granted: an override, which
// Revoke ends, or an answer that stands, which Retract takes back.
type Grant struct {
	// ID is the override's, or the answered review's.
	ID    string    `json:"id"`
	Rules []string  `json:"rules"`
	By    []string  `json:"by"`
	Until time.Time `json:"until"`
	// Override is nil for a standing answer, which has Approved and Reach.
	Override *Override `json:"override,omitempty"`
	Approved bool      `json:"approved,omitempty"`
	Reach    Reach     `json:"reach,omitempty"`
	Reason   string    `json:"reason,omitempty"`
}

// Grants lists the live overrides, and then the answers that stand.
func (e *Engine) Grants(ctx context.Context) ([]Grant, error) {
	return view(ctx, &e.config, func(ledger *consent.Ledger) (grants []Grant) {
		for _, g := range override.Live(ledger.Txn) {
			o := &g.Override
			grants = append(grants, Grant{ID: g.ID, Rules: o.Rules, By: []string{o.By}, Until: g.Until, Override: o, Reason: o.Reason})
		}
		for _, s := range ledger.Standings() {
			if last := len(grants) - 1; last >= 0 && grants[last].ID == s.Review {
				grants[last].Rules = append(grants[last].Rules, s.Rule)
				continue
			}
			grants = append(grants, Grant{
				ID: s.Review, Rules: []string{s.Rule}, By: s.By, Until: s.Until, Approved: s.Approved, Reach: Reach(s.Reach), Reason: s.Reason,
			})
		}
		return grants
	})
}

// Revoke ends an override. The error is ErrNotFound if it has already ended.
func (e *Engine) Revoke(ctx context.Context, id, by, reason string) error {
	return e.change(ctx, e.zone.Load(), func(ledger *consent.Ledger) (record.Event, error) {
		g, live := override.Revoke(ledger.Txn, id)
		if !live {
			return record.Event{}, fmt.Errorf("the override %.64q: %w", id, ErrNotFound)
		}
		return record.Event{Kind: record.KindRevocation, Subject: id, By: by, Reason: reason, Rules: g.Override.Rules}, nil
	})
}
