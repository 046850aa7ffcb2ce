package pipeline

import (
	"testing"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// counters is a Host that has only counters, by the value of per.
type counters struct {
	Host
	used map[any]uint64
}

func (h counters) Used(c *Charge) record.Amount {
	used, _ := record.AmountOf(h.used[c.Per])
	return used
}

func TestWhatWasCountedUnderAnAddressAsSpeltStillCounts(t *testing.T) {
	per, err := expr.NewEnv(nil).Value("args.to", expr.InGuard)
	if err != nil {
		t.Fatal(err)
	}
	b := Budget{Step: &Step{Effect: Block}, Limit: record.Amount{Whole: 5}, Per: per, Window: "day", Zone: time.UTC}
	in := &expr.Input{
		Action: &record.Action{Args: map[string]any{"to": "Ann@shop.example"}},
		Args:   map[string]any{"to": "ann@shop.example"},
	}
	used := map[any]uint64{"Ann@shop.example": 3, "ann@shop.example": 1}
	run := Run{host: counters{used: used}}
	if o := b.Test(&run, in); o != nil || run.Charges[0].Per != "ann@shop.example" || run.Charges[0].Limit.Whole != 2 {
		t.Errorf("the last of the allowance gives %+v and %+v", o, run.Charges)
	}
	used["ann@shop.example"] = 2
	if b.Test(&run, in) == nil {
		t.Error("the address has a fresh allowance")
	}
}
