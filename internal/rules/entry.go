package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
)

// An Entry is a compiled rule, with the settings that it inherits filled in.
// It must not be changed.
type Entry struct {
	// What every evaluation reads comes first, so that it shares lines of the processor's cache.
	ID    string
	Level Level
	// ReadsEffect means that the rule is judged on each effect, for its kinds or
	// for a condition that reads effect, kind or resource.
	ReadsEffect bool
	Derogable   bool
	// caseless means that its actions as written match what the folded ones do.
	caseless bool
	// filed means that the index matches its actions and targets, in any letter case.
	filed    bool
	strength int32
	// ValuePaths is Paths less what the conditions only test for presence.
	ValuePaths        []*expr.Path
	Kinds             []string
	Assess, Statement string

	// Version is a hash of the rule's content.
	Version string
	// Meaning is a hash of the content less its wording: the statement, the
	// rationale and the date of adoption.
	Meaning            string
	Policy, Rationale  string
	Role               string
	Fallback, Adopted  string
	Ask                Ask
	DeclarationsDecide bool
	Actions, Targets   []string
	// Paths lists what the rule's conditions read.
	Paths []*expr.Path

	rows []row
	// written is Actions, and sortedTargets is Targets, in the forms that are quick to search.
	written       star.List
	sortedTargets []string
	// actions, which are folded, and targets are nil where the index matches them.
	actions, targets []string
}

type row struct {
	rule  *Entry
	scope []dimension
	when  *expr.Expr
	// filed means that the index matches the whole of its scope.
	filed bool
}

type dimension struct {
	name   string
	values []string
}

// Reads reports whether a condition of the rule reads root.name.
func (e *Entry) Reads(root, name string) bool {
	return slices.ContainsFunc(e.rows, func(r row) bool { return r.when != nil && r.when.Reads(root, name) })
}

// Conditions yields the condition of each row that has one.
func (e *Entry) Conditions(yield func(*expr.Expr) bool) {
	for _, r := range e.rows {
		if r.when != nil && !yield(r.when) {
			return
		}
	}
}

// MayHold reports whether the rule can hold an action for a person: by its
// severity, or for an effect that it cannot read.
func (e *Entry) MayHold() bool {
	return e.Level == RequireApproval || e.Level == HardBlock && (e.ReadsEffect || e.Reads("effects", ""))
}

// AddRow gives a rule that is in no Set yet one more row. when may be nil.
func AddRow[Values ~[]string](e *Entry, scope map[string]Values, when *expr.Expr) {
	r := row{rule: e, when: when, scope: make([]dimension, 0, len(scope))}
	for _, name := range slices.Sorted(maps.Keys(scope)) {
		r.scope = append(r.scope, dimension{name, slices.Sorted(slices.Values(scope[name]))})
	}
	e.rows = append(e.rows, r)
	if when != nil {
		e.Paths = append(e.Paths, when.Paths()...)
		e.ValuePaths = append(e.ValuePaths, when.ValuePaths()...)
	}
}

// finish works out what follows from the rows.
func (e *Entry) finish() {
	e.written, e.sortedTargets = star.ListOf(e.Actions), slices.Sorted(slices.Values(e.Targets))
	e.targets = e.sortedTargets
	for _, name := range e.Actions {
		e.actions = append(e.actions, star.Fold(name))
	}
	e.caseless = e.Level.Restricts() || slices.Equal(e.actions, e.Actions)
	levels := []Level{Allow, Informative, RequireApproval, HardBlock, AbsoluteBan}
	e.strength = int32(slices.Index(levels, e.Level))
	e.Level = levels[e.strength] // the constant compares without a read of its text
	e.ReadsEffect = len(e.Kinds) > 0 || e.Reads("effect", "") || e.Reads("kind", "") || e.Reads("resource", "")
	e.Paths, e.ValuePaths = sorted(e.Paths), sorted(e.ValuePaths)
}

func sorted(paths []*expr.Path) []*expr.Path {
	slices.SortFunc(paths, func(a, b *expr.Path) int { return cmp.Compare(a.Text, b.Text) })
	return slices.Compact(paths)
}
