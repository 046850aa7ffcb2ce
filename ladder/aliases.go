package ladder

import (
	"io/fs"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// Load reads a YAML or JSON policy, and the files that it includes, from fsys.
// The error lists every fault with its place. To build a policy from Go
// structs, use [policy.New].
func Load(fsys fs.FS, name string) (*Policy, error) { return policy.Load(fsys, name) }

// Parse is Load for a policy that includes no files.
func Parse(data []byte) (*Policy, error) { return policy.Parse(data) }

// What goes into a decision.
type (
	// A Policy is a valid, compiled policy document.
	Policy = policy.Policy
	// An Action is one attempt to do something.
	Action = record.Action
	// A Principal is who acts, or who answers a review.
	Principal = record.Principal
	// A Source is who supplied an argument.
	Source = record.Source
	// An Effect is one thing that an action does.
	Effect = record.Effect
	// An Observation is what an Observer found out.
	Observation = record.Observation
	// A Store holds state and the journal.
	Store = store.Store
	// A Refusal is the error by which a check says no. Its text is the reason.
	Refusal = guards.Refusal
	// An Opinion is a model's answer.
	Opinion = guards.Opinion
)

// What comes out of one.
type (
	// A Need is a value that is missing.
	Need = record.Need
	// A Query selects records. Fields left empty match everything.
	Query = store.Query
	// A Page is part of the answer to a Query.
	Page = store.Page
	// A MalformedError says why an action cannot be decided.
	MalformedError = record.MalformedError
)

// An Override lifts rules inside a bound, for a time.
type Override = severity.Override

// The verdicts.
const (
	Allowed          = record.Allowed
	Blocked          = record.Blocked
	ApprovalRequired = record.ApprovalRequired
)

// What the caller does next.
const (
	Run    = record.Run
	Refuse = record.Refuse
	Wait   = record.Wait
	Prompt = record.Prompt
)

// The sources of an argument.
const (
	ByAgent  = record.ByAgent
	ByPerson = record.ByPerson
	ByHost   = record.ByHost
)

// The opinions of a model.
const (
	OpinionPass   = guards.OpinionPass
	OpinionAsk    = guards.OpinionAsk
	OpinionRefuse = guards.OpinionRefuse
)
