package standalone

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// Rules judges with the enforced rules of a Build. In a monitored zone, the
// default and the shape check stop nothing.
type Rules struct {
	*compiled.Build
	scope typed.Shapes
}

// RulesOf returns the rules that a Build has compiled.
func RulesOf(b *compiled.Build) *Rules {
	r := &Rules{b, typed.Shapes{}}
	for dimension, values := range b.Scope {
		shape := typed.Shape{Type: record.TypeString}
		for _, value := range values {
			shape.Values = append(shape.Values, value)
		}
		r.scope[dimension] = shape
	}
	return r
}

// Misfits checks the action's scope, and the spelling of its arguments.
func (r *Rules) Misfits(a *record.Action) []string {
	if r.Mode == rules.Monitor {
		return nil
	}
	scope := map[string]any{}
	for dimension, value := range a.Scope {
		if value != "" {
			scope[dimension] = value
		}
	}
	misfits := r.scope.Misfits("scope", scope, true)
	if misspelt := r.Spellings.Misspelt(a.Name, a.Args, false); misspelt != "" {
		return append(misfits, misspelt)
	}
	return misfits
}

// Judge evaluates the enforced rules, and combines what they say.
func (r *Rules) Judge(in *expr.Input) (*rules.Evaluation, rules.Ruling) {
	found, byDefault := new(rules.Evaluation), r.Default
	if r.Mode == rules.Monitor {
		byDefault = rules.DefaultAllow
	}
	r.Enforced.Evaluate(in, nil, found)
	return found, found.Settle(len(in.Effects), byDefault, nil)
}

// Outcome is what a ruling comes to where nobody can be asked: an open question
// takes its rule's fallback.
func (r *Rules) Outcome(in *expr.Input, found *rules.Evaluation, ruling rules.Ruling) record.Outcome {
	uncovered := "No rule allows " + typed.Word(in.Action.Name) + "."
	if ruling.Stop == rules.Uncovered {
		return Blocked(pipeline.PhaseArguments, "", uncovered)
	}
	if ruling.Stop != rules.GoOn {
		var doubt *expr.Doubt
		for _, f := range ruling.By {
			doubt = doubt.Join(f.Doubt)
		}
		return Blocked(pipeline.PhaseArguments, ruling.By[0].Rule.ID, reason(ruling.By[0]), cmp.Or(doubt, new(expr.Doubt)).Missing...)
	}
	for _, f := range ruling.Open {
		if f.Rule.Fallback == rules.FallbackBlock {
			return Blocked(pipeline.PhaseBudget, f.Rule.ID, reason(f))
		}
	}
	if held := slices.Concat(ruling.Held, ruling.Open); len(held) > 0 {
		return Held(held[0].Rule.ID, reason(held[0]))
	}
	if ruling.Uncovered >= 0 {
		return Held("", uncovered)
	}
	var warnings []string
	for _, f := range found.Findings {
		if f.Rule.Level == rules.Informative && f.Fired() {
			warnings = append(warnings, f.Rule.Statement)
		}
	}
	return Allowed(cmp.Or(found.Dominating(), new(rules.Entry)).ID, warnings)
}

func reason(f *rules.Finding) string {
	if f.Doubt == nil {
		return f.Rule.Statement
	}
	return fmt.Sprintf("The rule %s could not be checked: %s.", f.Rule.ID, f.Doubt)
}
