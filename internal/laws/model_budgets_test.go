package laws

import (
	"fmt"
	"math"
	"time"
)

// A counter is one period of one window of one allowance.
type counter struct{ account, window, period string }

// A count is what was charged to a counter, and when last.
type count struct {
	used int
	last time.Time
}

// counterLife is how long after its last charge a counter of the calendar is kept.
var counterLife = map[string]time.Duration{
	"minute": time.Hour, "hour": 2 * time.Hour, "day": 2 * day, "week": 8 * day, "month": 32 * day, "session": sessionLife, "forever": 36500 * day,
}

func (m *model) count(c counter) count {
	life := counterLife[c.window]
	if span, err := time.ParseDuration(c.window); err == nil {
		life = 2 * span
	}
	if m.within(m.counters[c].last, life) {
		return m.counters[c]
	}
	return count{}
}

// period names the counter that a charge goes to now, and says since when charges count.
func (m *model) period(window, session string) (name string, since time.Time) {
	switch window {
	case "forever":
		return "", time.Time{}
	case "session":
		return session, m.now.Add(-day) // for the counters of other windows
	case "month":
		since = time.Date(m.now.Year(), m.now.Month(), 1, 0, 0, 0, 0, time.UTC)
	case "minute", "hour", "day", "week":
		// The zero time, from which Truncate counts, is a Monday.
		since = m.now.Truncate(map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": day, "week": 7 * day}[window])
	default:
		span, _ := time.ParseDuration(window)
		slot := m.now.Add(-time.Duration(m.now.UnixNano()) % (span / 60))
		return slot.String(), slot.Add(-span)
	}
	return since.String(), since
}

// used adds up the counters that bear on a window, of whichever window they are.
func (m *model) used(account, window, session string) (used int) {
	_, since := m.period(window, session)
	for c := range m.counters {
		if c.account != account || c.window == "session" && c.period != session {
			continue
		}
		if n := m.count(c); !n.last.Before(since) || c.window == "session" && window == "session" {
			used += n.used
		}
	}
	return used
}

// figure is an amount or a limit in tenths, which keeps sums exact: a number, or the path of one.
func (v view) figure(of any) (int, truth) {
	value, doubt := of, yes
	if path, isPath := of.(string); isPath {
		value, doubt = v.read(path)
	}
	n, whole := value.(int)
	fraction, isFraction := value.(float64)
	if value != nil && (!whole && !isFraction || n < 0) {
		return 0, truth{cause: erred}
	}
	return 10*n + int(math.Round(10*fraction)), doubt
}

func (t *attempt) spend(g guard, b budget, v view) truth {
	amount, known := v.figure(1)
	if b.Amount != "" {
		amount, known = v.figure(b.Amount)
	}
	limit, doubt := v.figure(b.Limit)
	known = and(known, doubt)
	var per any
	if b.Per != "" {
		per, doubt = v.read(b.Per)
		known = and(known, doubt)
	}
	if b.Window == "session" && v.action.Session == "" {
		known = and(known, lacks("session"))
	}
	if !known.holds {
		return known
	}
	account := text(g.Policy, fmt.Sprint(per), v.monitoring)
	period, _ := t.period(b.Window, v.action.Session)
	fits := t.used(account, b.Window, v.action.Session)+amount <= limit
	if fits || g.Effect == "warn" || g.Effect == "ask" {
		t.charges[counter{account, b.Window, period}] = amount
	}
	return truth{holds: fits}
}

func (t *attempt) charge() {
	for c, amount := range t.charges {
		t.counters[c] = count{t.count(c).used + amount, t.now}
	}
}

func (t *attempt) refund() {
	for c, amount := range t.charges {
		t.counters[c] = count{max(0, t.counters[c].used-amount), t.counters[c].last}
	}
}
