package ladder

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
)

// hostCalls remembers what the host's functions gave, so that none runs twice
// when a decision starts again.
type hostCalls struct {
	results map[hostCall]hostResult
	// errs joins their errors and panics.
	errs     error
	resolver *resolver
	// deferFacts is set while a source would be asked about an action that is not final.
	deferFacts bool
}

// A hostCall names a function and, where it may be asked about more than one
// thing, what about.
type hostCall struct {
	kind, name, about string
	early             bool
}

type hostResult struct {
	value any
	err   error
}

func (c hostCall) String() string {
	if c.name == "" {
		return "the " + c.kind
	}
	return fmt.Sprintf("the %s function %s", c.kind, c.name)
}

// callOnce runs a function of the host's on its own copy of the action.
func callOnce[T any](a *attempt, call hostCall, in *expr.Input, run func(context.Context, Call) (T, error)) (value T, err error) {
	h := &a.host
	if result, called := h.results[call]; called {
		value, _ = result.value.(T)
		return value, result.err
	}
	action, err := in.Action.Normalized()
	a.txn.Fail(err) // updates or an Observer's facts took it past a limit
	if err := a.txn.Err(); err != nil {
		return value, err
	}
	action.Resource = a.own.Resource
	a.turn.Yield()
	ctx, given := a.ctx, Call{action, jsonvalue.Clone(in.Params)}
	value, err = protect(ctx, func() (T, error) { return run(ctx, given) })
	if _, refused := errors.AsType[Refusal](err); err != nil && (!refused || call.kind != "check") {
		h.errs = errors.Join(h.errs, fmt.Errorf("%s: %w", call, err))
	}
	put(&h.results, call, hostResult{value, err})
	return value, err
}

// observation asks the Observer about the action as it now stands.
func (a *attempt) observation() (Observation, error) {
	observer := a.engine.observer
	if observer == nil {
		return Observation{}, nil
	}
	call := hostCall{kind: "Observer"}
	if len(a.plan.Updated) > 0 {
		call.about, a.action.Facts = jsonvalue.Sum(nil, a.action.Args), a.given.Facts
	}
	return callOnce(a, call, &a.in, func(ctx context.Context, call Call) (Observation, error) {
		seen, err := observer.Observe(ctx, call.Action)
		if err == nil {
			seen.Facts, err = new(jsonvalue.Meter).Map(seen.Facts)
		}
		if err != nil {
			return Observation{}, err
		}
		return Observation{Effects: seen.Effects, Facts: jsonvalue.Clone(seen.Facts)}, nil
	})
}

// classification is the Classifier's guess, or nothing.
func (a *attempt) classification() string {
	classifier := a.engine.classifier
	kind, err := callOnce(a, hostCall{kind: "Classifier"}, &a.in, func(ctx context.Context, call Call) (string, error) {
		return classifier.Classify(ctx, call.Action)
	})
	if err != nil {
		return ""
	}
	return kind
}

// A guardHost is an attempt as the guards see it.
type guardHost attempt

func (h *guardHost) Check(name string, in *expr.Input) (refused bool, reason string, err error) {
	check := h.engine.checks[name]
	_, err = callOnce((*attempt)(h), hostCall{kind: "check", name: name}, in, func(ctx context.Context, call Call) (struct{}, error) {
		return struct{}{}, check(ctx, call)
	})
	if refusal, refused := errors.AsType[Refusal](err); refused {
		return true, string(refusal), nil
	}
	return false, "", err
}

func (h *guardHost) Update(name string, in *expr.Input) (any, error) {
	return callOnce((*attempt)(h), hostCall{kind: "update", name: name}, in, normalized(h.engine.updates[name]))
}

func (h *guardHost) Smart(name string, in *expr.Input) (string, error) {
	opinion, err := callOnce((*attempt)(h), hostCall{kind: "smart", name: name}, in, h.engine.models[name])
	return string(opinion), err
}

func (h *guardHost) Before(s *pipeline.Step) {
	h.facts.Monitoring = s.Mode == rules.Monitor
	readsKind := func(x *expr.Expr) bool { return x.Reads("kind", "") }
	if h.own.Kind == "" && (s.Mode != rules.Monitor || h.zone.Mode == rules.Monitor) && slices.ContainsFunc(s.Reads, readsKind) {
		guessKind((*attempt)(h))
	}
}

func (h *guardHost) Unsettled(paths []*expr.Path) bool {
	observed := h.engine.observer != nil
	return slices.ContainsFunc(paths, func(p *expr.Path) bool {
		return observed && p.Root == "effects" ||
			p.Root == "facts" && h.given.Facts[p.Name] == nil && (observed || p.Name == "" || (*factHost)(h).source(p.Name).fetch != nil)
	})
}

// normalized makes a function give JSON values that share nothing with the host's.
func normalized(f func(context.Context, Call) (any, error)) func(context.Context, Call) (any, error) {
	return func(ctx context.Context, call Call) (any, error) {
		return asJSON(f(ctx, call))
	}
}

// asJSON takes a nil map for no value, as when a look-up has found nothing.
func asJSON(value any, err error) (any, error) {
	if v := reflect.ValueOf(value); err != nil || v.Kind() == reflect.Map && v.IsNil() {
		return nil, err
	}
	return jsonvalue.Normalize(value)
}

// protect runs the host's code, which may panic or outlive its context. What
// it abandons must share nothing with the attempt.
func protect[T any](ctx context.Context, run func() (T, error)) (value T, err error) {
	if ctx.Done() == nil {
		defer recoverInto(&err)
		return run()
	}
	if err := ctx.Err(); err != nil {
		return value, err
	}
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		r := result{err: errors.New("its goroutine exited")}
		defer func() { done <- r }()
		defer recoverInto(&r.err)
		r.value, r.err = run()
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

// recoverInto turns a panic in the host's code into an error.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
