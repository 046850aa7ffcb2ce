package rules

import (
	"slices"

	"github.com/rungs/rungs/internal/expr"
)

// A match is a row, and whether its scope holds and, once it is tested, its condition.
type match struct {
	*row
	holds  expr.Result
	tested bool
}

// judge returns whether the rule fires on in.Effect.
func (e *Entry) judge(rows []match, in *expr.Input) (result scoped) {
	kind := e.matchesKind(in.Effect)
	if kind.False() {
		return result
	}
	for _, r := range rows {
		if !r.tested {
			r.holds = r.holds.And(r.test(in))
		}
		result.add(r.holds, int32(len(r.scope)))
	}
	// The kind comes last, so that a true row settles the others without it.
	result.Result = kind.And(result.Result)
	// A rule that otherwise fires has its question of meaning left.
	if result.True && e.Assess != "" {
		result.Result = expr.Result{Doubt: &expr.Doubt{Assess: true}}
	}
	return result
}

// judgeAs returns whether the rule would fire on in.Effect, were it of that kind.
func (e *Entry) judgeAs(kind string, rows []match, in expr.Input) scoped {
	effect := *in.Effect
	effect.Kind, in.Effect = kind, &effect
	return e.judge(rows, &in)
}

// scoped is the "or" of several results, with the most dimensions among the
// true ones, or failing those among the undecided.
type scoped struct {
	expr.Result
	dimensions int32
}

func (s *scoped) add(r expr.Result, dimensions int32) {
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
		if scope := f.Rule.rows[i].inScope(in.Action.Scope); !scope.False() {
			rows = append(rows, match{row: &f.Rule.rows[i], holds: scope})
		}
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
