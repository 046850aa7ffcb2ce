package observe

import (
	"context"
	"fmt"

	"github.com/rungs/rungs/record"
)

// Past any of these limits, the rest of a call is one unreadable effect.
const (
	maxEffects = 1000
	maxCommand = 1 << 20 // bytes
	maxDepth   = 1000
	// maxWork bounds what loops, functions and variables can multiply. A byte
	// that is parsed or expanded costs 1, and a statement or word stepCost.
	maxWork  = 8 << 20
	stepCost = 128
)

// A reader gathers the effects of one call.
type reader struct {
	ctx  context.Context
	home string

	effects []record.Effect
	seen    map[effectKey]bool
	callers map[string]int
	// incomplete means that some part of the call could do anything.
	incomplete bool

	work, depth int
}

// A caller is the command that some effects belong to. The zero caller is
// the shell itself, or a tool.
type caller struct {
	// id is the same for commands that look the same.
	id int
	// shared holds the fields that all its effects have.
	shared record.Effect
}

type effectKey struct {
	caller                        int
	kind, resource, host          string
	recursive, wildcard, runsCode bool
	presumed                      bool
	unreadable                    record.Fields
}

func (r *reader) newCaller(shared record.Effect) caller {
	key := fmt.Sprintf("%q%q%q%q%d %d %d", shared.Program, shared.Flags, shared.Operands, shared.PipedFrom,
		shared.Unreadable, shared.PlacedFlags, shared.PlacedOperands)
	r.spend(len(key))
	if r.callers == nil {
		r.callers = map[string]int{}
	}
	if r.callers[key] == 0 {
		r.callers[key] = len(r.callers) + 1
	}
	return caller{id: r.callers[key], shared: shared}
}

// add keeps an effect, unless it is a repeat.
func (r *reader) add(by caller, e record.Effect) {
	key := effectKey{by.id, e.Kind, e.Resource, e.Host, e.Recursive, e.Wildcard, e.RunsCode, e.Presumed, e.Unreadable}
	if r.seen[key] {
		return
	}
	if len(r.effects) == maxEffects-1 { // the last place is for the unreadable rest
		r.spend(maxWork + 1)
		return
	}
	if r.seen == nil {
		r.seen = map[effectKey]bool{}
	}
	r.seen[key] = true
	e.Program, e.PipedFrom = by.shared.Program, by.shared.PipedFrom
	e.Flags, e.PlacedFlags = by.shared.Flags, by.shared.PlacedFlags
	e.Operands, e.PlacedOperands = by.shared.Operands, by.shared.PlacedOperands
	e.Unreadable |= by.shared.Unreadable
	r.effects = append(r.effects, e)
}

// spend counts work, and says whether reading may go on.
func (r *reader) spend(work int) bool {
	if r.work += work; r.work > maxWork || r.ctx.Err() != nil {
		r.incomplete = true
		return false
	}
	return true
}

// enter says whether reading may go one level deeper. If so, leave must follow.
func (r *reader) enter() bool {
	if r.depth >= maxDepth || !r.spend(stepCost) {
		r.incomplete = true
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

func (r *reader) result() []record.Effect {
	switch {
	case r.incomplete:
		return append(r.effects, record.Effect{Unreadable: record.AllFields})
	case len(r.effects) == 0:
		return []record.Effect{{Kind: None}}
	}
	return r.effects
}
