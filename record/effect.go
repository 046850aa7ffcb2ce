package record

// The built-in kinds of effect. A policy may use any other word as well.
const (
	Read    = "read"
	Write   = "write"
	Delete  = "delete"
	Execute = "execute"
	Network = "network"
)

// The harms that the built-in Observer names. Another Observer may use others.
const (
	HarmDestroy   = "destroy"
	HarmOverwrite = "overwrite"
	HarmPublish   = "publish"
	// HarmStop takes a machine or a service out of use.
	HarmStop = "stop"
	// HarmReveal prints a secret.
	HarmReveal = "reveal"
	// HarmDiscard loses work that only a local repository holds.
	HarmDiscard   = "discard"
	HarmForcePush = "force_push"
	// HarmRunDownload runs code straight from the network.
	HarmRunDownload = "run_download"
	// HarmOpenShell starts a shell whose later input may go unobserved.
	HarmOpenShell = "open_shell"
	// HarmConfigureAgent changes a coding agent's settings by a command.
	HarmConfigureAgent = "configure_agent"
	// HarmGrant answers a review or lifts a rule.
	HarmGrant = "grant"
)

// An Effect is one thing that an action does. Fields that do not apply are
// empty; fields that apply but cannot be known are listed in Unreadable.
type Effect struct {
	// Kind may be left empty: the policy or the Classifier then names it.
	Kind     string `json:"kind,omitempty"`
	Resource string `json:"resource,omitempty"`
	// Pattern matches a path that is unreadable but whose end is known, such
	// as /**/.env for "$DIR/.env".
	Pattern string `json:"pattern,omitempty"`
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
	// Options are the options that have a value, each as name=value.
	Options []string `json:"options,omitempty"`
	// MoreOptions means that some value depends on run time. It is no part of
	// Unreadable, since such a value is most often a message.
	MoreOptions bool   `json:"more_options,omitempty"`
	Host        string `json:"host,omitempty"`
	// PipedFrom lists the programs whose output feeds this one.
	PipedFrom []string `json:"piped_from,omitempty"`
	// Recursive means that it reaches what is inside a folder.
	Recursive bool `json:"recursive,omitempty"`
	// Wildcard means that Resource is a pattern.
	Wildcard bool `json:"wildcard,omitempty"`
	// RunsCode means that it runs code that was not read.
	RunsCode bool `json:"runs_code,omitempty"`
	// NamesOnly means that it touches no file's content: it lists names, or
	// deletes only what is empty.
	NamesOnly bool `json:"names_only,omitempty"`
	// Additive means that a write keeps what is there: it appends or creates.
	Additive bool `json:"additive,omitempty"`

	// Harm is what it does that is hard to take back, and System the sort of
	// thing that it does it to, such as "database". Place is the local
	// repository or database file that it does it to, where that is known.
	Harm   string `json:"harm,omitempty"`
	System string `json:"system,omitempty"`
	Place  string `json:"place,omitempty"`

	// Unreadable is the fields that depend on run time. An unreadable list
	// still holds its known members, in order.
	Unreadable Fields `json:"unreadable,omitempty"`
	// Limit names the Observer's limit that left the effect unreadable, if one did.
	Limit string `json:"limit,omitempty"`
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
	// FieldHarm stands for Harm, System and Place.
	FieldHarm

	// AllFields is what is unreadable in a command that does not parse.
	AllFields = FieldHarm<<1 - 1
)

// An Observation is what an Observer found out about an action.
type Observation struct {
	Effects []Effect `json:"effects,omitempty"`
	// Facts are added to the action's, and win over them.
	Facts map[string]any `json:"facts,omitempty"`
}
