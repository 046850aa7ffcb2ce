// Package window divides time into the slots for which a budget keeps counters.
package window

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The windows that have names.
const (
	Minute  = "minute"
	Hour    = "hour"
	Day     = "day"
	Week    = "week"
	Month   = "month"
	Session = "session"
	Forever = "forever"
)

// Names lists the windows that have names.
func Names() []string { return []string{Minute, Hour, Day, Week, Month, Session, Forever} }

// Slots is the number of slots in the span of a sliding window.
const Slots = 60

const (
	day  = 24 * time.Hour
	year = 365 * day
)

// A Window is a word or a span, which slides. It is part of the stored format.
type Window struct {
	// Name is the word, or the span as time.Duration writes it.
	Name string        `json:"name"`
	Span time.Duration `json:"span,omitempty"`
}

// Parse reads a window as a policy writes it.
func Parse(text string) (Window, error) {
	if slices.Contains(Names(), text) {
		return Window{Name: text}, nil
	}
	span, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		span = time.Duration(days) * day
	}
	switch {
	case err != nil:
		return Window{}, fmt.Errorf("use %s, or a duration such as 90s, 36h or 30d", strings.Join(Names(), ", "))
	case span < time.Millisecond || span > 10*year:
		return Window{}, errors.New("a sliding window is from 1ms to 3650d long")
	}
	span = (span + time.Microsecond - 1).Truncate(time.Microsecond) // stores keep time to the microsecond
	return Window{span.String(), span}, nil
}

// Life is how long a counter is kept after its last charge, which outlasts its
// use. An expiry less its Life tells when that charge was, also in format 1.
func (w Window) Life() time.Duration {
	switch w.Name {
	case Minute:
		return time.Hour
	case Hour:
		return 2 * time.Hour
	case Day:
		return 2 * day
	case Week:
		return 8 * day
	case Month:
		return 32 * day
	case Session:
		return 7 * day
	case Forever:
		return 100 * year
	}
	return 2 * w.Span
}

// Long reports whether the window is a day or more, and is not a session.
func (w Window) Long() bool { return w.Name != Session && w.Life() >= 2*day }

// A Slot is the time of one counter. A session and forever have one, whose
// Start and End are zero.
type Slot struct {
	Name       string
	Start, End time.Time
}

// At returns the slot that holds a local time. Minutes and hours carry their
// offset, so that the hour which repeats in autumn is two slots.
func (w Window) At(local time.Time) Slot {
	y, m, d := local.Date()
	days := func(name string, from, to int) Slot {
		return Slot{name, time.Date(y, m, from, 0, 0, 0, 0, local.Location()), time.Date(y, m, to, 0, 0, 0, 0, local.Location())}
	}
	minute := local.Add(-time.Duration(local.Second())*time.Second - time.Duration(local.Nanosecond()))
	switch w.Name {
	case Minute:
		return Slot{local.Format("2006-01-02T15:04Z07:00"), minute, minute.Add(time.Minute)}
	case Hour:
		hour := minute.Add(-time.Duration(local.Minute()) * time.Minute)
		return Slot{local.Format("2006-01-02T15Z07:00"), hour, hour.Add(time.Hour)}
	case Day:
		return days(local.Format(time.DateOnly), d, d+1)
	case Week:
		year, week := local.ISOWeek()
		monday := d - (int(local.Weekday())+6)%7
		return days(fmt.Sprintf("%d-W%02d", year, week), monday, monday+7)
	case Month:
		return days(local.Format("2006-01"), 1, 1+time.Date(y, m+1, 0, 0, 0, 0, 0, time.UTC).Day())
	case Session, Forever:
		return Slot{Name: w.Name}
	}
	n := w.Number(local)
	return Slot{w.Name, w.StartOf(n), w.StartOf(n + 1)}
}

// Number returns the number of the sliding window's slot that holds t.
func (w Window) Number(t time.Time) int64 { return t.UnixMicro() * Slots / w.Span.Microseconds() }

// StartOf returns when the sliding window's slot of that number starts.
func (w Window) StartOf(n int64) time.Time {
	return time.UnixMicro((n*w.Span.Microseconds() + Slots - 1) / Slots)
}
