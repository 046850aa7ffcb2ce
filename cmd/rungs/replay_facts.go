package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// A recall gives the rules the facts that a record kept, through sources, and so
// learns which they read in vain.
type recall struct {
	policy *ladder.Policy
	old    *record.Record
	// lacking says, by fact, why the record could not give it.
	lacking map[string]string
	// usedEvidence is set once any record has given some.
	usedEvidence bool
}

// begin returns the record's action, and the facts that need a source: true for a keyed one.
func (r *recall) begin(doc *document, old *record.Record) (_ ladder.Action, keyed map[string]bool) {
	r.old, r.lacking, keyed = old, map[string]string{}, map[string]bool{}
	action := *old.WholeAction
	action.Facts = maps.Clone(action.Facts)
	for name, fact := range doc.Facts {
		if slices.Contains(old.Unfetched, name) || fact.Ask == "" && drawsOnResults(fact) {
			_, inPart := action.Facts[name].(map[string]any)
			keyed[name] = inPart && fact.Type == record.TypeMap && slices.Contains(old.Unfetched, name)
		}
		if keyed[name] {
			delete(action.Facts, name)
		}
	}
	return action, keyed
}

func (r *recall) source(name string, keyed bool) ladder.Option {
	if keyed {
		return ladder.WithKeyedFact(name, func(_ context.Context, _ ladder.Call, key string) (any, error) { return r.entry(name, key), nil })
	}
	return ladder.WithFact(name, func(context.Context, ladder.Call) (any, error) { return r.fact(name), nil })
}

func (r *recall) entry(name, key string) any {
	entries, _ := r.old.WholeAction.Facts[name].(map[string]any)
	if entries[key] == nil {
		r.lacking[name] = fmt.Sprintf("facts.%s comes from a source, and the record lacks a key that is read", name)
	}
	return entries[key]
}

func (r *recall) fact(name string) any {
	at := slices.IndexFunc(r.old.Evidence, func(e record.Evidence) bool { return e.Fact == name && (e.Value != nil || e.None) })
	switch {
	case slices.Contains(r.old.Unfetched, name):
		r.lacking[name] = fmt.Sprintf("facts.%s comes from a source, and the record did not keep it", name)
	case at < 0:
		r.lacking[name] = fmt.Sprintf("facts.%s comes from the session's evidence, and the record did not keep it", name)
	case !r.old.Evidence[at].None && !compiled.Of(r.policy).Facts.Shapes()[name].Fits(r.old.Evidence[at].Value):
		r.lacking[name] = fmt.Sprintf("facts.%s comes from the session's evidence, which had another type", name)
	default:
		r.usedEvidence = true
		return r.old.Evidence[at].Value
	}
	return nil
}
