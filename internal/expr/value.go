package expr

import (
	"encoding/json"
	"time"

	"github.com/rungs/rungs/internal/typed"
)

// A value is what the plain path computes with. The lists and maps inside it
// hold what the Input held, or further values.
type value struct {
	// v has one of the types in kindOf, or is a *Doubt.
	v    any
	from *trail
	// absent means that v is a *Doubt only because this very value is not
	// there, which is what has() asks.
	absent bool
}

// An optional is empty if its value is absent.
type optional struct{ value }

// doubt returns why v cannot be used whole, or nil.
func (v value) doubt() *Doubt {
	switch v := v.v.(type) {
	case *Doubt:
		return v
	case partial:
		return v.doubt
	case *keyedFact:
		return v.whole
	}
	return nil
}

func (v value) undecided() bool {
	_, ok := v.v.(*Doubt)
	return ok
}

func (r Result) value() value { return unlessDoubt(r.True, r.Doubt) }

func (r Result) not() Result { return Result{r.False(), r.Doubt} }

// load makes a value of what an Input, a list or a map holds.
func (r *run) load(raw any, from *trail) value {
	switch v := raw.(type) {
	case value:
		return v
	case nil:
		return r.missing(from)
	case time.Time:
		return value{v: v.UTC(), from: from}
	case *Doubt:
		return value{v: v, from: from}
	case typed.UnresolvedPath:
		return r.resolvePath(string(v), r.in.action().Cwd, from)
	case json.Number:
		if !r.spend(len(v) * builtByteCost) {
			return r.stopped()
		}
	}
	if kindOf(raw) != nullKind {
		return value{v: raw, from: from}
	}
	if n, ok := numberOf(raw); ok {
		return value{v: n, from: from}
	}
	return r.fail("%s is not a finite number, nor any other JSON value", from)
}

func (r *run) resolvePath(text, cwd string, from *trail) value {
	if !r.spend(product(len(cwd)+len(text), builtByteCost)) {
		return r.stopped()
	}
	resolved, err := typed.ResolvePath(text, cwd)
	if err != nil {
		return r.fail("%s %v", from, err)
	}
	return value{v: resolved, from: from}
}

func (r *run) missing(from *trail) value {
	path := from.String()
	r.cost += doubtCost + len(path)*builtByteCost
	return value{v: &Doubt{Missing: []string{path}}, from: from, absent: true}
}

// export turns the value of a whole expression into what Expr.Value returns.
func (r *run) export(v value) (any, *Doubt) {
	switch t := v.v.(type) {
	case optional:
		return r.export(t.value)
	case time.Time:
		return t, nil
	}
	if v.absent {
		return nil, v.doubt()
	}
	return r.native(v, r.jsonScalar)
}

func (r *run) jsonScalar(v value) (any, *Doubt) {
	switch t := v.v.(type) {
	case bool, string:
		return t, nil
	case number:
		return t.exact(), nil
	case time.Time:
		return t.Format(time.RFC3339Nano), nil
	}
	if v.absent {
		return nil, nil
	}
	return nil, r.expect(v, boolKind|numberKind|stringKind|timeKind|listKind|mapKind)
}

// native copies the lists and maps in v, and converts all else with scalar.
func (r *run) native(v value, scalar func(value) (any, *Doubt)) (any, *Doubt) {
	if !r.spend(itemCost + textLength(v)*builtByteCost) {
		return nil, r.stopped().doubt()
	}
	var doubts *Doubt
	convert := func(item value) any {
		converted, doubt := r.native(item, scalar)
		doubts = doubts.Join(doubt)
		return converted
	}
	var result any
	switch list, isList := v.v.([]any); {
	case isList:
		if !r.spend(product(len(list), builtItemCost)) {
			return nil, r.stopped().doubt()
		}
		items := make([]any, len(list))
		for i, raw := range list {
			items[i] = convert(r.load(raw, v.from.at(i)))
		}
		result = items
	case kindOf(v.v) == mapKind:
		keys, doubt := r.keys(v)
		entries := make(map[string]any, len(keys))
		for _, key := range keys {
			entries[key] = convert(r.load(entry(v.v, key), v.from.at(someEntry)))
		}
		result, doubts = entries, doubts.Join(doubt)
	default:
		return scalar(v)
	}
	if doubts != nil {
		return nil, doubts
	}
	return result, nil
}
