package ladder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// A scopeCheck is how an action's scope stands to its declaration.
type scopeCheck struct {
	// given leaves out empty values. fitting is the part that may go on record.
	given, fitting map[string]string
	misfits        []string
}

func (z *zone) checkScope(scope map[string]string) scopeCheck {
	fitting := 0
	for _, d := range z.dimensions {
		if d.takes(scope[d.name]) {
			fitting++
		}
	}
	if fitting == len(scope) {
		return scopeCheck{given: scope, fitting: scope}
	}
	c := scopeCheck{given: map[string]string{}, fitting: map[string]string{}}
	var wrong []string
	for name, value := range scope {
		switch {
		case value == "":
			continue
		case z.inScope(name, value):
			c.fitting[name] = value
		default:
			wrong = append(wrong, name)
		}
		c.given[name] = value
	}
	if wrong == nil {
		return c
	}
	name := slices.Min(wrong)
	c.misfits = []string{typed.Path("scope", name) + " is not declared."}
	if values, declared := z.Scope[name]; declared {
		c.misfits[0] = fmt.Sprintf("scope.%s must be one of %s.", name, strings.Join(values, ", "))
	}
	return c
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

// maxNeeds bounds the required context, which a long list could fill.
const maxNeeds = 1000

// needs appends the missing values that are not yet listed, with their declarations.
func (a *attempt) needs(needs []Need, paths []string, rule string) []Need {
	for _, path := range paths {
		if len(needs) < maxNeeds && !slices.ContainsFunc(needs, func(n Need) bool { return n.Path == path }) {
			shape := a.shapeAt(path)
			needs = append(needs, Need{Path: path, Type: shape.Type, Values: shape.Allowed(), Rule: rule})
		}
	}
	return needs
}

func (a *attempt) shapeAt(path string) (shape typed.Shape) {
	switch root, name, _ := strings.Cut(path, "."); root {
	case "args":
		return a.in.ArgShapes[name]
	case "facts":
		return a.in.FactShapes[name]
	case "scope":
		for _, value := range a.zone.Scope[name] {
			shape.Values = append(shape.Values, value)
		}
		fallthrough
	case "resource", "session", "cwd":
		shape.Type = record.TypeString
	}
	return shape
}
