package ladder

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// checkShape checks args and scope, and then the facts, which the Observer adds to.
func (p *pass) checkShape() bool {
	return p.fits(append(p.plan.Misfits(p.action.Args), p.scopeMisfits()...)) &&
		p.observe() &&
		p.fits(p.zone.Facts.Shapes().Misfits("facts", p.action.Facts, true))
}

func (p *pass) fits(misfits []string) bool {
	return len(misfits) == 0 ||
		p.passes(p.guards.Object("shape", guards.Objection{Reason: strings.Join(misfits, " "), Misshapen: true}))
}

// withoutBlanks takes an empty value for one that is left out. A condition that
// compared it would be false, where it should be undecided.
func withoutBlanks(scope map[string]string) map[string]string {
	for _, value := range scope {
		if value == "" {
			scope = maps.Clone(scope)
			maps.DeleteFunc(scope, func(_, value string) bool { return value == "" })
			break
		}
	}
	return scope
}

// scopeMisfits also notes the part of the scope that fits, for the record.
func (p *pass) scopeMisfits() (misfits []string) {
	p.rec.ScopeUsed = p.action.Scope
	fitting := 0
	for _, d := range p.zone.dimensions {
		if value, given := p.action.Scope[d.name]; given && d.takes(value) {
			fitting++
		}
	}
	if fitting == len(p.action.Scope) {
		return nil
	}
	p.rec.ScopeUsed = map[string]string{}
	for name, value := range p.action.Scope {
		if p.zone.inScope(name, value) {
			p.rec.ScopeUsed[name] = value
		} else {
			misfits = append(misfits, name)
		}
	}
	name := slices.Min(misfits)
	if values, declared := p.zone.Scope[name]; declared {
		return []string{fmt.Sprintf("scope.%s must be one of %s.", name, strings.Join(values, ", "))}
	}
	return []string{typed.Path("scope", name) + " is not declared."}
}

// A dimension is one of the zone's scope. With no values, it takes any.
type dimension struct {
	name   string
	values map[string]bool
}

func dimensionsOf(scope map[string][]string) (dimensions []dimension) {
	for name, values := range scope {
		d := dimension{name, map[string]bool{}}
		for _, value := range values {
			d.values[value] = true
		}
		dimensions = append(dimensions, d)
	}
	return dimensions
}

func (d dimension) takes(value string) bool {
	return len(d.values) == 0 || d.values[value]
}

func (z *zone) inScope(name, value string) bool {
	return slices.ContainsFunc(z.dimensions, func(d dimension) bool { return d.name == name && d.takes(value) })
}

// need adds missing values to the required context, with their declarations.
func (p *pass) need(paths []string, rule string) {
	for _, path := range paths {
		if slices.ContainsFunc(p.rec.RequiredContext, func(n Need) bool { return n.Path == path }) {
			continue
		}
		shape := p.shapeAt(path)
		p.rec.RequiredContext = append(p.rec.RequiredContext, Need{Path: path, Type: shape.Type, Values: shape.Allowed(), Rule: rule})
	}
}

func (p *pass) shapeAt(path string) (shape typed.Shape) {
	switch root, name, _ := strings.Cut(path, "."); root {
	case "args":
		return p.plan.Shapes[name]
	case "facts":
		return p.zone.Facts.Shapes()[name]
	case "scope":
		for _, value := range p.zone.Scope[name] {
			shape.Values = append(shape.Values, value)
		}
		fallthrough
	case "resource", "session", "cwd":
		shape.Type = record.TypeString
	}
	return shape
}
