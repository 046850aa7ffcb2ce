package expr

import (
	"maps"
	"math/big"
	"slices"
	"strings"
	"time"
)

// This file finds, at load, the days and hours that a condition names and that
// never come. A rule with one would be off in silence.

// A calendarUnit is what a function such as getHours can give.
type calendarUnit struct {
	first, last int
	note        string
}

var calendarUnits = map[string]calendarUnit{
	"getMonth":      {0, 11, ", and January is 0"},
	"getDate":       {1, 31, ""},
	"getDayOfMonth": {0, 30, ", and getDate counts from 1"},
	"getDayOfYear":  {0, 365, ""},
	"getDayOfWeek":  {0, 6, ", and Sunday is 0"},
	"getHours":      {0, 23, ""},
	"getMinutes":    {0, 59, ""},
	"getSeconds":    {0, 59, ""},
}

// A calendarField is a call such as now.getHours("Europe/Paris").
type calendarField struct{ time, getter, zone string }

func (f calendarField) String() string { return f.time + "." + f.getter + "(" + f.zone + ")" }

// where returns the set of the field's values for which holds is true.
func (f calendarField) where(holds func(number) bool) *big.Int {
	set, unit := new(big.Int), calendarUnits[f.getter]
	for i := unit.first; i <= unit.last; i++ {
		if holds(integer(i)) {
			set.SetBit(set, i, 1)
		}
	}
	return set
}

// A schedule gives, for some fields, the set of values outside which something cannot happen.
type schedule map[calendarField]*big.Int

func (s schedule) intersect(other schedule) schedule {
	both := schedule{}
	maps.Copy(both, s)
	for field, set := range other {
		if both[field] != nil {
			set = new(big.Int).And(set, both[field])
		}
		both[field] = set
	}
	return both
}

func (s schedule) unite(other schedule) schedule {
	either := schedule{}
	for field, set := range s {
		if other[field] != nil {
			either[field] = new(big.Int).Or(set, other[field])
		}
	}
	return either
}

// impossible returns a field that no value fits.
func (s schedule) impossible() (calendarField, bool) {
	fields := slices.SortedFunc(maps.Keys(s), func(a, b calendarField) int { return strings.Compare(a.String(), b.String()) })
	for _, field := range fields {
		if s[field].Sign() == 0 || !s.fitsMonth(field) {
			return field, true
		}
	}
	return calendarField{}, false
}

// fitsMonth reports false for a day of the month that none of the months has.
func (s schedule) fitsMonth(day calendarField) bool {
	months := s[calendarField{day.time, "getMonth", day.zone}]
	if months == nil || months.Sign() == 0 || day.getter != "getDate" && day.getter != "getDayOfMonth" {
		return true
	}
	const leapYear = 2000
	earliest := int(s[day].TrailingZeroBits()) - calendarUnits[day.getter].first + 1
	for month := range 12 {
		if months.Bit(month) == 1 && time.Date(leapYear, time.Month(month+1), earliest, 0, 0, 0, 0, time.UTC).Day() == earliest {
			return true
		}
	}
	return false
}

// calendarCall adds to the sort of a call what it says about the calendar.
func (c *checker) calendarCall(n *node, args []*sort, result *sort) *sort {
	if _, ok := calendarUnits[n.name]; ok {
		return calendarSort(n, args[0])
	}
	o, isComparison := orderings[n.name]
	switch {
	case n.name == "!" && (args[0].whenTrue != nil || args[0].whenFalse != nil):
		return &sort{kinds: boolKind, whenTrue: args[0].whenFalse, whenFalse: args[0].whenTrue}
	case n.name == "in" && args[0].field != nil && args[1].kinds == listKind:
		return c.calendarTest(n, *args[0].field, same, args[1].items().constants)
	case isComparison && args[0].field != nil:
		return c.calendarTest(n, *args[0].field, o, args[1].constants)
	case isComparison && args[1].field != nil:
		return c.calendarTest(n, *args[1].field, o.mirrored(), args[0].constants)
	}
	return result
}

func calendarSort(n *node, of *sort) *sort {
	field := calendarField{n.args[0].operand(), n.name, listed(n.args[1:])}
	// The hours of a duration have no bound, and an input holds no duration.
	mayBeDuration := of.kinds&durationKind != 0 && !n.args[0].isPath() && slices.Contains([]string{"getHours", "getMinutes", "getSeconds"}, n.name)
	if isAbridged := strings.Contains(field.time, "..."); mayBeDuration || isAbridged {
		return numberSort
	}
	return &sort{kinds: numberKind, field: &field}
}

// calendarTest checks a comparison of a field with what is one of the constants.
func (c *checker) calendarTest(n *node, field calendarField, o ordering, constants []any) *sort {
	unit := calendarUnits[field.getter]
	var bounds []number
	for _, constant := range constants {
		bound, ok := constant.(number)
		if !ok {
			return boolSort
		}
		exists := field.where(func(i number) bool { return i.compare(bound) == 0 }).Sign() != 0
		isOpenEnd := o == less && bound.compare(integer(unit.last+1)) == 0 || o == greater && bound.compare(integer(unit.first-1)) == 0
		if !exists && !isOpenEnd {
			c.fail(n, "%s is never %s: it gives an integer from %d to %d%s", field, bound, unit.first, unit.last, unit.note)
			return boolSort
		}
		bounds = append(bounds, bound)
	}
	if len(bounds) == 0 || len(bounds) > 1 && n.name != "in" {
		return boolSort
	}
	holds := func(i number) bool {
		return slices.ContainsFunc(bounds, func(bound number) bool { return o.holds(i.compare(bound)) })
	}
	whenTrue, whenFalse := field.where(holds), field.where(func(i number) bool { return !holds(i) })
	if whenTrue.Sign() == 0 {
		c.fail(n, "%s is never true: %s gives an integer from %d to %d%s", n, field.getter, unit.first, unit.last, unit.note)
		return boolSort
	}
	if whenFalse.Sign() == 0 { // such as >= 0, which only spells out the start of a range
		return &sort{kinds: boolKind, whenTrue: schedule{field: whenTrue}}
	}
	return &sort{kinds: boolKind, whenTrue: schedule{field: whenTrue}, whenFalse: schedule{field: whenFalse}}
}

// calendarLogic returns the sort of && or ||, and reports one that no time can change.
func (c *checker) calendarLogic(n *node, a, b *sort) *sort {
	if a.whenTrue == nil && a.whenFalse == nil && b.whenTrue == nil && b.whenFalse == nil {
		return boolSort
	}
	if n.op == opAnd {
		both := a.whenTrue.intersect(b.whenTrue)
		if field, ok := both.impossible(); ok {
			c.fail(n, "this && is never true, since no value of %s fits both sides; a range that wraps round, as the night does, takes ||", field)
			return boolSort
		}
		return &sort{kinds: boolKind, whenTrue: both, whenFalse: a.whenFalse.unite(b.whenFalse)}
	}
	neither := a.whenFalse.intersect(b.whenFalse)
	if field, ok := neither.impossible(); ok {
		c.fail(n, "this || is always true, since every value of %s fits one side; a range from one value to another takes &&", field)
		return boolSort
	}
	return &sort{kinds: boolKind, whenTrue: a.whenTrue.unite(b.whenTrue), whenFalse: neither}
}
