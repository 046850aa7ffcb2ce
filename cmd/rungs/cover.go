package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// A mark is what the cases made of one rule or guard. A guard is true when it objects.
type mark struct {
	label             string
	wasTrue, wasFalse bool
	// constant means that it has no condition, and so cannot be false.
	constant bool
	// assessed means that it has a question of meaning, and so never fires outright.
	assessed bool
	// approval means that it is false by being skipped, since it never passes.
	approval bool
}

// A sheet finds the marks of one policy, by a rule's id or a guard's place.
type sheet struct{ rules, guards map[string]*mark }

type coverage struct {
	marks []*mark
	// byContent lets policies share a mark, as they do when one includes
	// another, or a case replaces some other key.
	byContent map[string]*mark
	byVersion map[string]sheet
	err       error
}

func newCoverage() *coverage {
	return &coverage{byContent: map[string]*mark{}, byVersion: map[string]sheet{}}
}

func (c *coverage) add(p *ladder.Policy, d ladder.Decision) {
	s, err := c.sheetOf(p)
	if err == nil && d.Record != "" {
		var r *record.Record
		r, err = d.Record.Open()
		if err == nil {
			s.markRules(r)
			s.markGuards(r)
		}
	}
	c.err = errors.Join(c.err, err)
}

func (c *coverage) sheetOf(p *ladder.Policy) (sheet, error) {
	if s, known := c.byVersion[p.Version()]; known {
		return s, nil
	}
	doc, err := readDocument(p)
	if err != nil {
		return sheet{}, err
	}
	s := sheet{map[string]*mark{}, map[string]*mark{}}
	for rule := range doc.rules() {
		conditional := rule.When != "" || rule.Kinds != nil ||
			slices.ContainsFunc(rule.Rows, func(row severity.Row) bool { return row.When != "" })
		label := fmt.Sprintf("%s: rule %s", p.Zone(), rule.ID)
		entry := cmp.Or(compiled.Of(p).Enforced.Entry(rule.ID), compiled.Of(p).Monitored.Entry(rule.ID))
		s.rules[rule.ID] = c.share(rule.ID+entry.Version, mark{label: label, constant: !conditional, assessed: rule.Assess != ""})
	}
	places, guards := doc.guards()
	for i, g := range guards {
		label := fmt.Sprintf("%s: guard %s, at %s", p.Zone(), g.Label(), places[i])
		text, err := json.Marshal(g)
		if err != nil {
			return sheet{}, err
		}
		s.guards[places[i]] = c.share(label+string(text), mark{label: label, constant: g.Approval != nil && g.When == "", approval: g.Approval != nil})
	}
	c.byVersion[p.Version()] = s
	return s, nil
}

func (c *coverage) share(content string, m mark) *mark {
	if c.byContent[content] == nil {
		c.byContent[content], c.marks = &m, append(c.marks, &m)
	}
	return c.byContent[content]
}

func (s sheet) markRules(r *record.Record) {
	notFalse := map[string]bool{}
	for _, fired := range slices.Concat(r.PrecedenceTrace, r.MonitoredTrace) {
		notFalse[fired.Rule], s.rules[fired.Rule].wasTrue = true, true
	}
	for _, open := range r.Undecided {
		notFalse[open.Rule] = true
		if open.Cause == "question" && s.rules[open.Rule].assessed {
			s.rules[open.Rule].wasTrue = true
		}
	}
	for _, step := range r.Rungs {
		if step.Result == "fired" || step.Result == "admitted" {
			s.rules[step.Rule].wasTrue = true
		}
	}
	for _, id := range r.RulesEvaluated {
		if !notFalse[id] {
			s.rules[id].wasFalse = true
		}
	}
}

func (s sheet) markGuards(r *record.Record) {
	for _, step := range r.Guards {
		switch m := s.guards[step.Place]; {
		case m == nil || step.Undecided:
		case step.Result == record.GuardSkipped:
			m.wasFalse = m.wasFalse || m.approval
		case step.Result == record.GuardPassed:
			m.wasFalse = true
		default:
			m.wasTrue = true
		}
	}
}

func (c *coverage) report(out *console) {
	var neverTrue, neverFalse []string
	covered := 0
	for _, m := range c.marks {
		if !m.wasTrue {
			neverTrue = append(neverTrue, oneLine(m.label))
		}
		if !m.wasFalse && !m.constant {
			neverFalse = append(neverFalse, oneLine(m.label))
		} else if m.wasTrue {
			covered++
		}
	}
	if len(neverTrue) > 0 {
		out.say("Never true (a rule never fired, a guard never objected):\n  %s", strings.Join(neverTrue, "\n  "))
	}
	if len(neverFalse) > 0 {
		out.say("Never false (a rule's condition never failed, a guard never passed):\n  %s", strings.Join(neverFalse, "\n  "))
	}
	out.say("%d of %d rules and guards covered", covered, len(c.marks))
}
