// Package recorder builds the record of a decision from what its stages found.
package recorder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/redact"
	"github.com/rungs/rungs/record"
)

// Findings is what the stages of one decision found.
type Findings struct {
	// Input has the final action.
	Input    *expr.Input
	Redactor *redact.Redactor
	// Guessed lists the effects whose kind is a guess.
	Guessed []int
	Guards  *pipeline.Run
	// Enforced and Monitored are nil if the rules were never reached.
	Enforced, Monitored *rules.Evaluation
	Source              *facts.Source
	// Memory is nil unless there was an exchange.
	Memory      *facts.Memory
	Identifiers map[string]any
	// Whole keeps the action itself.
	Whole bool
}

// A Recorder has the buffers for a record's lists, which it reuses for the next.
type Recorder struct {
	evaluated, cited, versions []string
	trace                      []record.Citation
	touches                    []record.Touch
	values                     []record.Value
	read                       []*expr.Path
}

// Fill adds the findings to a record.
func (b *Recorder) Fill(r *record.Record, f *Findings) {
	a := f.Input.Action
	r.Principal, r.Agent, r.Session, r.Attempt = a.Principal.ID, a.Agent, a.Session, a.ID
	r.Action, r.Playbook, r.Guards = a.Name, a.Playbook, f.Guards.Steps
	if a.Principal.OnBehalfOf != nil {
		r.OnBehalfOf = a.Principal.OnBehalfOf.ID
	}
	if len(f.Identifiers) > 0 {
		r.Identifiers = slices.Sorted(maps.Keys(f.Identifiers))
	}
	b.read = append(b.read[:0], f.Guards.Read...)
	b.effects(r, f)
	if f.Enforced != nil {
		b.rules(r, f.Enforced, f.Monitored)
	}
	b.valuesRead(r, f)
	if f.Memory != nil {
		answers(r, f)
	}
	evidence(r, f)
	if f.Whole {
		whole, withheld := f.Redactor.Action(WithFetched(*a, f.Source, false))
		r.WholeAction, r.Withheld = &whole, withheld
		for _, name := range f.Source.WithoutEvidence() {
			r.Evidence = append(r.Evidence, record.Evidence{Fact: name, None: true})
		}
	}
}

// WithFetched returns the action with the facts that the host's sources gave:
// all of them, or those that an enforced condition read.
func WithFetched(a record.Action, source *facts.Source, enforced bool) record.Action {
	a.Facts = maps.Clone(a.Facts)
	for name, reading := range source.Readings() {
		if reading.Fetched && (reading.Enforced || !enforced) {
			if a.Facts == nil {
				a.Facts = map[string]any{}
			}
			a.Facts[name] = reading.Value
		}
	}
	return a
}

func (b *Recorder) effects(r *record.Record, f *Findings) {
	b.touches = b.touches[:0]
	for i := range f.Input.Effects {
		b.touches = append(b.touches, f.Redactor.Touch(&f.Input.Effects[i].Effect))
	}
	for _, i := range f.Guessed {
		b.touches[i].Guessed = true
	}
	r.Effects = b.touches
}

func (b *Recorder) rules(r *record.Record, enforced, monitored *rules.Evaluation) {
	b.evaluated, b.cited, b.versions, b.trace = b.evaluated[:0], b.cited[:0], b.versions[:0], b.trace[:0]
	b.evaluation(r, enforced, false)
	b.evaluation(r, monitored, true)
	for rule, line := range enforced.Trace() {
		b.cited, b.versions, b.trace = append(b.cited, rule.ID), append(b.versions, rule.Version), append(b.trace, line)
	}
	for _, line := range monitored.Trace() {
		r.MonitoredTrace = append(r.MonitoredTrace, line)
	}
	r.RulesEvaluated, r.CitedEntryIDs, r.CitedRuleVersionIDs, r.PrecedenceTrace = b.evaluated, b.cited, b.versions, b.trace
	r.ResolvedTargetIDs = enforced.Targets
	if len(enforced.Targets) == 0 {
		r.ResolvedTargetIDs = monitored.Targets
	}
	if rule := enforced.Dominating(); rule != nil {
		r.DominatingRuleID = rule.ID
	}
}

func (b *Recorder) evaluation(r *record.Record, e *rules.Evaluation, monitored bool) {
	var last []*expr.Path
	for _, rule := range e.Evaluated {
		b.evaluated = append(b.evaluated, rule.ID)
		// Neighbours mostly read the same, and dropping those here keeps the sort short.
		if !slices.Equal(last, rule.ValuePaths) {
			last, b.read = rule.ValuePaths, append(b.read, rule.ValuePaths...)
		}
	}
	for line := range e.Undecided() {
		line.Monitored = monitored
		r.Undecided = append(r.Undecided, line)
	}
}

// valuesRead keeps what conditions read of args and facts, unless it is free
// text or sensitive.
func (b *Recorder) valuesRead(r *record.Record, f *Findings) {
	in, hide := f.Input, f.Redactor
	slices.SortFunc(b.read, func(a, b *expr.Path) int { return cmp.Compare(a.Text, b.Text) })
	b.values = b.values[:0]
	for _, path := range slices.Compact(b.read) {
		shapes := in.ArgShapes
		if path.Root == "facts" {
			shapes = in.FactShapes
		}
		if path.Name == "" || path.Root != "args" && path.Root != "facts" || hide.Sensitive(path.Root, path.Name) {
			continue
		}
		if value, present := path.Lookup(in); present && shapes[path.Name].Recordable(value) && !hide.Secrets.In(value) {
			b.values = append(b.values, record.Value{Path: path.Text, Value: value})
		}
	}
	if in.Numbers != nil && len(in.Numbers.List) > 0 {
		for _, n := range in.Numbers.List {
			listed := slices.ContainsFunc(b.values, func(v record.Value) bool { return v.Path == n.Path && v.Value == n.Value })
			if !listed && !hide.Sensitive(n.Root, n.Name) && !hide.Secrets.In(n.Value) {
				b.values = append(b.values, record.Value{Path: n.Path, Value: n.Value})
			}
		}
		slices.SortStableFunc(b.values, func(a, b record.Value) int { return cmp.Compare(a.Path, b.Path) })
	}
	r.Values = b.values
}

func answers(r *record.Record, f *Findings) {
	r.Declarations, r.Assessment = f.Source.Facts.Declared(*f.Memory, f.Source.Evidence), f.Memory.Assessment
	for i, line := range r.Declarations {
		if f.Redactor.Secrets.In(line.Value) {
			r.Declarations[i].Value = nil
		}
	}
}

// evidence says which earlier decisions each fact came from. A replay needs the
// value too, so a record with the whole action has it.
func evidence(r *record.Record, f *Findings) {
	for name, reading := range f.Source.Readings() {
		if reading.Fetched || len(reading.From) == 0 && !f.Whole {
			continue
		}
		line := record.Evidence{Fact: name, From: reading.From}
		if f.Whole && !f.Redactor.Sensitive("facts", name) && !f.Redactor.Secrets.In(reading.Value) {
			line.Value = reading.Value
		}
		r.Evidence = append(r.Evidence, line)
	}
}
