package facts

import (
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/rules"
)

// An End is how an open rule ends when the refusals are used up. Its value is
// the word that the record uses.
type End string

// The ends.
const (
	Unverified End = "unverified" // cleared on the agent's word
	Ask        End = "ask"        // a fallback Ask
	Hold       End = "hold"       // the fallback ask of a require_approval rule
	Block      End = "block"      // a fallback of block
	Fired      End = "fired"      // it fires on the evidence
	Admitted   End = "admitted"   // it fires on what the agent declared
	Untriable  End = "untriable"  // it errs, lacks a value, or needs a fact that was never asked
)

// An Ending is the fallback of one finding.
type Ending struct {
	End End
	// Blocks means that the action is blocked. Otherwise every End but
	// Unverified calls for a person.
	Blocks bool
	// Answered means that every open question had a usable answer.
	Answered bool
	// Admitted lists the answers that made the rule fire.
	Admitted []string
	// Doubt is what left the rule Untriable.
	Doubt *expr.Doubt
}

// Fallback first tries the rule with the evidence, or where there is none with
// what was declared, so that nothing passes that is known or owned to break it.
// The turn's Memory must be one that Next returned.
func (f *Facts) Fallback(open *rules.Finding, in expr.Input, t Turn) Ending {
	rule := open.Rule
	fired, doubt := f.Try(open, in, t.Evidence, t.Memory.Answers)
	e := Ending{Blocks: rule.Fallback == rules.FallbackBlock, Answered: t.Memory.answers(open.Doubt.Join(doubt))}
	switch {
	case fired:
		e.End, e.Blocks = Fired, e.Blocks || rule.Level.Blocks()
		if e.Admitted = f.admissions(open, in, t); e.Admitted != nil {
			e.End = Admitted
		}
	case doubt.Cause() > expr.Question || doubt != nil && !subset(doubt.Questions, t.Memory.Asked):
		e.End, e.Blocks, e.Doubt = Untriable, true, doubt
	case rule.DeclarationsDecide && e.Answered:
		e.End, e.Blocks = Unverified, false
	case e.Blocks:
		e.End = Block
	case rule.Level == rules.RequireApproval:
		e.End = Hold
	default:
		e.End = Ask
	}
	return e
}

// Excusable reports whether a standing approval may settle the finding: it does
// not where the rule fires, or fails, when tried as Fallback tries it.
func (f *Facts) Excusable(open *rules.Finding, in expr.Input, t Turn) bool {
	fired, doubt := f.Try(open, in, t.Evidence, t.Memory.Answers)
	return !fired && doubt.Cause() <= expr.Question
}

// Admit returns the memory with these answers fixed until a verified one comes.
func (m Memory) Admit(facts []string) Memory {
	m.Admitted = merged(m.Admitted, facts)
	return m
}

func (m Memory) answers(open *expr.Doubt) bool {
	unanswered := func(name string) bool { return m.Answers[name] == nil }
	return !slices.ContainsFunc(open.Questions, unanswered) && (!open.Assess || m.Assessment != nil)
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// admissions returns the answers that make a rule fire. One that it fires
// without is left out: were that fixed too, it could never be owned up to.
func (f *Facts) admissions(open *rules.Finding, in expr.Input, t Turn) []string {
	needed := maps.Clone(t.Memory.Answers)
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		delete(needed, name)
		if fired, _ := f.Try(open, in, t.Evidence, needed); !fired {
			needed[name] = t.Memory.Answers[name]
		}
	}
	return slices.Sorted(maps.Keys(needed))
}

// Try judges an open rule with the evidence or, where there is none, with the answers.
func (f *Facts) Try(open *rules.Finding, in expr.Input, evidence func(string) any, answers map[string]any) (bool, *expr.Doubt) {
	if known, ok := in.Absent.(expr.Fetcher); ok {
		in.Absent = &trial{known, f, evidence, answers}
	}
	return open.Try(in)
}

// A trial answers the questions that a rule meets.
type trial struct {
	expr.Fetcher
	facts    *Facts
	evidence func(string) any
	answers  map[string]any
}

func (t *trial) Fact(name string) (any, *expr.Doubt) {
	value, doubt := t.Fetcher.Fact(name)
	if doubt.Cause() != expr.Question {
		return value, doubt
	}
	value = t.evidence(name)
	if value == nil {
		value = t.answers[name]
	}
	if value == nil {
		return nil, doubt
	}
	return t.facts.shapes[name].ForConditions(value), nil
}
