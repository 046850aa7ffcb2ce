package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// comparisons lists the strings that r, or a let that it reads, compares subject with.
func (r *expression) comparisons(subject string) []expr.Comparison {
	if r.bySubject == nil {
		r.bySubject = map[string][]expr.Comparison{}
		for _, compared := range r.Comparisons() {
			r.bySubject[compared.Subject] = append(r.bySubject[compared.Subject], compared)
		}
	}
	return r.bySubject[subject]
}

// lintAllowed reports a comparison with a string that read never is. Whether
// that opens or closes depends on all that stands around it, so it is a fault.
func (c *checker) lintAllowed(r *expression, read *expr.Path, allowed func(string) bool) {
	name := read.Root + "." + read.Name
	for _, compared := range r.comparisons(name) {
		if !compared.Partial && !allowed(compared.Text) {
			r.at.Inside(compared.Offset).Fault("%s is never %s, which is not among its values", name, check.Quote(compared.Text))
		}
	}
}

// lintShapes checks the comparisons of a fact, or of an argument, which has a
// shape for each action.
func (c *checker) lintShapes(r *expression, read *expr.Path, shapes ...typed.Shape) {
	all := func(holds func(typed.Shape) bool) bool {
		return len(shapes) > 0 && !slices.ContainsFunc(shapes, func(s typed.Shape) bool { return !holds(s) })
	}
	switch name := read.Root + "." + read.Name; {
	case all(func(s typed.Shape) bool { return s.Type == record.TypeEmail }):
		for _, compared := range r.comparisons(name) {
			r.lintSpelling(compared, strings.ToLower(compared.Text), "conditions read an email in lower case")
		}
	case all(func(s typed.Shape) bool { return s.Type == record.TypePath }):
		for _, compared := range r.comparisons(name) {
			r.lintPath(compared)
		}
	case all(func(s typed.Shape) bool { return len(s.Values) > 0 && isPlainText(s.Type) }):
		c.lintAllowed(r, read, func(text string) bool {
			return slices.ContainsFunc(shapes, func(s typed.Shape) bool { return textsOf(c, s.Values)[text] })
		})
	}
}

// lintPath reports a string that a resolved path can never match.
func (r *expression) lintPath(compared expr.Comparison) {
	if strings.HasPrefix(compared.Text, "~/") {
		r.at.Inside(compared.Offset).Fault("a ~ at the start of a path is not expanded; write the folder in full")
	} else if !compared.Partial && path.IsAbs(compared.Text) {
		r.lintSpelling(compared, path.Clean(compared.Text), "conditions read a path cleaned")
	}
}

// isPlainText reports whether conditions read a type's strings as they are
// written, and not in a normal form.
func isPlainText(t record.Type) bool { return t == record.TypeString || t == record.TypeText }

// textsOf returns a list of allowed values, which is not empty, as a set.
func textsOf[T any](c *checker, values []T) nameSet {
	texts := c.allowed[&values[0]]
	if texts == nil {
		texts = nameSet{}
		for _, value := range values {
			texts[fmt.Sprint(value)] = true
		}
		c.allowed[&values[0]] = texts
	}
	return texts
}

// lintKinds reports a condition that misspells a kind.
func (c *checker) lintKinds(r *expression) {
	if !r.Reads("kind", "") && !r.Reads("effect", "kind") && !r.Reads("effects", "") {
		return
	}
	for _, compared := range r.Comparisons() {
		switch {
		case !compared.OfKind:
		case isBuiltIn(compared.Text):
			r.lintSpelling(compared, check.Squash(compared.Text), "the built-in kinds are in lower case")
		case !compared.Partial:
			c.lintOwnKind(compared.Text, nil, true, r.at.Inside(compared.Offset))
		}
	}
}

func (r *expression) lintSpelling(compared expr.Comparison, right, why string) {
	if compared.Text != right {
		r.at.Inside(compared.Offset).Fault("%s never matches %s, since %s%s", compared.Subject, check.Quote(compared.Text), why, check.DidYouMean(right))
	}
}
