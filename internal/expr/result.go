package expr

import (
	"cmp"
	"slices"
	"strings"
)

// A Result is true, false or undecided. The zero Result is false.
type Result struct {
	True bool
	// Doubt is not nil when the result is undecided; True is then false.
	Doubt *Doubt
}

// False reports whether r is decided, and false.
func (r Result) False() bool { return !r.True && r.Doubt == nil }

// And is false if either side is, whatever the other.
func (r Result) And(other Result) Result {
	if r.False() || other.False() {
		return Result{}
	}
	return Result{r.True && other.True, r.Doubt.Join(other.Doubt)}
}

// Or is true if either side is, whatever the other.
func (r Result) Or(other Result) Result {
	if r.True || other.True {
		return Result{True: true}
	}
	return Result{Doubt: r.Doubt.Join(other.Doubt)}
}

// A Doubt is why something is undecided. It holds none of an action's free
// text, so it may go on record, and it is never changed once it is returned.
type Doubt struct {
	// Error describes a wrong type or the like, and names the value's path.
	Error string
	// Missing lists the paths of absent values, such as facts.order.status.
	Missing []string
	// Unreadable lists fields of effects, such as effect.program.
	Unreadable []string
	// Questions lists the names of absent facts that the agent can be asked for.
	Questions []string
	// Assess means that a question of meaning is open.
	Assess bool
	// NeedsKind means that naming an effect's kind could settle it.
	NeedsKind bool
}

// A Cause ranks doubts. The greater is the stronger.
type Cause uint8

// The causes of a doubt.
const (
	Decided Cause = iota
	Question
	Unreadable
	Missing
	Error
)

// String returns the cause as a record spells it.
func (c Cause) String() string {
	return [...]string{"", "question", "unreadable", "missing", "error"}[c]
}

// Cause returns the strongest cause, and Decided for a nil Doubt.
func (d *Doubt) Cause() Cause {
	switch {
	case d == nil:
		return Decided
	case d.Error != "":
		return Error
	case len(d.Missing) > 0:
		return Missing
	case len(d.Unreadable) > 0:
		return Unreadable
	}
	return Question
}

// Detail returns the error, or the paths or facts behind the strongest cause.
func (d *Doubt) Detail() string {
	switch d.Cause() {
	case Error:
		return d.Error
	case Missing:
		return strings.Join(d.Missing, ", ")
	case Unreadable:
		return strings.Join(d.Unreadable, ", ")
	case Question:
		return strings.Join(d.Questions, ", ")
	}
	return ""
}

// String gives the strongest cause as a clause, for a reason.
func (d *Doubt) String() string {
	switch d.Cause() {
	case Missing:
		return "it lacks " + d.Detail()
	case Unreadable:
		return d.Detail() + " cannot be read"
	case Question:
		return "it needs an answer for " + d.Detail()
	}
	return d.Detail()
}

// Join returns a Doubt with the causes of both. Either may be nil.
func (d *Doubt) Join(other *Doubt) *Doubt {
	if d == nil || d == other {
		return other
	}
	if other == nil {
		return d
	}
	return &Doubt{
		Error:      cmp.Or(d.Error, other.Error),
		Missing:    union(d.Missing, other.Missing),
		Unreadable: union(d.Unreadable, other.Unreadable),
		Questions:  union(d.Questions, other.Questions),
		Assess:     d.Assess || other.Assess,
		NeedsKind:  d.NeedsKind || other.NeedsKind,
	}
}

// maxPaths bounds a list of paths, so that a long list that lacks a field in
// every item costs no more than its length.
const maxPaths = 100

func union(a, b []string) []string {
	a = slices.Clip(a)
	for _, s := range b {
		if len(a) < maxPaths && !slices.Contains(a, s) {
			a = append(a, s)
		}
	}
	return a
}
