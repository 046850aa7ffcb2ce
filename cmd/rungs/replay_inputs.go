package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
)

// replayed is an old record, the new one for its action, and the enforced rules that judged it.
type replayed struct {
	*judge
	old, now *record.Record
	rules    []*rules.Entry
}

// lackingInput names a value that the rules read and the record does not hold.
func (j *judge) lackingInput(old, now *record.Record) string {
	r := replayed{judge: j, old: old, now: now}
	for _, id := range now.RulesEvaluated {
		if rule := compiled.Of(j.policy).Enforced.Entry(id); rule != nil {
			r.rules = append(r.rules, rule)
		}
	}
	for _, path := range old.Withheld {
		if r.needs(path) {
			return path + " is withheld from the record"
		}
	}
	updated := slices.ContainsFunc(old.Guards, func(g record.GuardStep) bool {
		return g.Kind == "update" && g.Result == record.GuardPassed && !g.Monitored
	})
	for _, arg := range r.plan().Updated {
		if r.reads("args", arg) && (!updated || old.WholeAction.Args[arg] == nil) {
			return "the host had not updated args." + arg
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(j.facts.lacking)) {
		if r.needs("facts." + fact) {
			return j.facts.lacking[fact]
		}
	}
	for _, name := range old.Identifiers {
		if r.reads("identifiers", name) {
			return "identifiers." + name + " is the session's, and a record has only its name"
		}
	}
	return r.lackingEffects()
}

func (r replayed) reads(root, name string) bool {
	return slices.ContainsFunc(r.rules, func(rule *rules.Entry) bool { return rule.Reads(root, name) })
}

// readsAbsentFact reports whether the rules read a fact that the host did not give.
func (r replayed) readsAbsentFact() bool {
	for name := range r.doc.Facts {
		if r.old.WholeAction.Facts[name] == nil && r.reads("facts", name) {
			return true
		}
	}
	return false
}

func readsEffects(rule *rules.Entry) bool {
	return rule.Reads("effect", "") || rule.Reads("effects", "")
}

func (r replayed) hangsOnEffects() bool {
	return r.reads("kind", "") || r.reads("resource", "") ||
		slices.ContainsFunc(r.rules, func(rule *rules.Entry) bool { return rule.Kinds != nil || readsEffects(rule) })
}

// plan takes every task for done, since the record does not say which were.
func (r replayed) plan() *pipeline.Plan {
	var done []string
	for _, t := range r.doc.Playbooks[r.old.Playbook].Tasks {
		done = append(done, t.ID)
	}
	return compiled.Of(r.policy).Guards.Plan(r.old.WholeAction, done)
}

// needs reports whether the outcome may hang on a path, such as args.items[0].
func (r replayed) needs(path string) bool {
	parts := append(strings.FieldsFunc(path, func(c rune) bool { return strings.ContainsRune(`.["]`, c) }), "", "")
	root, name := parts[0], parts[1]
	if strings.Contains(path, `["`) {
		name = "" // a key that needs quotes may hold anything
	}
	throughEvidence := compiled.Of(r.policy).Facts.Reads(root, name) && r.readsAbsentFact()
	switch {
	case root == "reply" || root == "declaration":
		return false
	case r.reads(root, name) || throughEvidence:
		return true
	case recordedGuard(r.now, record.GuardRefused) != nil:
		return true // the record may hold it as another type, and so fail the shape check
	case root == "resource" || root == "args" && r.builtin:
		return r.hangsOnEffects()
	}
	return r.hangsOnEffects() && r.givesResource(root, name)
}

func (r replayed) givesResource(root, name string) bool {
	a := r.old.WholeAction
	_, _, paths := r.plan().Resource(&expr.Input{Action: a, Args: a.Args, Facts: a.Facts, Effect: new(expr.Effect)})
	for _, path := range paths {
		if path.Root == root && (path.Name == name || path.Name == "" || name == "") {
			return true
		}
	}
	return false
}

func (r replayed) lackingEffects() string {
	same := slices.EqualFunc(r.old.Effects, r.now.Effects, r.sameEffect)
	switch {
	case !r.hangsOnEffects():
		return ""
	case !r.builtin && (!same || slices.ContainsFunc(r.rules, readsEffects)):
		return "its effects came from an Observer, a Classifier or another declaration: for the built-in ones, use -builtin"
	case !same:
		return "the built-in Observer finds other effects than the record has: check -home"
	}
	return ""
}

// sameEffect lets a kind be named now that was unknown then, or only guessed.
func (r replayed) sameEffect(old, now record.Touch) bool {
	open := old.Kind == "" || old.Guessed && (r.builtin || now.Kind != "")
	return (open || old.Kind == now.Kind) && old.Program == now.Program && old.Resource == now.Resource
}
