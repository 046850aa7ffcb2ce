package ladder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// checkShape checks args and scope, and then the facts, which the Observer adds to.
func (p *pass) checkShape() bool {
	return p.fits(append(p.plan.Misfits(p.action.Args), p.misscoped...)) &&
		p.observe() &&
		p.fits(p.zone.Facts.Shapes().Misfits("facts", p.action.Facts, true))
}

func (p *pass) fits(misfits []string) bool {
	return len(misfits) == 0 ||
		p.passes(p.guards.Object("shape", pipeline.Objection{Reason: strings.Join(misfits, " "), Misshapen: true}))
}

// fitScope says how the scope differs from its declaration, and notes the part
// that fits for the record. An empty value counts as one that is left out.
func (p *pass) fitScope() (misfits []string) {
	fitting := 0
	for _, d := range p.zone.dimensions {
		if d.takes(p.given.Scope[d.name]) {
			fitting++
		}
	}
	if p.rec.ScopeUsed = p.given.Scope; fitting == len(p.given.Scope) {
		return nil
	}
	p.action.Scope, p.rec.ScopeUsed = map[string]string{}, map[string]string{}
	for name, value := range p.given.Scope {
		if value == "" {
			continue
		}
		if p.action.Scope[name] = value; p.zone.inScope(name, value) {
			p.rec.ScopeUsed[name] = value
		} else {
			misfits = append(misfits, name)
		}
	}
	if misfits == nil {
		return nil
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
	values []string // sorted
}

// shortList is the length up to which a scan beats a search.
const shortList = 16

func dimensionsOf(scope map[string][]string) (dimensions []dimension) {
	for name, values := range scope {
		dimensions = append(dimensions, dimension{name, slices.Sorted(slices.Values(values))})
	}
	return dimensions
}

func (d dimension) takes(value string) bool {
	if len(d.values) > shortList {
		_, listed := slices.BinarySearch(d.values, value)
		return listed
	}
	return value != "" && (len(d.values) == 0 || slices.Contains(d.values, value))
}

func (z *zone) inScope(name, value string) bool {
	return slices.ContainsFunc(z.dimensions, func(d dimension) bool { return d.name == name && d.takes(value) })
}

// need adds missing values to the required context, with their declarations.
func (p *pass) need(paths []string, rule string) {
	for _, path := range paths {
		if p.needed[path] {
			continue
		}
		put(&p.needed, path, true)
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
