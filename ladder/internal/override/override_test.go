package override

import (
	"fmt"
	"testing"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/internal/state/statetest"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

func lifted(w *statetest.World) (used []string) {
	action := record.Action{Principal: record.Principal{ID: "agent", OnBehalfOf: &record.Principal{ID: "kim"}}, Scope: map[string]string{"a": "1", "b": "2"}}
	in := expr.Input{Action: &action, Effects: []expr.Effect{{Effect: record.Effect{Resource: "order"}}}}
	w.Do(func(t *state.Txn) {
		used = Lift(t, []rules.Finding{{Rule: &rules.Entry{ID: "cap", Derogable: true}}}, &in)
	})
	return used
}

func grant(w *statetest.World, o severity.Override) (id string) {
	o.Rules, o.For = []string{"cap"}, time.Hour
	w.Do(func(t *state.Txn) { id = Add(t, o).ID })
	return id
}

func TestEachBoundIsFoundUntilItIsRevoked(t *testing.T) {
	for _, tc := range []struct {
		severity.Override
		lifts bool
	}{
		{severity.Override{Principal: "agent"}, true},
		{severity.Override{Resource: "order"}, true},
		{severity.Override{Principal: "agent", Resource: "order"}, true},
		{severity.Override{Scope: map[string]string{"b": "2"}}, true},
		{severity.Override{Scope: map[string]string{"a": "1", "b": "3"}}, false},
		{severity.Override{Principal: "other", Resource: "order"}, false},
		{severity.Override{Resource: "order", By: "KIM "}, false},
	} {
		w := statetest.New(t)
		id := grant(w, tc.Override)
		if used := lifted(w); (len(used) == 1) != tc.lifts {
			t.Errorf("with %+v it uses %q", tc.Override, used)
		}
		w.Do(func(txn *state.Txn) { Revoke(txn, id) })
		if used := lifted(w); used != nil {
			t.Errorf("with %+v revoked it uses %q", tc.Override, used)
		}
	}
}

// Overrides for others cost a decision nothing.
func BenchmarkOthersOverrides(b *testing.B) {
	for _, n := range []int{1, 2000, 20_000} {
		w := statetest.New(b)
		for i := range n {
			grant(w, severity.Override{Principal: fmt.Sprint("other-", i)})
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				lifted(w)
			}
		})
	}
}
