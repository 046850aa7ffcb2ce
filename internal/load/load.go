// Package load is what the rules, guards and facts of one policy share while
// they are checked and compiled. Package policy hands it to their New inside
// the Spec.
package load

import (
	"errors"
	"fmt"
	"iter"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/spelling"
)

// A Context belongs to one policy.
type Context struct {
	// Top, if not nil, is the file that the Spec is from. New then checks the
	// Spec with Checker, and compiles nothing.
	Top     *check.Place
	Checker *check.Checker

	Env       *expr.Env
	Spellings *spelling.Index
	// Alone means that there will be no engine.
	Alone bool
}

// New returns a Context for compiling specs that have been checked.
func New(env *expr.Env) *Context { return &Context{Env: env, Spellings: new(spelling.Index)} }

// A Check reports the faults of a spec that its tags cannot state.
type Check func(c *check.Checker, top *check.Place)

// Begin is the first step of each New. It returns the Context in which to
// compile the spec, or nil if the spec is faulty or was only to be checked.
// given is nil unless a loader calls. whole checks a spec that stands alone,
// and part one file's share of a policy.
func Begin(given *Context, spec any, lets map[string]string, part, whole Check) (*Context, error) {
	switch {
	case given == nil:
		return alone(spec, lets, whole)
	case given.Top != nil:
		part(given.Checker, given.Top)
		return nil, nil
	}
	return given, nil
}

func alone(spec any, lets map[string]string, more Check) (*Context, error) {
	found, checker := &faults{excused: map[string]bool{}}, check.New()
	top := &check.Place{Source: found}
	check.Tags(spec, top, maxFaults)
	more(checker, top)
	c := New(expr.NewEnv(lets))
	c.Alone = true
	for at := range check.Named(lets, top.Key("let")) {
		if err := c.Env.CheckLet(at.Field); err != nil {
			at.Fault("%v", err)
		}
	}
	if found.errs != nil {
		return nil, errors.Join(found.errs...)
	}
	return c, nil
}

const maxFaults = 100

// faults is the Source of a spec that was written in Go.
type faults struct {
	errs    []error
	excused map[string]bool
}

func (f *faults) Report(at *check.Place, level check.Level, message string) {
	if level == check.Warning || len(f.errs) >= maxFaults || f.Excused(at) {
		return
	}
	f.errs = append(f.errs, fmt.Errorf("%s: %s", at.Path(), message))
	f.excused[at.Path()] = level == check.Unreadable
}

func (f *faults) Excused(at *check.Place) bool {
	return at != nil && len(f.excused) > 0 && (f.excused[at.Path()] || f.Excused(at.Up))
}

func (*faults) Suggest(string, iter.Seq[string]) string { return "" }
func (*faults) File() string                            { return "" }
