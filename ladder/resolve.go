package ladder

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/outcome"
)

// A FetchFunc returns a missing value, or nil if the host does not have it.
type FetchFunc func(ctx context.Context, need Need) (value any, err error)

// Resolve is Decide with one function for all that the action lacks. It is the
// source, as in [WithFact], of each fact that has no source, question or
// evidence. It is also asked for what is still missing under args, facts, scope,
// principal.attrs and resource, each path once and at most eight levels deep.
// There is one decision, and one record.
//
// What it adds to args is set by the host, so it satisfies no form. If fetch
// fails and the action does not run, the error comes beside the decision.
func (e *Engine) Resolve(ctx context.Context, action Action, fetch FetchFunc) (d Decision, err error) {
	r := &resolver{fetch: fetch, asked: map[string]bool{}}
	err = e.decide(ctx, &action, callOptions{resolver: r}, &d)
	if err == nil && !d.LetThrough() {
		err = r.err
	}
	return d, err
}

// maxRounds bounds Resolve. A round fills all that a decision lacks, so only a
// condition that reaches deeper into what was fetched takes another.
const maxRounds = 8

// A resolver is one call of Resolve.
type resolver struct {
	fetch  FetchFunc
	asked  map[string]bool
	rounds int
	// given is the caller's own action, once values have been added to it.
	given *Action
	err   error
}

func (r *resolver) fact(need Need) KeyedFactFunc {
	r.asked[need.Path] = true
	fetch := r.fetch
	return func(ctx context.Context, _ Call, _ string) (any, error) { return fetch(ctx, need) }
}

func (r *resolver) failed(path string, err error) {
	r.err = cmp.Or(r.err, fmt.Errorf("fetching %s: %w", path, err))
}

// original returns the action as the caller gave it. r may be nil.
func (r *resolver) original(current *Action) *Action {
	if r == nil || r.given == nil {
		return current
	}
	return r.given
}

// fetchMissing adds what a try lacked to the action, and reports whether to try
// again. r may be nil.
func (r *resolver) fetchMissing(a *attempt, refusal *outcome.Refusal) (progress bool) {
	if r == nil || r.err != nil || r.rounds == maxRounds-1 {
		return false
	}
	r.rounds++
	action, err := a.given.Normalized()
	for name, reading := range a.facts.Readings() {
		if reading.Fetched && !a.facts.Keyed(name) {
			put(&action.Facts, name, reading.Value)
		}
	}
	for _, need := range lacked(a, refusal) {
		keys := keysOf(need.Path)
		if r.asked[need.Path] || keys == nil || err != nil {
			continue
		}
		r.asked[need.Path] = true
		fetch, ctx := r.fetch, a.ctx
		a.turn.Yield()
		var value any
		value, err = protect(ctx, func() (any, error) { return asJSON(fetch(ctx, need)) })
		if err != nil {
			r.failed(need.Path, err)
			return false
		}
		progress = value != nil && fill(&action, keys, value) || progress
	}
	if progress {
		r.given, a.given, a.simple = cmp.Or(r.given, new(a.given)), action, false
		// The host's other functions were asked about another action.
		maps.DeleteFunc(a.host.results, func(call hostCall, _ hostResult) bool { return call.kind != "fact" })
	}
	return progress
}

// lacked returns what the refusal needs, and the facts that rules which cannot
// refuse have found missing.
func lacked(a *attempt, refusal *outcome.Refusal) (needs []Need) {
	if refusal != nil {
		needs = refusal.Needs
	}
	for _, e := range []*rules.Evaluation{&a.enforced, &a.monitored} {
		for i := 0; a.judged && i < len(e.Findings); i++ {
			f := &e.Findings[i]
			if f.Doubt == nil || e == &a.enforced && f.Rule.Level != rules.Informative {
				continue
			}
			for _, path := range f.Doubt.Missing {
				if strings.HasPrefix(path, "facts") {
					needs = a.needs(needs, []string{path}, f.Rule.ID)
				}
			}
		}
	}
	return needs
}

var pathPart = regexp.MustCompile(`^(?:\.([^.\[]+)|\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\])`)

// keysOf splits a path. It is nil for one that names no single place.
func keysOf(path string) (keys []string) {
	for rest := "." + path; rest != ""; {
		part := pathPart.FindStringSubmatch(rest)
		if part == nil {
			return nil
		}
		quoted, _ := strconv.Unquote(part[3])
		keys, rest = append(keys, part[1]+part[2]+quoted), rest[len(part[0]):]
	}
	return keys
}

func fill(a *Action, keys []string, value any) bool {
	text, isText := value.(string)
	switch root := keys[0]; {
	case root == "resource" && isText:
		a.Resource = text
	case len(keys) < 2:
		return false
	case root == "scope" && isText:
		put(&a.Scope, keys[1], text)
	case root == "facts":
		return fillMap(&a.Facts, keys[1:], value)
	case root == "args":
		if len(keys) == 2 {
			put(&a.SetBy, keys[1], ByHost)
		}
		return fillMap(&a.Args, keys[1:], value)
	case len(keys) > 2 && strings.Join(keys[:2], ".") == "principal.attrs":
		return fillMap(&a.Principal.Attrs, keys[2:], value)
	default:
		return false
	}
	return true
}

// fillMap sets the last key. The others lead through what is there already,
// since a missing path ends where the value is first absent.
func fillMap(m *map[string]any, keys []string, value any) bool {
	if len(keys) == 1 {
		put(m, keys[0], value)
		return true
	}
	inner, keys := (*m)[keys[0]], keys[1:]
	for len(keys) > 1 {
		list, _ := inner.([]any)
		at, err := strconv.Atoi(keys[0])
		if err != nil || at < 0 || at >= len(list) {
			break
		}
		inner, keys = list[at], keys[1:]
	}
	object, ok := inner.(map[string]any)
	return ok && fillMap(&object, keys, value)
}
