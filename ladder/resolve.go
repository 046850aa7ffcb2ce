package ladder

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// A FetchFunc returns a missing value, or nil if the host does not have it.
type FetchFunc func(ctx context.Context, need Need) (value any, err error)

// maxRounds bounds Resolve. A round fills all that a decision lacks, so only a
// condition that reaches deeper into what was fetched takes another.
const maxRounds = 8

// Resolve is Decide in a loop that fetches the required context, for at most
// eight decisions. It ends when nothing is missing or nothing more is found,
// and returns the last decision. Each path is fetched once.
//
// It fills args, facts, scope, principal.attrs and resource. What it adds to
// args is set by the host, so it satisfies no form. If fetch fails, the error
// comes beside the blocked decision.
func (e *Engine) Resolve(ctx context.Context, action Action, fetch FetchFunc) (Decision, error) {
	fetched := map[string]bool{}
	for round := 1; ; round++ {
		d, err := e.Decide(ctx, action)
		if err != nil || len(d.RequiredContext) == 0 || round == maxRounds {
			return d, err
		}
		if action, err = action.Normalized(); err != nil {
			return d, err
		}
		progress := false
		for _, need := range d.RequiredContext {
			keys := keysOf(need.Path)
			if fetched[need.Path] || keys == nil {
				continue
			}
			fetched[need.Path] = true
			value, err := protect(ctx, func() (any, error) { return fetch(ctx, need) })
			if err == nil {
				value, err = jsonvalue.Normalize(value)
			}
			if err != nil {
				return d, fmt.Errorf("fetching %s: %w", need.Path, err)
			}
			progress = value != nil && fill(&action, keys, value) || progress
		}
		if !progress {
			return d, nil
		}
	}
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

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
