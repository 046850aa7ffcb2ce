package severity

import (
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/record"
)

// An Evaluation is what a Set says of one action. It may be reused.
type Evaluation struct {
	// Targets lists the targets that the principal is in, sorted.
	Targets []string
	// Evaluated lists the rules whose actions, targets and scope apply.
	Evaluated []*Entry
	// Findings are for the rules that were not false, in order of precedence.
	Findings []Finding

	rows []int32
}

// A Finding is that a rule fired on an effect, or is undecided on it.
type Finding struct {
	Rule *Entry
	// Effect is an index into the Input's effects, or EveryEffect.
	Effect int
	// Doubt is nil if the rule fired or is deferred.
	Doubt *Doubt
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
func (f *Finding) On(all []Effect) []Effect {
	if f.Effect == EveryEffect {
		return all
	}
	return all[f.Effect : f.Effect+1]
}

// Evaluate fills out with what the rules say of in. Rules that read one of the
// pending arguments are deferred. It sets in.Effect while it runs.
func (s *Set) Evaluate(in *Input, pending []string, out *Evaluation) {
	out.Evaluated, out.Findings = out.Evaluated[:0], out.Findings[:0]
	out.Targets = s.groups.resolve(out.Targets, &in.Action.Principal)
	out.rows = s.index.find(out.rows, in.Action, out.Targets)

	own := in.Effect
	for rest := out.rows; len(rest) > 0; {
		rule, n := s.index.rows[rest[0]].rule, 1
		for n < len(rest) && s.index.rows[rest[n]].rule == rule {
			n++
		}
		if s.applies(rule, rest[:n], in.Action, out.Targets) {
			out.Evaluated = append(out.Evaluated, rule)
			s.evaluate(rule, rest[:n], in, pending, out)
		}
		rest = rest[n:]
	}
	in.Effect = own
	slices.SortStableFunc(out.Findings, func(a, b Finding) int {
		order, _ := precedence(a.Rule, a.dimensions, b.Rule, b.dimensions)
		return order
	})
}

// applies checks what the index may not have.
func (s *Set) applies(rule *Entry, rows []int32, a *record.Action, targets []string) bool {
	if len(rule.actions) > 0 && !slices.ContainsFunc(rule.actions, func(p string) bool { return star.Match(p, a.Name) }) {
		return false
	}
	if len(rule.targets) > 0 && !slices.ContainsFunc(rule.targets, func(t string) bool { return slices.Contains(targets, t) }) {
		return false
	}
	for _, n := range rows {
		if !s.index.rows[n].inScope(a.Scope).False() {
			return true
		}
	}
	return false
}

func (s *Set) evaluate(rule *Entry, rows []int32, in *Input, pending []string, out *Evaluation) {
	deferred := slices.ContainsFunc(pending, func(arg string) bool { return rule.Reads("args", arg) })
	first := len(out.Findings)
	var onEffects scoped
	for i := range in.Effects {
		in.Effect = &in.Effects[i]
		result := rule.matchesKind(in.Effect)
		if !deferred && !result.False() {
			var onRows scoped
			for _, n := range rows {
				r := s.index.rows[n]
				onRows.add(r.test(in), len(r.scope))
			}
			result = rule.assessed(result.And(onRows.Result))
			onEffects.add(result, onRows.dimensions)
		}
		if !result.False() {
			finding := Finding{Rule: rule, Effect: i, Deferred: deferred}
			if !deferred {
				finding.Doubt = result.Doubt
			}
			if !rule.readsEffect {
				finding.Effect = EveryEffect
			}
			out.Findings = append(out.Findings, finding)
		}
		if !rule.readsEffect {
			break
		}
	}
	for i := first; i < len(out.Findings); i++ {
		out.Findings[i].dimensions = onEffects.dimensions
	}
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
func (f *Finding) Try(in Input) (bool, *Doubt) {
	in.Effect = &f.On(in.Effects)[0]
	var result expr.Result
	for i := range f.Rule.rows {
		result = result.Or(f.Rule.rows[i].test(&in))
	}
	result = f.Rule.assessed(f.Rule.matchesKind(in.Effect).And(result))
	return result.True, result.Doubt
}

func (e *Entry) matchesKind(effect *Effect) expr.Result {
	if len(e.kinds) > 0 && effect.Kind == "" {
		return expr.Result{Doubt: &Doubt{Unreadable: []string{"effect.kind"}, NeedsKind: true}}
	}
	return expr.Result{True: len(e.kinds) == 0 || slices.Contains(e.kinds, effect.Kind)}
}

// assessed turns a rule that otherwise fires into its question of meaning.
func (e *Entry) assessed(r expr.Result) expr.Result {
	if r.True && e.Assess != "" {
		return expr.Result{Doubt: &Doubt{Assess: true}}
	}
	return r
}

func (r *row) test(in *Input) expr.Result {
	result := r.inScope(in.Action.Scope)
	if r.when == nil || result.False() {
		return result
	}
	return result.And(r.when.Test(in))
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
		return expr.Result{Doubt: &Doubt{Missing: missing}}
	}
	return expr.Result{True: true}
}
