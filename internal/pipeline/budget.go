package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/record"
)

// A Charge is what an action adds to one counter if it is let through.
type Charge struct {
	// Budget, Per, Window, Session and Monitored tell the counter.
	Budget    string
	Per       any
	Window    string
	Session   string
	Monitored bool
	// Ends is a time by which the window is over. It is zero for a session.
	Ends time.Time

	Amount, Limit record.Amount
	// Over means that the charge passes the limit, and the guard's effect lets it.
	Over bool
	// AmountFrom and PerFrom list what those two were worked out from.
	AmountFrom, PerFrom []*expr.Path
}

// A Budget limits the sum of what is let through.
type Budget struct {
	Step  *Step
	Limit record.Amount
	// Amount and Per may be nil.
	Amount, Per *expr.Expr
	Window      string
	Zone        *time.Location
}

// Test is the budget's [Test].
func (b *Budget) Test(r *Run, in *expr.Input) *Objection {
	c, doubt := b.charge(in)
	if doubt != nil {
		return undecided(doubt)
	}
	before := b.usedAsSpelt(r, c, in)
	c.Over = r.host.Used(&c).Add(before).Add(c.Amount).Compare(b.Limit) > 0
	if !c.Over {
		c.Limit = b.Limit.Add(before.Neg())
	}
	// A monitored budget counts as it would if enforced: not what it would refuse.
	counts := !c.Over || b.Step.Effect != Block
	if counts && !slices.ContainsFunc(r.Charges, func(o Charge) bool { return o.Budget == c.Budget && o.Monitored == c.Monitored }) {
		r.Charges = append(r.Charges, c)
	}
	if c.Over {
		return &Objection{Reason: fmt.Sprintf("This would pass the budget %s, of %s for each %s.", c.Budget, b.Limit, b.Window)}
	}
	return nil
}

func (b *Budget) charge(in *expr.Input) (c Charge, doubt *expr.Doubt) {
	c = Charge{Budget: b.Step.Reusable, Monitored: b.Step.monitored(), Amount: record.Amount{Whole: 1}, Limit: b.Limit}
	if b.Per != nil {
		c.Per, doubt = b.Per.Value(in)
		c.PerFrom = b.Per.Paths()
	}
	if b.Amount != nil {
		value, unknown := b.Amount.Value(in)
		c.AmountFrom = b.Amount.Paths()
		var err error
		c.Amount, err = record.AmountOf(value)
		if unknown == nil && err != nil {
			unknown = &expr.Doubt{Error: fmt.Sprintf("the amount for the budget %s%s %v", c.Budget, from(c.AmountFrom), err)}
		}
		doubt = doubt.Join(unknown)
	}
	c.Window, c.Ends = around(b.Window, in.Now.In(b.Zone))
	if b.Window == "session" {
		c.Session = in.Action.Session
		if c.Session == "" {
			doubt = doubt.Join(&expr.Doubt{Missing: []string{"session"}})
		}
	}
	return c, doubt
}

// usedAsSpelt returns what state of format 1, which kept a counter for each
// spelling of an email address, has counted for this one.
func (b *Budget) usedAsSpelt(r *Run, c Charge, in *expr.Input) record.Amount {
	if b.Per == nil {
		return record.Amount{}
	}
	args, argsDiffer := respell(in.Args, in.Action.Args, c.PerFrom)
	facts, factsDiffer := respell(in.Facts, in.Action.Facts, c.PerFrom)
	if !argsDiffer && !factsDiffer {
		return record.Amount{}
	}
	spelt := *in
	spelt.Args, spelt.Facts = args, facts
	per, doubt := b.Per.Value(&spelt)
	if doubt != nil || jsonvalue.Equal(per, c.Per) {
		return record.Amount{}
	}
	c.Per = per
	return r.host.Used(&c)
}

// respell gives the values at these paths their letter case back.
func respell(read, given map[string]any, paths []*expr.Path) (values map[string]any, differ bool) {
	for _, path := range paths {
		lower, _ := read[path.Name].(string)
		text, _ := given[path.Name].(string)
		if text != lower && strings.EqualFold(text, lower) {
			read, differ = maps.Clone(read), true
			read[path.Name] = text
		}
	}
	return read, differ
}

func from(paths []*expr.Path) string {
	if len(paths) == 0 {
		return ""
	}
	return ", from " + paths[0].Text + ","
}

// around names the window that holds a local time. Minutes and hours carry
// their offset, so that the hour which repeats in autumn is two windows. The
// end is generous: it only says when the counter can go.
func around(window string, local time.Time) (name string, ends time.Time) {
	const day = 24 * time.Hour
	switch window {
	case "minute":
		return local.Format("2006-01-02T15:04Z07:00"), local.Add(time.Hour)
	case "hour":
		return local.Format("2006-01-02T15Z07:00"), local.Add(2 * time.Hour)
	case "day":
		return local.Format(time.DateOnly), local.Add(2 * day)
	case "month":
		return local.Format("2006-01"), local.Add(32 * day)
	}
	return window, time.Time{}
}
