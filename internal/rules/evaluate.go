package rules

import (
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
)

// An Evaluation is what a Set says of one action. It may be reused.
type Evaluation struct {
	// Targets lists the targets that the principal is in, sorted. It is empty
	// where the Set is.
	Targets []string
	// Evaluated lists the rules whose actions, targets and scope apply.
	Evaluated []*Entry
	// Findings are for the rules that were not false, in order of precedence.
	Findings []Finding

	search search
	rows   []match
}

// A Finding is that a rule fired on an effect, or is undecided on it.
type Finding struct {
	Rule *Entry
	// Effect is an index into the Input's effects, or EveryEffect.
	Effect int
	// Doubt is nil if the rule fired or is deferred.
	Doubt *expr.Doubt
	// Deferred means that the rule waits for an updated argument.
	Deferred bool
	// LiftedBy is the id of the override that lifts the rule here.
	LiftedBy string

	dimensions int
}

// EveryEffect is the Effect of a finding that does not depend on the effect.
const EveryEffect = -1

// Fired reports whether the rule fired, lifted or not.
func (f *Finding) Fired() bool { return f.Doubt == nil && !f.Deferred }

// On returns the effects, out of all, that the finding is about.
func (f *Finding) On(all []expr.Effect) []expr.Effect {
	if f.Effect == EveryEffect {
		return all
	}
	return all[f.Effect : f.Effect+1]
}

// Evaluate fills out with what the rules say of in. Rules that read one of the
// pending arguments are deferred. It sets in.Effect while it runs.
func (s *Set) Evaluate(in *expr.Input, pending []string, out *Evaluation) {
	out.Targets, out.Evaluated, out.Findings = out.Targets[:0], out.Evaluated[:0], out.Findings[:0]
	if len(s.entries) == 0 {
		return
	}
	out.Targets = s.groups.resolve(out.Targets, &in.Action.Principal)
	out.search.run(&s.index, in.Action, out.Targets)

	own, plain := in.Effect, !out.search.gaps && len(pending) == 0
	for rest := out.search.found; len(rest) > 0; {
		r := s.index.rows[rest[0]]
		if !plain || !r.filed || !r.alone {
			rest = out.addRule(&s.index, rest, in, pending)
			continue
		}
		// Most rules are one row, which the index has matched: only its condition is left.
		rest, out.Evaluated = rest[1:], append(out.Evaluated, r.rule)
		if holds := r.test(in); !holds.False() {
			out.Findings = append(out.Findings, Finding{Rule: r.rule, Effect: EveryEffect, Doubt: holds.Doubt, dimensions: len(r.scope)})
		}
	}
	in.Effect = own
	slices.SortStableFunc(out.Findings, func(a, b Finding) int {
		order, _ := precedence(a.Rule, a.dimensions, b.Rule, b.dimensions)
		return order
	})
}

// A match is a row, and how its scope stands to the action's.
type match struct {
	*row
	inScope expr.Result
}

// reaches checks what the index has not.
func (e *Entry) reaches(action string, targets []string) bool {
	return (len(e.actions) == 0 || slices.ContainsFunc(e.actions, func(p string) bool { return star.Match(p, action) })) &&
		(len(e.targets) == 0 || slices.ContainsFunc(e.targets, func(t string) bool { return slices.Contains(targets, t) }))
}

// addRule judges the rule of the first row found, and returns the rows of other rules.
func (e *Evaluation) addRule(x *index, found []int32, in *expr.Input, pending []string) (rest []int32) {
	rule := x.rows[found[0]].rule
	for e.rows = e.rows[:0]; len(found) > 0 && x.rows[found[0]].rule == rule; found = found[1:] {
		r := x.rows[found[0]]
		if scope := r.inScope(in.Action.Scope); !scope.False() {
			e.rows = append(e.rows, match{r, scope})
		}
	}
	if len(e.rows) > 0 && rule.reaches(in.Action.Name, e.Targets) {
		e.Evaluated = append(e.Evaluated, rule)
		e.addFindings(rule, e.rows, in, pending)
	}
	return found
}

