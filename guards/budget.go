package guards

import (
	"fmt"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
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

type budget struct {
	step        *step
	limit       record.Amount
	amount, per *expr.Expr
	window      Window
	zone        *time.Location
}

func (c *compiler) budget(s *step, spec Budget) *budget {
	b := &budget{
		step: s, window: spec.Window,
		amount: c.read(s, c.env.Value, spec.Amount), per: c.read(s, c.env.Value, spec.Per),
	}
	var err error
	b.limit, err = record.AmountOf(spec.Limit)
	c.fail("the limit of "+s.reusable, err)
	b.zone, err = time.LoadLocation(spec.Timezone)
	c.fail("the timezone of "+s.reusable, err)
	if spec.Window == Day || spec.Window == Month {
		c.needs.Durable = append(c.needs.Durable, s.reusable)
	}
	return b
}

func (b *budget) test(r *Run, in *severity.Input) *Objection {
	c, doubt := b.charge(in)
	if doubt != nil {
		return undecided(doubt)
	}
	c.Over = r.host.Used(&c).Add(c.Amount).Compare(b.limit) > 0
	// A monitored budget counts as it would if enforced: not what it would refuse.
	counts := !c.Over || b.step.effect != Block
	if counts && !slices.ContainsFunc(r.Charges, func(o Charge) bool { return o.Budget == c.Budget && o.Monitored == c.Monitored }) {
		r.Charges = append(r.Charges, c)
	}
	if c.Over {
		return &Objection{Reason: fmt.Sprintf("This would pass the budget %s, of %s for each %s.", c.Budget, b.limit, b.window)}
	}
	return nil
}

func (b *budget) charge(in *severity.Input) (c Charge, doubt *severity.Doubt) {
	c = Charge{Budget: b.step.reusable, Monitored: b.step.monitored(), Amount: record.Amount{Whole: 1}, Limit: b.limit}
	if b.per != nil {
		c.Per, doubt = b.per.Value(in)
		c.PerFrom = b.per.Paths()
	}
	if b.amount != nil {
		value, unknown := b.amount.Value(in)
		c.AmountFrom = b.amount.Paths()
		var err error
		if c.Amount, err = record.AmountOf(value); unknown == nil && err != nil {
			unknown = &severity.Doubt{Error: fmt.Sprintf("the amount for the budget %s%s %v", c.Budget, from(c.AmountFrom), err)}
		}
		doubt = doubt.Join(unknown)
	}
	c.Window, c.Ends = b.window.around(in.Now.In(b.zone))
	if b.window == Session {
		if c.Session = in.Action.Session; c.Session == "" {
			doubt = doubt.Join(&severity.Doubt{Missing: []string{"session"}})
		}
	}
	return c, doubt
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
func (w Window) around(local time.Time) (name string, ends time.Time) {
	const day = 24 * time.Hour
	switch w {
	case Minute:
		return local.Format("2006-01-02T15:04Z07:00"), local.Add(time.Hour)
	case Hour:
		return local.Format("2006-01-02T15Z07:00"), local.Add(2 * time.Hour)
	case Day:
		return local.Format(time.DateOnly), local.Add(2 * day)
	case Month:
		return local.Format("2006-01"), local.Add(32 * day)
	}
	return string(Session), time.Time{}
}
