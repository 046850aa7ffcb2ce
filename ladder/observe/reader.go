package observe

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rungs/rungs/record"
)

// A reader gathers the effects of one call.
type reader struct {
	ctx      context.Context
	home     string
	services map[string]*service

	effects []record.Effect
	// seen gives each effect's index.
	seen    map[effectKey]int
	callers map[string]int
	// presuming means that what is being read is only one reading of a command.
	presuming bool
	// incomplete means that some part of the call could do anything, and limit
	// names the first limit that made it so.
	incomplete bool
	limit      string

	budget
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
	kind, resource, pattern, host string
	harm, system, place           string
	recursive, wildcard, runsCode bool
	namesOnly, additive           bool
	unreadable                    record.Fields
}

func (r *reader) newCaller(shared record.Effect) caller {
	key := fmt.Sprintf("%q%q%q%q%q%t %d %d %d", shared.Program, shared.Flags, shared.Operands, shared.Options, shared.PipedFrom,
		shared.MoreOptions, shared.Unreadable, shared.PlacedFlags, shared.PlacedOperands)
	r.spend(len(key))
	if r.callers == nil {
		r.callers = map[string]int{}
	}
	if r.callers[key] == 0 {
		r.callers[key] = len(r.callers) + 1
	}
	return caller{id: r.callers[key], shared: shared}
}

// add keeps an effect, unless it is a repeat, and gives its index.
func (r *reader) add(by caller, e record.Effect) int {
	e.Presumed = (e.Presumed || r.presuming) && e.Resource+e.Pattern+e.Host != ""
	key := effectKey{
		by.id, e.Kind, e.Resource, e.Pattern, e.Host, e.Harm, e.System, e.Place,
		e.Recursive, e.Wildcard, e.RunsCode, e.NamesOnly, e.Additive, e.Unreadable,
	}
	if index, repeat := r.seen[key]; repeat {
		r.effects[index].Presumed = r.effects[index].Presumed && e.Presumed
		return index
	}
	if r.seen == nil {
		r.seen = map[effectKey]int{}
	}
	r.seen[key] = len(r.effects)
	e.Program, e.PipedFrom = by.shared.Program, by.shared.PipedFrom
	e.Flags, e.PlacedFlags = by.shared.Flags, by.shared.PlacedFlags
	e.Operands, e.PlacedOperands = by.shared.Operands, by.shared.PlacedOperands
	e.Options, e.MoreOptions = by.shared.Options, by.shared.MoreOptions
	e.Unreadable |= by.shared.Unreadable
	r.effects = append(r.effects, e)
	return len(r.effects) - 1
}

// exceed notes that a limit leaves part of the call unread.
func (r *reader) exceed(limit string) {
	r.incomplete, r.limit = true, cmp.Or(r.limit, limit)
}

func (r *reader) result() []record.Effect {
	if len(r.effects) >= maxEffects { // the last place is for the unreadable rest
		r.effects, r.limit = mostVaried(r.effects, maxEffects-1), ""
		r.exceed("1,000 effects")
	}
	switch {
	case r.incomplete:
		return append(r.effects, record.Effect{Unreadable: record.AllFields, Limit: r.limit})
	case len(r.effects) == 0:
		return []record.Effect{{Kind: None}}
	}
	return r.effects
}
