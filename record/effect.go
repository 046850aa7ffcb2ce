package record

// The built-in kinds of effect. A policy may use any other word as well.
const (
	Read    = "read"
	Write   = "write"
	Delete  = "delete"
	Execute = "execute"
	Network = "network"
)

// An Effect is one thing that an action does. Fields that do not apply are
// empty; fields that apply but cannot be known are listed in Unreadable.
type Effect struct {
	// Kind may be left empty: the policy or the Classifier then names it.
	Kind     string `json:"kind,omitempty"`
	Resource string `json:"resource,omitempty"`
	// Presumed means that Resource is only a guess, such as an operand of an
	// unknown program. It may be a secret, so records and reasons leave it out.
	Presumed bool `json:"presumed,omitempty"`

	// Program is the bare name when called by name or from a system bin
	// folder, and otherwise the path as written.
	Program string `json:"program,omitempty"`
	// Flags has short clusters split: -rf is -r and -f.
	Flags []string `json:"flags,omitempty"`
	// Operands are the other words, less the values of known options.
	Operands []string `json:"operands,omitempty"`
	Host     string   `json:"host,omitempty"`
	// PipedFrom lists the programs whose output feeds this one.
	PipedFrom []string `json:"piped_from,omitempty"`
	// Recursive means that it reaches what is inside a folder.
	Recursive bool `json:"recursive,omitempty"`
	// Wildcard means that Resource is a pattern.
	Wildcard bool `json:"wildcard,omitempty"`
	// RunsCode means that it runs code that was not read.
	RunsCode bool `json:"runs_code,omitempty"`

	// Unreadable is the fields that depend on run time. An unreadable list
	// still holds its known members, in order.
	Unreadable Fields `json:"unreadable,omitempty"`
	// PlacedFlags and PlacedOperands count the leading members of an
	// unreadable list whose positions are certain.
	PlacedFlags    int `json:"placed_flags,omitempty"`
	PlacedOperands int `json:"placed_operands,omitempty"`
}

// Fields is a set of the fields of an Effect.
type Fields uint16

// The fields of an Effect that can be unreadable.
const (
	FieldKind Fields = 1 << iota
	FieldResource
	FieldProgram
	FieldFlags
	FieldOperands
	FieldHost
	FieldPipedFrom
	FieldRecursive
	FieldWildcard
	FieldRunsCode

	// AllFields is what is unreadable in a command that does not parse.
	AllFields = FieldRunsCode<<1 - 1
)

// An Observation is what an Observer found out about an action.
type Observation struct {
	Effects []Effect `json:"effects,omitempty"`
	// Facts are added to the action's, and win over them.
	Facts map[string]any `json:"facts,omitempty"`
}
