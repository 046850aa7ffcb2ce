package severity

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

	found []int32
	rows  []match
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
	out.Targets, out.Evaluated, out.Findings = out.Targets[:0], out.Evaluated[:0], out.Findings[:0]
	if len(s.entries) == 0 {
		return
	}
	out.Targets = s.groups.resolve(out.Targets, &in.Action.Principal)
	out.found = s.index.find(out.found, in.Action, out.Targets)
	out.rows = out.rows[:0]
	for _, n := range out.found {
		if r := s.index.rows[n]; r.rule.reaches(in.Action.Name, out.Targets) {
			if scope := r.inScope(in.Action.Scope); !scope.False() {
				out.rows = append(out.rows, match{r, scope})
			}
		}
	}

	own := in.Effect
	for rest := out.rows; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].rule == rest[0].rule {
			n++
		}
		out.add(rest[0].rule, rest[:n], in, pending)
		rest = rest[n:]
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

// add judges a rule on each effect, or on one if that makes no difference.
func (e *Evaluation) add(rule *Entry, rows []match, in *Input, pending []string) {
	e.Evaluated = append(e.Evaluated, rule)
	deferred := slices.ContainsFunc(pending, func(arg string) bool { return rule.Reads("args", arg) })
	first := len(e.Findings)
	var onEffects scoped
	for i := range in.Effects {
		if i > 0 && !rule.readsEffect {
			break
		}
		in.Effect = &in.Effects[i]
		finding := Finding{Rule: rule, Effect: EveryEffect, Deferred: deferred}
		if rule.readsEffect {
			finding.Effect = i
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
func (e *Entry) judge(rows []match, in *Input) (result scoped) {
	kind := e.matchesKind(in.Effect)
	if kind.False() {
		return result
	}
	for _, r := range rows {
		holds := expr.Result{True: true}
		if r.when != nil {
			holds = r.when.Test(in)
		}
		if !holds.False() {
			result.add(r.inScope.And(holds), len(r.scope))
		}
	}
	// The kind comes last, so that a true row settles the others without it.
	result.Result = kind.And(result.Result)
	// A rule that otherwise fires has its question of meaning left.
	if result.True && e.Assess != "" {
		result.Result = expr.Result{Doubt: &Doubt{Assess: true}}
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
func (f *Finding) Try(in Input) (bool, *Doubt) {
	in.Effect = &f.On(in.Effects)[0]
	var rows []match
	for i := range f.Rule.rows {
		rows = append(rows, match{&f.Rule.rows[i], f.Rule.rows[i].inScope(in.Action.Scope)})
	}
	result := f.Rule.judge(rows, &in)
	return result.True, result.Doubt
}

var unknownKind = &Doubt{Unreadable: []string{"effect.kind"}, NeedsKind: true}

func (e *Entry) matchesKind(effect *Effect) expr.Result {
	if len(e.kinds) > 0 && effect.Kind == "" {
		return expr.Result{Doubt: unknownKind}
	}
	return expr.Result{True: len(e.kinds) == 0 || slices.Contains(e.kinds, effect.Kind)}
}

func (r *row) inScope(scope map[string]string) expr.Result {
	var missing []string
	for _, d := range r.scope {
		value := scope[d.name]
		if value == "" {
			missing = append(missing, "scope."+d.name)
		} else if !d.has(value) {
			return expr.Result{}
		}
	}
	if missing != nil {
		return expr.Result{Doubt: &Doubt{Missing: missing}}
	}
	return expr.Result{True: true}
}

func (d dimension) has(value string) bool {
	if len(d.values) == 1 {
		return d.values[0] == value
	}
	_, found := slices.BinarySearch(d.values, value)
	return found
}
