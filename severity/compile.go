// Package severity judges an action by rules.
//
// [Compile] turns a [Spec] into a [Set]. [Set.Evaluate] finds what each
// applicable rule says, in order of precedence, and [Evaluation.Settle] combines
// those findings into a [Ruling]. Nothing here keeps state. Most programs use
// package ladder, which drives this one.
package severity

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
)

type (
	// An Env compiles conditions. Packages guards and declare take the same one.
	Env = expr.Env
	// An Input is what conditions read: the action, its effects and the time.
	Input = expr.Input
	// An Effect is an effect as conditions see it.
	Effect = expr.Effect
	// A Doubt says why a condition is undecided.
	Doubt = expr.Doubt
)

// NewEnv returns an Env in which conditions can read the named expressions.
func NewEnv(let map[string]string) *Env { return expr.NewEnv(let) }

// An Entry is a compiled rule, with the settings that it inherits filled in.
// It must not be changed.
type Entry struct {
	ID string
	// Version is a hash of the rule's content.
	Version              string
	Policy               string
	Statement, Rationale string
	Level                Level
	Role, Assess         string
	Fallback             Fallback
	Ask                  Ask
	Derogable            bool
	DeclarationsDecide   bool
	// Paths lists what the rule's conditions read.
	Paths []*expr.Path

	adopted     string
	kinds       []string
	rows        []row
	readsEffect bool
	// actions and targets are nil where the index has matched them already.
	actions, targets []string
}

type row struct {
	rule  *Entry
	scope []dimension
	when  *expr.Expr
	// filed means that the index matches all of its action, targets and scope.
	filed bool
	// alone means that it is the whole rule: no other row, effect or assess has a say.
	alone bool
}

type dimension struct {
	name   string
	values []string
}

// Reads reports whether a condition of the rule reads root.name.
func (e *Entry) Reads(root, name string) bool {
	return slices.ContainsFunc(e.rows, func(r row) bool { return r.when != nil && r.when.Reads(root, name) })
}

// MayHold reports whether the rule can hold an action for a person: by its
// severity, or for an effect that it cannot read.
func (e *Entry) MayHold() bool {
	return e.Level == RequireApproval || e.Level == HardBlock && (e.readsEffect || e.Reads("effects", ""))
}

// A Set is the rules of one mode, indexed. It is safe for concurrent use.
type Set struct {
	// entries are in order of precedence, but for scope, which depends on the action.
	entries []*Entry
	byID    map[string]*Entry
	index   index
	groups  groups
}

// Compile returns the Set of the rules that are in the given mode. It expects
// a Spec that package policy would accept.
func Compile(spec Spec, mode Mode, env *Env) (*Set, error) {
	s := &Set{byID: map[string]*Entry{}, groups: groupsOf(spec.Targets)}
	for _, policy := range spec.Policies {
		if cmp.Or(policy.Mode, spec.Mode, Enforce) != mode {
			continue
		}
		for _, rule := range policy.Rules {
			entry, err := compileRule(rule, policy, spec.Ask, env)
			if err != nil {
				return nil, fmt.Errorf("rule %s: %w", rule.ID, err)
			}
			s.entries = append(s.entries, entry)
			s.byID[entry.ID] = entry
		}
	}
	slices.SortFunc(s.entries, func(a, b *Entry) int {
		order, _ := precedence(a, 0, b, 0)
		return order
	})
	for _, entry := range s.entries {
		s.index.add(entry)
	}
	return s, nil
}

// Entries returns the rules. The slice must not be changed.
func (s *Set) Entries() []*Entry { return s.entries }

// Entry returns the rule with that id, or nil.
func (s *Set) Entry(id string) *Entry { return s.byID[id] }

func compileRule(rule Rule, policy Policy, zone Ask, env *Env) (*Entry, error) {
	e := &Entry{
		ID: rule.ID, Policy: policy.ID, Statement: rule.Statement, Rationale: rule.Rationale,
		Level: rule.Severity, Role: rule.Role, Assess: rule.Assess,
		Fallback:           cmp.Or(rule.Fallback, policy.Fallback, FallbackAsk),
		Ask:                Ask{cmp.Or(policy.AskBehavior, zone.Behavior, Hold), cmp.Or(policy.AskDelivery, zone.Delivery, ToPlatform)},
		Derogable:          rule.DerogationAllowed && rule.Severity.Restricts(),
		DeclarationsDecide: policy.DeclarationsDecide,
		adopted:            rule.Adopted, kinds: rule.Kinds, actions: rule.Actions, targets: rule.Targets,
		readsEffect: len(rule.Kinds) > 0,
	}
	if e.Level == AbsoluteBan {
		e.Fallback, e.Derogable, e.DeclarationsDecide = FallbackBlock, false, false
	}
	text, err := json.Marshal(rule)
	if err != nil {
		return nil, err
	}
	content := []string{string(text), string(e.Fallback)}

	rows := rule.Rows
	if len(rows) == 0 {
		rows = []Row{{rule.Scope, rule.When}}
	}
	e.rows = make([]row, len(rows))
	for i, written := range rows {
		e.rows[i] = row{rule: e, scope: dimensionsOf(written.Scope)}
		if written.When == "" {
			continue
		}
		when, err := env.Condition(written.When, expr.InRule)
		if err != nil {
			return nil, err
		}
		e.rows[i].when = when
		e.readsEffect = e.readsEffect || when.Reads("effect", "") || when.Reads("kind", "") || when.Reads("resource", "")
		e.Paths = append(e.Paths, when.Paths()...)
		content = append(content, when.Text())
	}
	e.rows[0].alone = len(rows) == 1 && !e.readsEffect && e.Assess == ""
	slices.SortFunc(e.Paths, func(a, b *expr.Path) int { return cmp.Compare(a.Text, b.Text) })
	e.Paths = slices.Compact(e.Paths)
	e.Version = "rv-" + jsonvalue.Sum(nil, content)
	return e, nil
}

func dimensionsOf(scope map[string]OneOf) []dimension {
	dimensions := make([]dimension, 0, len(scope))
	for _, name := range slices.Sorted(maps.Keys(scope)) {
		dimensions = append(dimensions, dimension{name, slices.Sorted(slices.Values(scope[name]))})
	}
	return dimensions
}
