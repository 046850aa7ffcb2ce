package ladder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/record"
)

const maxEffects = 1000

var errTooManyEffects = errors.New("more than the limit of 1,000")

// noResource is what reading the resource gives where there is none. Were it
// empty instead, leaving it out would turn a rule off.
var noResource = &expr.Doubt{Missing: []string{"resource"}}

// commandFields is what only an Observer can tell of a command.
const commandFields = record.AllFields &^ (record.FieldKind | record.FieldResource)

// observe works out the action's resource, effects and facts.
func (p *pass) observe() bool {
	p.in.Facts = p.zone.Facts.Shapes().ForConditions(p.action.Facts)
	p.own.Kind, p.own.Resource = p.plan.Kind, p.action.Resource
	if p.own.Resource == "" {
		resource, doubt, reads := p.plan.Resource(&p.in)
		if reads == nil && resource == "" && doubt == nil {
			doubt = noResource
		}
		p.own.Resource, p.own.NoResource, p.hideResource = resource, doubt, p.readsSecret(reads)
	}
	if !p.consultObserver() {
		return false
	}
	if len(p.zone.Facts.Shapes()) > 0 {
		p.facts = facts.Source{Facts: p.zone.Facts, Input: p.in, Recall: (*recollection)(p)}
		p.in.Absent = &p.facts
	}
	p.shareWithMonitored()
	return true
}

// observeUpdated looks again, since the verdict binds what the final action does.
func (p *pass) observeUpdated() bool {
	if p.engine.observer == nil || len(p.plan.Updated) == 0 {
		return true
	}
	if !p.consultObserver() {
		return false
	}
	p.applyGuess()
	p.shareWithMonitored()
	return p.fits(p.zone.Facts.Shapes().Misfits("facts", p.action.Facts, true))
}

func (p *pass) consultObserver() bool {
	var seen Observation
	if p.engine.observer != nil {
		var err error
		if seen, err = p.observation(); err != nil {
			p.hostErr = errors.Join(p.hostErr, fmt.Errorf("the Observer: %w", err))
			o := pipeline.Objection{Reason: "The Observer failed, so what the action does is unknown."}
			if !p.passes(p.guards.Object("observer", o)) || p.zone.enforces() && !p.block(pipeline.PhasePermission, "", o.Reason) {
				return false
			}
		}
	}
	if len(seen.Effects) > maxEffects {
		p.txn.Fail(&MalformedError{Field: "the number of effects", Err: errTooManyEffects})
		return false
	}
	if len(seen.Facts) > 0 {
		facts := map[string]any{}
		maps.Copy(facts, p.given.Facts)
		maps.Copy(facts, seen.Facts)
		p.action.Facts, p.in.Facts = facts, p.zone.Facts.Shapes().ForConditions(facts)
	}
	p.setEffects(seen.Effects)
	return true
}

func (p *pass) observation() (Observation, error) {
	observer, ctx, action := p.engine.observer, p.ctx, p.copyOf(&p.action)
	return protect(ctx, func() (Observation, error) {
		seen, err := observer.Observe(ctx, action)
		if err == nil {
			seen.Facts, err = new(jsonvalue.Meter).Map(seen.Facts)
			seen.Facts = jsonvalue.Clone(seen.Facts)
		}
		if err != nil {
			return Observation{}, err
		}
		return seen, nil
	})
}

func (p *pass) setEffects(observed []Effect) {
	p.effects, p.guessed = p.effects[:0], p.guessed[:0]
	for _, e := range observed {
		effect := expr.Effect{Effect: e}
		// Of a tool that it does not know, the Observer's resource is a stopgap.
		// It must not stand in for one that the policy names and cannot work out.
		if e.Kind == "" && p.own.NoResource != noResource {
			effect.Resource, effect.NoResource = cmp.Or(e.Resource, p.own.Resource), p.own.NoResource
		}
		// What the Observer could not read, no declaration and no guess can tell.
		if e.Unreadable&record.FieldKind != 0 {
			effect.Kind = ""
		} else if e.Kind == "" {
			effect.Kind = p.plan.Kind
		}
		p.effects = append(p.effects, effect)
	}
	if len(observed) == 0 {
		p.effects = append(p.effects, p.own)
		p.effects[0].Unobserved = true
		setKind(&p.effects[0], p.plan.Kind)
	}
	p.in.Effects = p.effects
}

func setKind(e *expr.Effect, kind string) {
	if e.Kind = kind; e.Unobserved {
		if e.Unreadable = 0; kind == "" || kind == record.Execute {
			e.Unreadable = commandFields
		}
	}
}
