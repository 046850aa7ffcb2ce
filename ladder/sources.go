package ladder

import (
	"context"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/expr"
)

// A FactFunc returns a fact that the action does not carry, or nil if there is
// none. An error or a panic leaves the conditions that read it undecided.
type FactFunc func(ctx context.Context, call Call) (value any, err error)

// A KeyedFactFunc is a FactFunc for one entry of a fact of type map.
type KeyedFactFunc func(ctx context.Context, call Call, key string) (value any, err error)

// WithFact gives a declared fact a source. It is called when a condition first
// reads the fact, also under has() and in a monitored rule, and at most once a
// decision. A fact that comes with the action is used in its place.
func WithFact(name string, f FactFunc) Option {
	fetch := func(ctx context.Context, call Call, _ string) (any, error) { return f(ctx, call) }
	return option("WithFact", f == nil, func(c *config) { put(&c.sources, name, source{fetch: fetch}) })
}

// WithKeyedFact is WithFact for a map that is too large to fetch. The source is
// asked for each key that a condition reads, as in facts.products[args.id].
func WithKeyedFact(name string, f KeyedFactFunc) Option {
	return option("WithKeyedFact", f == nil, func(c *config) { put(&c.sources, name, source{f, true}) })
}

type source struct {
	fetch KeyedFactFunc
	keyed bool
}

// maxFetches bounds what one decision asks of the host, since a loop over the
// agent's own list can name any number of keys.
const maxFetches = 1000

// A factHost is an attempt as its facts see it.
type factHost attempt

func (h *factHost) source(name string) source {
	if s, registered := h.engine.sources[name]; registered || h.host.resolver == nil || !h.zone.Facts.Plain(name) {
		return s
	}
	return source{fetch: h.host.resolver.fact((*attempt)(h).needs(nil, []string{"facts." + name}, "")[0])}
}

// call keeps apart what a source says before the updates, which only a question
// or an update's own condition can need, and what it says of the final action.
func (h *factHost) call(name, key string) hostCall {
	return hostCall{kind: "fact", name: name, about: key, early: len(h.guards.Pending) > 0}
}

func (h *factHost) Keyed(name string) bool { return h.engine.sources[name].keyed }

func (h *factHost) Fetch(name, key string) (any, *expr.Doubt) {
	s, call := h.source(name), h.call(name, key)
	_, fetched := h.host.results[call]
	switch {
	case s.fetch == nil:
		return nil, nil
	case !fetched && h.host.deferFacts:
		return nil, &expr.Doubt{Missing: []string{"facts." + name}}
	case !fetched && len(h.host.results) >= maxFetches:
		return nil, &expr.Doubt{Error: fmt.Sprintf("facts.%s is read for more than the limit of 1,000 keys", name)}
	}
	value, err := callOnce((*attempt)(h), call, &h.in, normalized(func(ctx context.Context, call Call) (any, error) {
		return s.fetch(ctx, call, key)
	}))
	switch shape := h.in.FactShapes[name]; {
	case err != nil && h.engine.sources[name].fetch == nil:
		h.host.resolver.failed("facts."+name, err)
		return nil, &expr.Doubt{Missing: []string{"facts." + name}}
	case err != nil:
		return nil, &expr.Doubt{Error: fmt.Sprintf("the source of facts.%s failed", name)}
	case value != nil && !s.keyed && !shape.Fits(value):
		return nil, &expr.Doubt{Error: fmt.Sprintf("the source of facts.%s gave a value that is not %s", name, shape)}
	}
	return value, nil
}

// unfetched names the facts whose sources have not given all that they have.
func (h *factHost) unfetched() (names []string) {
	for name, shape := range h.in.FactShapes {
		s := h.source(name)
		result, asked := h.host.results[h.call(name, "")]
		failed := result.err != nil || result.value != nil && !shape.Fits(result.value)
		if s.fetch != nil && h.action.Facts[name] == nil && (s.keyed || !asked || failed) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
