package evidence

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
)

func TestASumIsExactAndTakesOnePart(t *testing.T) {
	var parts []part
	for i := range 1000 {
		parts = add(facts.Sum, parts, part{Value: 0.1, From: []string{fmt.Sprint(i)}}, 0)
	}
	if got := recall(facts.Sum, parts); len(parts) != 1 || !jsonvalue.Equal(got.Value, 100) || len(got.From) != maxFrom || got.From[maxFrom-1] != "999" {
		t.Errorf("%d parts give %+v", len(parts), got)
	}
}

func TestASumThatAgesTakesBoundedRoomAndNeverAgesEarly(t *testing.T) {
	const maxAge = time.Hour
	start := time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC)
	var parts []part
	for second := range 3600 {
		parts = add(facts.Sum, parts, part{Value: 1, Until: start.Add(maxAge + time.Duration(second)*time.Second)}, maxAge)
	}
	var live []part
	for _, p := range parts {
		if p.Until.After(start.Add(maxAge + 1830*time.Second)) {
			live = append(live, p)
		}
	}
	// Exactly 1,769 are younger than an hour, and 60 more are within a sixtieth of it.
	if n, _ := recall(facts.Sum, live).Value.(json.Number).Int64(); len(parts) > 2*exactParts+1 || n < 1769 || n > 1769+60 {
		t.Errorf("%d parts, of which the live ones come to %d", len(parts), n)
	}
}

func TestAListPastItsLimitIsAFaultUntilWhatWasLeftOutHasAged(t *testing.T) {
	until := time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC)
	parts := add(facts.All, nil, part{Value: make([]any, maxItems), Until: until}, time.Hour)
	if got := recall(facts.All, parts); got.Fault != "" || len(got.Value.([]any)) != maxItems {
		t.Fatalf("at the limit: %q", got.Fault)
	}
	parts = add(facts.All, parts, part{Value: []any{1}, Until: until.Add(time.Minute)}, time.Hour)
	if got := recall(facts.All, parts); got.Fault != tooMany || !parts[0].Until.Equal(until.Add(time.Minute)) {
		t.Errorf("past the limit: %q, until %s", got.Fault, parts[0].Until)
	}
}

func TestWhatAddsNothingChangesNothing(t *testing.T) {
	one := []part{{Value: []any{1}}}
	for keep, p := range map[string]part{facts.First: {Value: []any{2}}, facts.All: {Value: []any{}}, facts.Sum: {}} {
		if parts := add(keep, one, p, 0); len(parts) != 1 || !jsonvalue.Equal(parts[0].Value, []any{1}) {
			t.Errorf("keep: %s is changed by %+v", keep, p)
		}
	}
}
