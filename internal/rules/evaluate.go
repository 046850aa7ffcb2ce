package rules

import (
	"cmp"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
)

// An Evaluation is what a Set says of one action. It may be reused.
type Evaluation struct {
	// Targets lists the targets that the principal itself is in, as they are
	// written, sorted. It is empty where the Set is.
	Targets []string
	// Evaluated lists the rules whose actions, targets and scope apply.
	Evaluated []*Entry
	// Findings are for the rules that were not false, in order of precedence.
	Findings []Finding

	// wideTargets is those that it is in by any letter case, or by whom it acts for.
	wideTargets []string
	// exact means that neither letter case nor on_behalf_of adds to what the index finds.
	exact bool
	// borrowedKind is the kind that is declared for the action's name in another letter case.
	borrowedKind string
	args         expr.ArgCache
	search       search
	rows         []match
}

// Evaluate fills out with what the rules say of in. Rules that read one of the
// pending arguments are deferred. It sets in.Effect and in.Cache while it runs.
func (s *Set) Evaluate(in *expr.Input, pending []string, out *Evaluation) {
	out.Targets, out.wideTargets = out.Targets[:0], out.wideTargets[:0]
	out.Evaluated, out.Findings = out.Evaluated[:0], out.Findings[:0]
	if len(s.entries) == 0 {
		return
	}
	name, own := star.Fold(in.Action.Name), in.Effect
	out.borrowedKind = ""
	if d := s.declared[name]; d.action != in.Action.Name {
		out.borrowedKind = d.kind
	}
	s.groups.resolve(out, &in.Action.Principal)
	out.search.run(&s.index, name, out.wideTargets, in.Action.Scope)

	out.args.Reset()
	in.Cache = &out.args
	out.exact = name == in.Action.Name && len(out.Targets) == len(out.wideTargets)
	for found := out.search.found; len(found) > 0; {
		rule, n := s.index.rows[found[0]].rule, 1
		for n < len(found) && s.index.rows[found[n]].rule == rule {
			n++
		}
		if out.reaches(rule, in.Action.Name, name) {
			out.addRule(rule, s.index.rows, found[:n], in, pending)
		}
		found = found[n:]
	}
	in.Effect, in.Cache = own, nil
	slices.SortFunc(out.Findings, func(a, b Finding) int {
		order, _ := precedence(a.Rule, a.dimensions, b.Rule, b.dimensions)
		return cmp.Or(order, cmp.Compare(a.Effect, b.Effect))
	})
}

// reaches checks what the index has not. A rule that restricts reaches an action
// in any letter case, and those who act for its targets. Others reach as written.
func (e *Evaluation) reaches(rule *Entry, action, folded string) bool {
	if (!e.exact || !rule.caseless) && !rule.Level.Restricts() {
		return e.asWritten(rule, action)
	}
	return rule.filed || (rule.actions == nil || slices.ContainsFunc(rule.actions, func(p string) bool { return star.Match(p, folded) })) &&
		(rule.targets == nil || among(e.wideTargets, rule.targets))
}

// addRule judges a rule by those of its rows that are in scope. What does not
// depend on the effect is tested here, once.
func (e *Evaluation) addRule(rule *Entry, rows []row, found []int32, in *expr.Input, pending []string) {
	deferred := len(pending) > 0 && slices.ContainsFunc(pending, func(arg string) bool { return rule.Reads("args", arg) })
	applies := false
	e.rows = e.rows[:0]
	for _, at := range found {
		m := match{row: &rows[at], holds: expr.Result{True: true}}
		if !m.filed || e.search.gaps {
			m.holds = m.inScope(in.Action.Scope)
		}
		applies = applies || !m.holds.False()
		if !m.holds.False() && !rule.ReadsEffect && !deferred {
			m.holds, m.tested = m.holds.And(m.test(in)), true
		}
		if !m.holds.False() {
			e.rows = append(e.rows, m)
		}
	}
	if applies {
		e.Evaluated = append(e.Evaluated, rule)
	}
	if len(e.rows) > 0 {
		e.addFindings(rule, in, deferred)
	}
}

func (e *Evaluation) asWritten(rule *Entry, action string) bool {
	return rule.written.Matches(action) && among(e.Targets, rule.sortedTargets)
}

// among reports whether a rule's sorted targets take in one of the principal's.
func among(principals, rules []string) bool {
	return len(rules) == 0 || slices.ContainsFunc(principals, func(target string) bool {
		_, listed := slices.BinarySearch(rules, target)
		return listed
	})
}

// covers reports whether a rule that reaches the action also grants it.
func (e *Evaluation) covers(rule *Entry, action string) bool {
	switch rule.Level {
	case Allow:
		return true
	case Informative:
		return rule.written.Names(action)
	case RequireApproval:
		return e.asWritten(rule, action) && (len(rule.Kinds) > 0 || rule.written.Names(action))
	}
	return false
}

// addFindings judges a rule on each effect, or on one if that makes no difference.
func (e *Evaluation) addFindings(rule *Entry, in *expr.Input, deferred bool) {
	effects, first := in.Effects, len(e.Findings)
	if !rule.ReadsEffect {
		effects = effects[:min(1, len(effects))]
	}
	if cap(e.Findings)-first < len(effects) {
		// Append grows a long slice by a quarter, and so allocates five times its size.
		e.Findings = slices.Grow(e.Findings, max(first, len(effects)))
	}
	var onEffects scoped
	for i := range effects {
		in.Effect = &effects[i]
		result, borrowed := e.judge(rule, in, deferred)
		if result.False() {
			continue
		}
		onEffects.add(result.Result, result.dimensions)
		f := Finding{Rule: rule, Effect: EveryEffect, Doubt: result.Doubt, Deferred: deferred}
		f.covers = !borrowed && e.covers(rule, in.Action.Name)
		if rule.ReadsEffect {
			f.Effect = i
		}
		e.Findings = append(e.Findings, f)
	}
	for i := first; i < len(e.Findings); i++ {
		e.Findings[i].dimensions = onEffects.dimensions
	}
}

// judge returns what the rule says of in.Effect, which for a deferred rule is
// whether it may yet fire. borrowed means that it fires only by the borrowed kind.
func (e *Evaluation) judge(rule *Entry, in *expr.Input, deferred bool) (result scoped, borrowed bool) {
	if deferred {
		return scoped{Result: expr.Result{True: !rule.matchesKind(in.Effect).False()}}, false
	}
	result = rule.judge(e.rows, in)
	if e.borrowedKind != "" && !result.True && rule.ReadsEffect && rule.Level.Restricts() {
		if as := rule.judgeAs(e.borrowedKind, e.rows, *in); as.True {
			return as, true
		}
	}
	return result, false
}
