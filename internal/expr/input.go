package expr

import (
	"context"
	"time"

	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// An Input is what an expression can read. Evaluation changes only Numbers and Cache.
//
// Values are as jsonvalue.Normalize leaves them. An entry of Args, Facts or
// Identifiers may also be what typed.Shape.ForConditions gives.
type Input struct {
	// Context may be nil. When it ends, a long evaluation ends in an error.
	Context context.Context
	// Action gives action, principal, scope, session and cwd. An empty
	// session or cwd is missing.
	Action *record.Action
	Args   map[string]any
	Params map[string]any
	Facts  map[string]any
	// Absent is asked for a fact that is not in Facts. It may be nil.
	Absent FactSource
	// ArgShapes and FactShapes are the declared types, which settle how strings
	// are compared. Either may be nil.
	ArgShapes, FactShapes typed.Shapes
	// Identifiers are the session's.
	Identifiers map[string]any
	Now         time.Time

	Effects []Effect
	// Effect gives effect, kind and resource: in a rule the effect being
	// judged, and elsewhere the action's own kind and resource.
	Effect *Effect
	// Result is what an action returned. Only evidence reads it.
	Result any
	// NoResult, if not nil, is what any read of the result gives, also under has().
	NoResult *Doubt

	// Numbers, if not nil, gathers the numbers that loops and computed keys read.
	Numbers *NumbersRead
	// Cache may be nil. It speeds up many conditions on the same Args.
	Cache *ArgCache
}

// An Effect is an effect as conditions see it. An empty Kind is unreadable.
type Effect struct {
	record.Effect
	// NoResource, if not nil, is what reading the resource gives.
	NoResource *Doubt
	// Unobserved means that no Observer gave this effect, so that what is
	// unreadable while it has no kind may be readable once it has one.
	Unobserved bool
}
