package evidence

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
)

// The limits of a fact that keeps all.
const (
	maxItems = 10_000
	maxBytes = 1 << 20
	tooMany  = "it has passed the limit of 10,000 items or 1 MiB"
)

// maxFrom is how many of the decisions behind a fact are named.
const maxFrom = 10

// exactParts is how many parts of a sum age one by one. Later ones are added up
// by sixtieths of their max_age, so that a sum takes bounded room.
const exactParts = 60

// add returns the parts with one more.
func add(keep string, parts []part, p part, maxAge time.Duration) []part {
	list, _ := p.Value.([]any)
	switch {
	case p.Value == nil && p.Fault == "", keep == facts.First && len(parts) > 0, keep == facts.All && p.Fault == "" && len(list) == 0:
		return parts
	case keep == facts.All && p.Fault == "" && !fits(append(parts, p)):
		p.Value, p.Fault = nil, tooMany
	}
	if p.Fault != "" {
		return addFault(parts, p)
	}
	if len(parts) > 0 && parts[0].Fault != "" && parts[0].Until.IsZero() {
		return parts
	}
	for i, old := range slices.Backward(parts) {
		sameAge := old.Until.Equal(p.Until) || len(parts) >= exactParts && maxAge > 0 &&
			old.Until.Truncate(maxAge/exactParts).Equal(p.Until.Truncate(maxAge/exactParts))
		if old.Fault == "" && sameAge && (keep == facts.Sum || i == len(parts)-1 && old.Until.Equal(p.Until)) {
			parts[i].Value, parts[i].From, parts[i].Until = combine(keep, []any{old.Value, p.Value}), latest(old.From, p.From), later(old.Until, p.Until)
			return parts
		}
	}
	return append(parts, p)
}

// addFault keeps one fault, first, for as long as any would have lasted.
func addFault(parts []part, fault part) []part {
	if len(parts) > 0 && parts[0].Fault != "" {
		if parts[0].Until.IsZero() {
			return parts
		}
		fault.Until, parts = later(fault.Until, parts[0].Until), parts[1:]
	}
	if fault.Until.IsZero() {
		parts = nil // nothing will read them again
	}
	return slices.Insert(parts, 0, fault)
}

// later takes the zero time for never.
func later(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && a.After(b) {
		return a
	}
	return b
}

func fits(parts []part) bool {
	items, size := 0, 0
	for _, p := range parts {
		list, _ := p.Value.([]any)
		text, _ := json.Marshal(list)
		items, size = items+len(list), size+len(text)
	}
	return items <= maxItems && size <= maxBytes
}

func recall(keep string, parts []part) (found facts.Recalled) {
	var values []any
	for _, p := range parts {
		if p.Fault != "" {
			return facts.Recalled{Fault: p.Fault}
		}
		values, found.From = append(values, p.Value), latest(found.From, p.From)
	}
	found.Value = combine(keep, values)
	if keep == facts.Sum && found.Value == nil {
		found.Fault = "its sum is out of range"
	}
	return found
}

func latest(earlier, newer []string) []string {
	all := slices.Compact(slices.Concat(earlier, newer))
	return all[max(0, len(all)-maxFrom):]
}

// combine returns what a fact keeps of the values.
func combine(keep string, values []any) any {
	switch {
	case keep == facts.All:
		all := []any{}
		for _, value := range values {
			list, _ := value.([]any)
			all = append(all, list...)
		}
		return all
	case keep == facts.Sum:
		return sum(values)
	case len(values) == 0:
		return nil
	}
	return values[0]
}

// sum is exact for any numbers that a condition can give. It is nil for others.
func sum(values []any) any {
	var total apd.Decimal
	exact := apd.BaseContext.WithPrecision(2000)
	for _, value := range values {
		if !jsonvalue.IsNumber(value) {
			return nil
		}
		number, _, err := apd.NewFromString(string(jsonvalue.AppendNumber(nil, value)))
		if err == nil {
			_, err = exact.Add(&total, &total, number)
		}
		if err != nil {
			return nil
		}
	}
	return json.Number(total.String())
}
