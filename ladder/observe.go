package ladder

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/ladder/internal/redact"
	"github.com/rungs/rungs/record"
)

const maxEffects = 1000

var errTooManyEffects = errors.New("more than the limit of 1,000")

// noResource is what reading the resource gives where there is none. Were it
// empty instead, leaving it out would turn a rule off.
var noResource = &expr.Doubt{Missing: []string{"resource"}}

// commandFields is what only an Observer can tell of a command.
const commandFields = record.AllFields &^ (record.FieldKind | record.FieldResource)

// ownEffect returns the action's declared kind, and its resource or the policy's.
func ownEffect(plan *pipeline.Plan, in *expr.Input, redactor *redact.Redactor) (own expr.Effect) {
	own.Kind, own.Resource = plan.Kind, in.Action.Resource
	if own.Resource != "" {
		return own
	}
	resource, doubt, reads := plan.Resource(in)
	if reads == nil && resource == "" && doubt == nil {
		doubt = noResource
	}
	own.Resource, own.NoResource, redactor.HideResource = resource, doubt, redactor.Taints(reads)
	return own
}

// checkShape checks args and scope, and then the facts, which the Observer adds to.
func checkShape(a *attempt, _ pipeline.Phase) *outcome.Refusal {
	if refusal := a.misfit(append(a.zone.Guards.Misfits(a.plan, &a.action, a.simple), a.scope.misfits...)); refusal != nil {
		return refusal
	}
	return observe(a)
}

// observeUpdated looks again, since the verdict binds what the final action does.
func observeUpdated(a *attempt, _ pipeline.Phase) *outcome.Refusal {
	if len(a.plan.Updated) == 0 {
		return nil
	}
	return observe(a)
}

// observe gives the input its effects and its facts.
func observe(a *attempt) *outcome.Refusal {
	seen, err := a.observation()
	if err != nil {
		o := pipeline.Objection{Reason: "The Observer failed, so what the action does is unknown."}
		if refusal := a.refusalBy(a.guards.Object("observer", o)); refusal != nil {
			return refusal
		}
		if a.zone.enforces() {
			return &outcome.Refusal{Reason: o.Reason}
		}
	}
	if len(seen.Effects) > maxEffects {
		a.txn.Fail(&MalformedError{Field: "the number of effects", Err: errTooManyEffects})
		return nil
	}
	in := &a.in
	if a.engine.observer != nil {
		a.action.Facts = merged(a.given.Facts, seen.Facts)
		in.Facts = in.FactShapes.ForConditions(a.action.Facts)
	}
	a.effects = appendEffects(a.effects[:0], seen.Effects, &a.own, a.plan.Kind)
	a.guessed = applyGuess(a.guessed[:0], a.effects, a.guess)
	in.Effects = a.effects
	if a.facts.Facts != nil {
		own := *in
		own.Absent, own.Numbers = nil, nil
		if a.facts.Host != nil {
			own.Absent = a.facts.Hosted()
		}
		a.facts.Redraw(own)
		in.Absent = &a.facts
	}
	// Monitored updates give the monitored guards and rules an input of their own.
	if m := a.guards.Monitored; m != in {
		m.Facts, m.Absent, m.Effects, m.Identifiers = in.Facts, in.Absent, in.Effects, in.Identifiers
	}
	return a.misfit(in.FactShapes.Misfits("facts", a.action.Facts, true))
}

func (a *attempt) misfit(misfits []string) *outcome.Refusal {
	if len(misfits) == 0 {
		return nil
	}
	// A name that is not declared is the agent's own text.
	secrets := a.redact().Secrets
	for i, misfit := range misfits {
		if secrets.In(misfit) {
			misfits[i] = "A value does not fit, and its name is withheld."
		}
	}
	return a.refusalBy(a.guards.Object("shape", pipeline.Objection{Reason: strings.Join(misfits, " "), Misshapen: true}))
}

// merged returns the values of both, where the second wins. It may be the first.
func merged(first, second map[string]any) map[string]any {
	if len(second) == 0 {
		return first
	}
	both := make(map[string]any, len(first)+len(second))
	maps.Copy(both, first)
	maps.Copy(both, second)
	return both
}

// appendEffects appends the observed effects or, with none, the action's own.
func appendEffects(effects []expr.Effect, observed []Effect, own *expr.Effect, declaredKind string) []expr.Effect {
	if len(observed) == 0 {
		effects = append(effects, *own)
		effects[0].Unobserved = true
		setKind(&effects[0], declaredKind)
	}
	for _, e := range observed {
		effect := expr.Effect{Effect: e}
		// Of a tool that it does not know, the Observer's resource is a stopgap.
		// It must not stand in for one that the policy names and cannot work out.
		if e.Kind == "" && own.NoResource != noResource {
			effect.Resource, effect.NoResource = cmp.Or(e.Resource, own.Resource), own.NoResource
		}
		// What the Observer could not read, no declaration and no guess can tell.
		if e.Unreadable&record.FieldKind != 0 {
			effect.Kind = ""
		} else if e.Kind == "" {
			effect.Kind = declaredKind
		}
		effects = append(effects, effect)
	}
	return effects
}

func setKind(e *expr.Effect, kind string) {
	e.Kind = kind
	switch {
	case !e.Unobserved:
	case kind == "" || kind == record.Execute:
		e.Unreadable = commandFields
	default:
		e.Unreadable = 0
	}
}

func guessable(e expr.Effect) bool { return e.Kind == "" && e.Unreadable&record.FieldKind == 0 }

// applyGuess gives the guess to the effects that have no kind, and appends their places.
func applyGuess(guessed []int, effects []expr.Effect, guess string) []int {
	for i := range effects {
		if guess != "" && guessable(effects[i]) {
			setKind(&effects[i], guess)
			guessed = append(guessed, i)
		}
	}
	return guessed
}

// guessKind is the second rung. It reports whether effects gained a kind.
func guessKind(a *attempt) bool {
	if a.engine.classifier == nil || a.guess != "" || !slices.ContainsFunc(a.effects, guessable) {
		return false
	}
	a.guess = a.classification()
	if a.guess == "" {
		a.trail.Step(record.RungClassifier, outcome.NoGuess, "", "")
		return false
	}
	a.trail.Step(record.RungClassifier, "guessed", "", a.guess)
	a.trail.Flag(record.FlagGuessedKind)
	a.guessed, a.own.Kind = applyGuess(a.guessed, a.effects, a.guess), cmp.Or(a.own.Kind, a.guess)
	return true
}
