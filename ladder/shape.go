package ladder

import (
	"fmt"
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

// scopeMisfits also notes the part of the scope that fits, for the record.
func (p *pass) scopeMisfits() (misfits []string) {
	p.rec.ScopeUsed = p.action.Scope
	for dimension, value := range p.action.Scope {
		if !p.zone.inScope(dimension, value) {
			misfits = append(misfits, dimension)
		}
	}
	if misfits == nil {
		return nil
	}
	p.rec.ScopeUsed = map[string]string{}
	for dimension, value := range p.action.Scope {
		if p.zone.inScope(dimension, value) {
			p.rec.ScopeUsed[dimension] = value
		}
	}
	dimension := slices.Min(misfits)
	if values, declared := p.zone.Scope[dimension]; declared {
		return []string{fmt.Sprintf("scope.%s must be one of %s.", dimension, strings.Join(values, ", "))}
	}
	return []string{typed.Path("scope", dimension) + " is not declared."}
}

// inScope takes an empty value for one that is left out.
func (z *zone) inScope(dimension, value string) bool {
	values, declared := z.Scope[dimension]
	return declared && (len(values) == 0 || value == "" || slices.Contains(values, value))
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
