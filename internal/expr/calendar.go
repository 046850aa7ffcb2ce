package expr

import (
	"maps"
	"math/big"
	"slices"
	"strings"
	"time"
)

// A rule on days or hours that never come would be off in silence. These types
// let the checker work out at which of them a condition can hold.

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
