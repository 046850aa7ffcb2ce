package pipeline

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/window"
	"github.com/rungs/rungs/record"
)

// A Charge is what an action adds to a budget if it is let through.
type Charge struct {
	// Budget, Per, Session and Monitored tell whose counters it goes to.
	Budget    string
	Per       any
	Session   string
	Monitored bool
	// Aliases are other spellings of Per, for which format 1 kept counters of their own.
	Aliases []any
	Window  window.Window
	Zone    *time.Location

	Amount, Limit record.Amount
	// Over means that the charge passes the limit, and the guard's effect lets it.
	Over bool
	// AmountFrom, LimitFrom and PerFrom list what those were worked out from.
	AmountFrom, LimitFrom, PerFrom []*expr.Path
	// Spend is the Balance's.
	Spend func() Receipt
}

// A Receipt says where a charge went, so that it can be given back.
type Receipt struct {
	Window, Counter string
	Expires         time.Time
}

// A Balance is how a budget stands, before a charge.
type Balance struct {
	Used record.Amount
	// Until is when the window ends, or if it slides when it has room for the
	// charge. It is zero for a window that has no end.
	Until time.Time
	// Sensitive means that the figures would give a sensitive value away.
	Sensitive bool
	// Spend makes the charge, as it stands by then, part of the host's commit.
	Spend func() Receipt
}

// A Budget limits the sum of what is let through.
type Budget struct {
	Step *Step
	// Limit counts where LimitBy is nil. Amount and Per may be nil too.
	Limit                record.Amount
	LimitBy, Amount, Per *expr.Expr
	Window               window.Window
	// Written is the window as the policy spells it.
	Written string
	Zone    *time.Location
}

// Test is the budget's [Test].
func (b *Budget) Test(r *Run, in *expr.Input) *Objection {
	c, doubt := b.account(in)
	var unknownAmount, unknownLimit *expr.Doubt
	c.Amount, c.AmountFrom, unknownAmount = b.figure("amount", b.Amount, record.Amount{Whole: 1}, in)
	c.Limit, c.LimitFrom, unknownLimit = b.figure("limit", b.LimitBy, b.Limit, in)
	doubt = doubt.Join(unknownAmount).Join(unknownLimit)
	if doubt != nil {
		return undecided(doubt)
	}
	balance := r.host.Balance(&c)
	c.Spend, c.Over = balance.Spend, balance.Used.Add(c.Amount).Compare(c.Limit) > 0
	// A monitored budget counts as it would if enforced: not what it would refuse.
	counts := !c.Over || b.Step.Effect != Block
	if counts && !slices.ContainsFunc(r.Charges, func(o Charge) bool { return o.Budget == c.Budget && o.Monitored == c.Monitored }) {
		r.Charges = append(r.Charges, c)
	}
	if c.Over {
		return &Objection{Reason: b.reason(&c, balance), specific: true}
	}
	return nil
}

// Accounts yields, without their figures, the charges that the plan's budgets
// are likely to make. It asks for no fact that in does not hold.
func (p *Plan) Accounts(in *expr.Input) iter.Seq[Charge] {
	return func(yield func(Charge) bool) {
		for _, s := range p.steps {
			if s.Budget == nil {
				continue
			}
			known := *in
			known.Absent, known.Numbers = nil, nil
			if c, doubt := s.Budget.account(&known); doubt == nil && !yield(c) {
				return
			}
		}
	}
}

func (b *Budget) account(in *expr.Input) (c Charge, doubt *expr.Doubt) {
	c = Charge{Budget: b.Step.Reusable, Session: in.Action.Session, Monitored: b.Step.monitored(), Window: b.Window, Zone: b.Zone}
	if b.Per != nil {
		c.Per, c.Aliases, doubt = perOf(b.Per, in)
		c.PerFrom = b.Per.Paths()
	}
	if b.Window.Name == window.Session && c.Session == "" {
		doubt = doubt.Join(&expr.Doubt{Missing: []string{"session"}})
	}
	return c, doubt
}

// figure works out an amount or a limit, which is fixed where x is nil.
func (b *Budget) figure(name string, x *expr.Expr, fixed record.Amount, in *expr.Input) (record.Amount, []*expr.Path, *expr.Doubt) {
	if x == nil {
		return fixed, nil, nil
	}
	value, doubt := x.Value(in)
	amount, err := record.AmountOf(value)
	if doubt == nil && err != nil {
		from := ""
		if len(x.Paths()) > 0 {
			from = ", from " + x.Paths()[0].Text + ","
		}
		doubt = &expr.Doubt{Error: fmt.Sprintf("the %s for the budget %s%s %v", name, b.Step.Reusable, from, err)}
	}
	return amount, x.Paths(), doubt
}
