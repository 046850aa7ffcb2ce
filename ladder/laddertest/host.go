package laddertest

import (
	"cmp"
	"context"
	"sync"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/ladder/observe"
)

// A host is the stand-ins of one case, as they are at this step.
type host struct {
	mu      sync.Mutex
	current standIns
	calls   []string
}

func (h *host) change(over standIns) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.current = h.current.overlay(over)
}

// call notes the functions that are being called, and returns the stand-ins.
func (h *host) call(names ...string) standIns {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = append(h.calls, names...)
	return h.current
}

func (h *host) takeCalls() (calls []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	calls, h.calls = h.calls, nil
	return calls
}

func (h *host) options() (options []ladder.Option) {
	for name := range h.current.checks {
		options = append(options, ladder.WithCheck(name, func(context.Context, ladder.Call) error {
			refusal, err := h.call(name).checks[name].act()
			return cmp.Or(err, refusal)
		}))
	}
	for name := range h.current.updates {
		options = append(options, ladder.WithUpdate(name, func(context.Context, ladder.Call) (any, error) {
			return h.call(name).updates[name].act()
		}))
	}
	for name := range h.current.models {
		options = append(options, ladder.WithSmart(name, func(context.Context, ladder.Call) (ladder.Opinion, error) {
			return h.call(name).models[name].act()
		}))
	}
	for name := range h.current.facts {
		options = append(options, h.factSource(name))
	}
	for name, abilities := range h.current.agents {
		options = append(options, ladder.WithAgent(name, abilities))
	}
	if h.current.classifier != nil {
		options = append(options, ladder.WithClassifier(ladder.ClassifierFunc(h.classify)))
	}
	if h.current.observer != nil {
		options = append(options, ladder.WithObserver(ladder.ObserverFunc(h.observe)))
	}
	return options
}

func (h *host) factSource(name string) ladder.Option {
	b := h.current.facts[name]
	if b.answer.entries != nil {
		return ladder.WithKeyedFact(name, func(_ context.Context, _ ladder.Call, key string) (any, error) {
			h.call("facts." + name + "." + key)
			return b.answer.entries[key].act()
		})
	}
	return ladder.WithFact(name, func(context.Context, ladder.Call) (any, error) {
		h.call("facts." + name)
		source, err := b.act()
		return source.value, err
	})
}

func (h *host) classify(ctx context.Context, action ladder.Action) (string, error) {
	b := h.call().classifier.behavior(action.Name)
	if b.word == builtin {
		return classify.New().Classify(ctx, action)
	}
	return b.act()
}

func (h *host) observe(ctx context.Context, action ladder.Action) (ladder.Observation, error) {
	current := h.call()
	b := current.observer.behavior(action.Name)
	if b.word == builtin {
		return observe.New(current.home).Observe(ctx, action)
	}
	return b.act()
}
