package guards

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/window"
	"github.com/rungs/rungs/record"
)

// A Budget limits the sum of what is let through.
type Budget struct {
	// Limit is the most that may be used in one window: a number, or an expression.
	Limit Limit `json:"limit" validate:"required"`
	// Amount is an expression for what an action costs. Omitted: 1.
	Amount string `json:"amount,omitempty"`
	// Per is an expression; each of its values has an allowance. Omitted: one
	// allowance for the zone.
	Per string `json:"per,omitempty"`
	// Window is minute, hour, day, week, month, session or forever, or a
	// duration such as 90s, 36h or 30d, which slides.
	Window Window `json:"window" validate:"required"`
	// Timezone is an IANA name, such as Europe/Paris. Omitted: UTC.
	Timezone string `json:"timezone,omitempty"`
}

// A Limit is a number, such as "12.50", or an expression that gives one.
type Limit string

// MarshalJSON writes a number as one, and an expression as a string.
func (l Limit) MarshalJSON() ([]byte, error) {
	if l.isNumber() {
		return json.Marshal(json.Number(l))
	}
	return json.Marshal(string(l))
}

// UnmarshalJSON reads a number or a string.
func (l *Limit) UnmarshalJSON(text []byte) error {
	if Limit(text).isNumber() {
		*l = Limit(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(l))
}

func (l Limit) isNumber() bool { return jsonvalue.IsNumber(json.Number(l)) }

// A Window is how long an amount counts: one of these, or a duration such as "90s".
type Window string

// The windows that have names. The first five follow the calendar.
const (
	Minute  Window = "minute"
	Hour    Window = "hour"
	Day     Window = "day"
	Week    Window = "week" // from Monday
	Month   Window = "month"
	Session Window = "session"
	Forever Window = "forever"
)

func checkBudget(budget *Budget, at *check.Place) {
	if _, err := record.AmountOf(json.Number(budget.Limit)); err != nil && budget.Limit.isNumber() {
		at.Key("limit").Fault("the limit %s %v", check.Clip(string(budget.Limit), 80), err)
	}
	if _, err := window.Parse(string(budget.Window)); err != nil && budget.Window != "" {
		hint := at.File.Suggest(string(budget.Window), slices.Values(window.Names()))
		at.Key("window").Fault("unknown window %s%s", check.Quote(string(budget.Window)), cmp.Or(hint, "; "+err.Error()))
	}
	if budget.Timezone == "" {
		return
	}
	if budget.Timezone == "Local" {
		at.Key("timezone").Fault("the timezone Local differs from machine to machine; name one, such as Europe/Paris")
	} else if _, err := time.LoadLocation(budget.Timezone); err != nil {
		at.Key("timezone").Fault("unknown timezone %s; use an IANA name, such as Europe/Paris", check.Quote(budget.Timezone))
	} else if budget.Window == Session {
		at.Key("timezone").Warn("a session has no timezone")
	}
}

func (c *compiler) budget(s *pipeline.Step, spec Budget) *pipeline.Budget {
	b := &pipeline.Budget{
		Step: s, Written: string(spec.Window),
		Amount: c.read(s, c.Env.Value, spec.Amount), Per: c.read(s, c.Env.Value, spec.Per),
	}
	var limitErr, windowErr, zoneErr error
	if spec.Limit.isNumber() {
		b.Limit, limitErr = record.AmountOf(json.Number(spec.Limit))
	} else {
		b.LimitBy = c.read(s, c.Env.Value, string(spec.Limit))
	}
	b.Window, windowErr = window.Parse(b.Written)
	b.Zone, zoneErr = time.LoadLocation(spec.Timezone)
	c.Fail("the budget "+s.Reusable, errors.Join(limitErr, windowErr, zoneErr))
	if b.Window.Long() {
		c.needs.Durable = append(c.needs.Durable, s.Reusable)
	}
	return b
}
