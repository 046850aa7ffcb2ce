package pipeline

import (
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// A Phase is a stage of the pipeline. No policy can reorder them.
type Phase = int

// The phases.
const (
	PhasePermission Phase = iota + 1 // the shape check, then permission
	PhasePlaybook                    // step_open
	PhaseArguments                   // required, set_by, form and require; then the rules
	PhaseBudget                      // budgets and smart; then the ladder
	PhaseCheck
	PhaseUpdate // update; then what waited for an updated argument
	PhaseApproval
	PhaseCommit
)

// The effects of a guard, which package guards documents.
const (
	Block = "block"
	Ask   = "ask"
	Warn  = "warn"
)

// A Step is a compiled guard.
type Step struct {
	Kind, Name, Place, Reason string
	// Version changes with the guard, and Meaning with all of it but its reason.
	Version, Meaning string
	Phase            Phase
	Mode, Effect     string
	When             *expr.Expr
	// Reads is When, and every other expression of the guard.
	Reads []*expr.Expr
	// Reusable names the reusable policy, which applies once however often it is named.
	Reusable string
	// Hosted means that it calls the host; Holds, that it can call for a person.
	Hosted, Holds bool
	Form          []Field
	Updates       []Update
	Budget        *Budget
	Test          Test
}

// A Field is a declared argument, or a field of a form.
type Field struct {
	Name string
	typed.Shape
	Required, Identifies bool
	SetBy                record.Source
}

// An Update has the host's function Func set the argument Arg.
type Update struct{ Arg, Func string }

func (s *Step) monitored() bool { return s.Mode == rules.Monitor }