// addFindings judges a rule on each effect, or on one if that makes no difference.
func (e *Evaluation) addFindings(rule *Entry, rows []match, in *expr.Input, pending []string) {
	deferred := slices.ContainsFunc(pending, func(arg string) bool { return rule.Reads("args", arg) })
	first := len(e.Findings)
	var onEffects scoped
	for i := range in.Effects {
		finding := Finding{Rule: rule, Effect: EveryEffect, Deferred: deferred}
		if in.Effect = &in.Effects[i]; rule.ReadsEffect {
			finding.Effect = i
		} else if i > 0 {
			break
		}
		if deferred {
			if !rule.matchesKind(in.Effect).False() {
				e.Findings = append(e.Findings, finding)
			}
		} else if result := rule.judge(rows, in); !result.False() {
			onEffects.add(result.Result, result.dimensions)
			finding.Doubt = result.Doubt
			e.Findings = append(e.Findings, finding)
		}
	}
	for i := first; i < len(e.Findings); i++ {
		e.Findings[i].dimensions = onEffects.dimensions
	}
}

// judge returns whether the rule fires on in.Effect.
func (e *Entry) judge(rows []match, in *expr.Input) (result scoped) {
	kind := e.matchesKind(in.Effect)
	if kind.False() {
		return result
	}
	for _, r := range rows {
		result.add(r.inScope.And(r.test(in)), len(r.scope))
	}
	// The kind comes last, so that a true row settles the others without it.
	result.Result = kind.And(result.Result)
	// A rule that otherwise fires has its question of meaning left.
	if result.True && e.Assess != "" {
		result.Result = expr.Result{Doubt: &expr.Doubt{Assess: true}}
	}
	return result
}

// scoped is the "or" of several results, with the most dimensions among the
// true ones, or failing those among the undecided.
type scoped struct {
	expr.Result
	dimensions int
}

func (s *scoped) add(r expr.Result, dimensions int) {
	switch {
	case r.False():
		return
	case r.True && !s.True:
		s.dimensions = dimensions
	case r.True == s.True:
		s.dimensions = max(s.dimensions, dimensions)
	}
	s.Result = s.Or(r)
}

// Try judges the finding's rule again on the same effect, with other input.
// It returns whether the rule fires, and its doubt if it is undecided.
func (f *Finding) Try(in expr.Input) (bool, *expr.Doubt) {
	in.Effect = &f.On(in.Effects)[0]
	var rows []match
	for i := range f.Rule.rows {
		rows = append(rows, match{&f.Rule.rows[i], f.Rule.rows[i].inScope(in.Action.Scope)})
	}
	result := f.Rule.judge(rows, &in)
	return result.True, result.Doubt
}

var unknownKind = &expr.Doubt{Unreadable: []string{"effect.kind"}, NeedsKind: true}

func (e *Entry) matchesKind(effect *expr.Effect) expr.Result {
	if len(e.Kinds) > 0 && effect.Kind == "" {
		return expr.Result{Doubt: unknownKind}
	}
	return expr.Result{True: len(e.Kinds) == 0 || slices.Contains(e.Kinds, effect.Kind)}
}

func (r *row) test(in *expr.Input) expr.Result {
	if r.when == nil {
		return expr.Result{True: true}
	}
	return r.when.Test(in)
}

func (r *row) inScope(scope map[string]string) expr.Result {
	var missing []string
	for _, d := range r.scope {
		value := scope[d.name]
		if value == "" {
			missing = append(missing, "scope."+d.name)
		} else if _, listed := slices.BinarySearch(d.values, value); !listed {
			return expr.Result{}
		}
	}
	if missing != nil {
		return expr.Result{Doubt: &expr.Doubt{Missing: missing}}
	}
	return expr.Result{True: true}
}
