package policy

import (
	"iter"
	"maps"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/handle"
	"github.com/rungs/rungs/internal/load"
	"github.com/rungs/rungs/severity"
)

// A file is a part, as the checks that the spec types bring with them see it.
type file struct {
	*loader
	part *part
	// offset is the byte within a value that is reported on, if inValue.
	offset  int
	inValue bool
}

func (f file) Report(at *check.Place, level check.Level, message string) {
	to := f.place(at)
	to.offset, to.inValue = f.offset, f.inValue
	switch level {
	case check.Warning:
		f.warn(to, "%s", message)
	case check.Fault:
		f.fault(to, "%s", message)
	case check.Unreadable:
		f.reject(to, "%s", message)
	}
}

func (f file) Excused(at *check.Place) bool { return len(f.excused) > 0 && f.isExcused(f.place(at)) }

func (f file) Suggest(word string, names iter.Seq[string]) string { return f.suggest(word, names) }

func (f file) File() string { return f.part.name }

func (f file) place(at *check.Place) *place {
	if at.Up == nil {
		return f.part.top()
	}
	return &place{part: f.part, up: f.place(at.Up), field: at.Field, index: at.Index, isItem: at.IsItem, onKey: at.OnKey}
}

// shared is the inverse of file.place.
func (l *loader) shared(at *place) *check.Place {
	source := file{l, at.part, at.offset, at.inValue}
	to := &check.Place{Source: source}
	for _, step := range at.steps() {
		to = &check.Place{Source: source, Up: to, Field: step.field, Index: step.index, IsItem: step.isItem, OnKey: step.onKey}
	}
	return to
}

// validate checks a part against the tags of the document's types.
func (l *loader) validate(p *part) {
	doc := p.doc
	if p.order > 0 {
		doc.Zone = "included" // an included file need not name a zone
	}
	check.Tags(&doc, l.shared(p.top()), maxFindings)
}

// newSpecChecker knows all that the merged document declares.
func newSpecChecker(doc *Document, incomplete bool) *check.Checker {
	c := check.New()
	c.Incomplete = incomplete
	c.DeclareScope(doc.Scope)
	c.Declare("targets", maps.Keys(doc.Targets))
	c.Declare("facts", maps.Keys(doc.Facts))
	c.Declare("reusable", maps.Keys(doc.Reusable))
	for name, action := range sorted(doc.Actions) {
		c.DeclareKind(name, action.Kind)
	}
	return c
}

// specs has severity, guards and declare check their shares of a part.
func (c *checker) specs(p *part) {
	checkSpec(c, p, severity.New, severity.Spec{Scope: c.doc.Scope, Policies: p.doc.Policies})
	checkSpec(c, p, guards.New, guards.Spec{Actions: p.doc.Actions, Reusable: p.doc.Reusable, Playbooks: p.doc.Playbooks})
	checkSpec(c, p, declare.New, declare.Spec{Facts: p.doc.Facts})
}

// targets are judged by the rules that name them, in whatever file.
func (c *checker) targets(p *part) {
	checkSpec(c, p, severity.New, severity.Spec{Targets: p.doc.Targets})
}

func checkSpec[Spec, Set any, Carrier interface {
	*Spec
	handle.Carrier[*load.Context]
}](c *checker, p *part, build func(Spec) (Set, error), spec Spec) {
	handle.Set(Carrier(&spec), &load.Context{Top: c.shared(p.top()), Checker: c.specChecker})
	_, _ = build(spec) // it reports to Top, and builds nothing
}
