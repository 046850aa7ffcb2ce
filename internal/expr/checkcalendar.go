package expr

import (
	"slices"
	"strings"
)

// calendarCall adds to the type of a call what it says about the calendar.
func (c *checker) calendarCall(n *node, args []*staticType, result *staticType) *staticType {
	if _, ok := calendarUnits[n.name]; ok {
		return calendarType(n, args[0])
	}
	o, isComparison := orderings[n.name]
	switch {
	case n.name == "!" && (args[0].whenTrue != nil || args[0].whenFalse != nil):
		return &staticType{kinds: boolKind, whenTrue: args[0].whenFalse, whenFalse: args[0].whenTrue}
	case n.name == "in" && args[0].field != nil && args[1].kinds == listKind:
		return c.calendarTest(n, *args[0].field, same, args[1].items().constants)
	case isComparison && args[0].field != nil:
		return c.calendarTest(n, *args[0].field, o, args[1].constants)
	case isComparison && args[1].field != nil:
		return c.calendarTest(n, *args[1].field, o.mirrored(), args[0].constants)
	case isComparison:
		return result.during(periodOf(n, o))
	}
	return result
}

func calendarType(n *node, of *staticType) *staticType {
	field := calendarField{n.args[0].operand(), n.name, listed(n.args[1:])}
	// The hours of a duration have no bound, and an input holds no duration.
	mayBeDuration := of.kinds&durationKind != 0 && !n.args[0].isPath() && slices.Contains([]string{"getHours", "getMinutes", "getSeconds"}, n.name)
	if isAbridged := strings.Contains(field.time, "..."); mayBeDuration || isAbridged {
		return numberType
	}
	return &staticType{kinds: numberKind, field: &field}
}

// calendarTest checks a comparison of a field with what is one of the constants.
func (c *checker) calendarTest(n *node, field calendarField, o ordering, constants []any) *staticType {
	unit := calendarUnits[field.getter]
	var bounds []number
	for _, constant := range constants {
		bound, ok := constant.(number)
		if !ok {
			return boolType
		}
		exists := field.where(func(i number) bool { return i.compare(bound) == 0 }).Sign() != 0
		isOpenEnd := o == less && bound.compare(integer(unit.last+1)) == 0 || o == greater && bound.compare(integer(unit.first-1)) == 0
		if !exists && !isOpenEnd {
			c.fail(n, "%s is never %s: it gives an integer from %d to %d%s", field, bound, unit.first, unit.last, unit.note)
			return boolType
		}
		bounds = append(bounds, bound)
	}
	if len(bounds) == 0 || len(bounds) > 1 && n.name != "in" {
		return boolType
	}
	holds := func(i number) bool {
		return slices.ContainsFunc(bounds, func(bound number) bool { return o.holds(i.compare(bound)) })
	}
	whenTrue, whenFalse := field.where(holds), field.where(func(i number) bool { return !holds(i) })
	if whenTrue.Sign() == 0 {
		c.fail(n, "%s is never true: %s gives an integer from %d to %d%s", n, field.getter, unit.first, unit.last, unit.note)
		return boolType
	}
	if whenFalse.Sign() == 0 { // such as >= 0, which only spells out the start of a range
		return &staticType{kinds: boolKind, whenTrue: schedule{field: whenTrue}}
	}
	return &staticType{kinds: boolKind, whenTrue: schedule{field: whenTrue}, whenFalse: schedule{field: whenFalse}}
}

// calendarLogic returns the type of && or ||, and reports one that no time can change.
func (c *checker) calendarLogic(n *node, a, b *staticType) *staticType {
	if a.whenTrue == nil && a.whenFalse == nil && b.whenTrue == nil && b.whenFalse == nil {
		return boolType
	}
	if n.op == opAnd {
		both := a.whenTrue.intersect(b.whenTrue)
		if field, ok := both.impossible(); ok {
			c.fail(n, "this && is never true, since no value of %s fits both sides; a range that wraps round, as the night does, takes ||", field)
			return boolType
		}
		return &staticType{kinds: boolKind, whenTrue: both, whenFalse: a.whenFalse.unite(b.whenFalse)}
	}
	neither := a.whenFalse.intersect(b.whenFalse)
	if field, ok := neither.impossible(); ok {
		c.fail(n, "this || is always true, since every value of %s fits one side; a range from one value to another takes &&", field)
		return boolType
	}
	return &staticType{kinds: boolKind, whenTrue: a.whenTrue.unite(b.whenTrue), whenFalse: neither}
}
