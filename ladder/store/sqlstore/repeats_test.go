package sqlstore_test

import (
	"sync"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// Nothing in the policy holds or counts the action, so only its id can stop it.
func TestRacingRepeatsOnTwoEnginesRunOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		engines := []*ladder.Engine{engineIn(t, stateless, d.store(t)), engineIn(t, stateless, d.store(t))}
		call := action("get_orders", "count", 1)
		call.ID = "call-1"
		decisions := make([]ladder.Decision, 20)
		var wg sync.WaitGroup
		for i := range decisions {
			wg.Go(func() {
				var err error
				decisions[i], err = engines[i%2].Decide(t.Context(), call)
				if err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()

		ran := 0
		for _, decision := range decisions {
			if decision.Proceed() {
				ran++
			}
			if decision.ID != decisions[0].ID || decision.Proceed() == decision.Has(record.FlagRepeat) {
				t.Errorf("beside %s there is %s, with next %s and the flags %v", decisions[0].ID, decision.ID, decision.Next, decision.Flags)
			}
		}
		if ran != 1 {
			t.Errorf("%d of 20 ran, want 1", ran)
		}
	})
}
