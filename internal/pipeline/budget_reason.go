package pipeline

import (
	"fmt"
	"time"

	"github.com/rungs/rungs/internal/window"
)

// reason says why a charge does not fit, what is left, and until when.
func (b *Budget) reason(c *Charge, balance Balance) string {
	if balance.Sensitive {
		return fmt.Sprintf("This would pass the budget %s.", c.Budget)
	}
	span := "for each " + b.Written
	if b.Window.Span > 0 {
		span = "in any " + b.Written
	} else if b.Window.Name == window.Forever {
		span = "in all"
	}
	left := "Nothing is left"
	if balance.Used.Compare(c.Limit) < 0 {
		left = fmt.Sprintf("Only %s is left", c.Limit.Add(balance.Used.Neg()))
	}

	switch {
	case balance.Until.IsZero():
	case b.Window.Span == 0:
		left += " until " + balance.Until.Format("2006-01-02 15:04 MST")
	case c.Amount.Compare(c.Limit) <= 0: // no wait makes room for more than the limit
		left += "; there is room for this from " + balance.Until.Add(time.Second-1).Format("2006-01-02 15:04:05 MST")
	}
	return fmt.Sprintf("This would pass the budget %s, of %s %s. %s.", c.Budget, c.Limit, span, left)
}
