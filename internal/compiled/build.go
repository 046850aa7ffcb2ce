package compiled

import (
	"errors"
	"fmt"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/spelling"
)

// A Build is what the rules, guards and facts of one policy share while they
// are checked and compiled. Package policy hands it to each New inside the Spec,
// and each adds what it compiles to the Parts.
type Build struct {
	Parts
	// Default is the zone's, or block.
	Default string
	// Top is where faults are reported.
	Top       *check.Place
	Env       *expr.Env
	Spellings *spelling.Index
	// Standalone means that there will be no engine.
	Standalone bool

	// errs are those of compiling, which have no place.
	errs []error
}

// NewBuild starts a policy by checking its named expressions.
func NewBuild(top *check.Place, lets map[string]string) *Build {
	b := &Build{Top: top, Env: expr.NewEnv(lets), Spellings: new(spelling.Index)}
	for at, source := range check.Named(lets, top.Key("let")) {
		if source != "" {
			ReportProblems(b.Env.CheckLet(at.Field), at)
		}
	}
	return b
}

// BuildFor returns the Build that a spec carries. For a spec that stands alone
// it checks the tags, and starts one.
func BuildFor(spec Carrier[*Build], lets map[string]string) *Build {
	if given := Get(spec); given != nil {
		return given
	}
	file := &check.File{Report: new(check.Report)}
	check.Tags(spec, file.Top())
	b := NewBuild(file.Top(), lets)
	b.Standalone = true
	return b
}

// Add checks a spec and, if the policy has no fault so far, compiles it. The
// error lists all that has been found wrong.
func (b *Build) Add(checkSpec func(top *check.Place), compile func(*Build)) error {
	checkSpec(b.Top)
	if len(b.Top.File.Faults) > 0 {
		return b.Top.File.Err()
	}
	if b.errs == nil {
		compile(b)
	}
	return errors.Join(b.errs...)
}

// ReportProblems reports why an expression does not compile. err may be nil.
func ReportProblems(err error, at *check.Place) {
	problems, _ := errors.AsType[expr.Problems](err)
	for _, problem := range problems {
		at.Inside(problem.Offset).Fault("%s", problem.Message)
	}
}

// Compile compiles an expression with Env.Condition or Env.Value. It returns nil
// for one that is omitted or faulty.
func (b *Build) Compile(as func(string, expr.Place) (*expr.Expr, error), source string, at expr.Place, owner string) *expr.Expr {
	if source == "" || len(b.errs) >= check.MaxFindings {
		return nil
	}
	x, err := as(source, at)
	b.Fail(owner, err)
	return x
}

// Fail notes err, unless it is nil.
func (b *Build) Fail(owner string, err error) {
	if err != nil {
		b.errs = append(b.errs, fmt.Errorf("%s: %w", owner, err))
	}
}
