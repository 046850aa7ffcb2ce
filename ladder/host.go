package ladder

import (
	"context"
	"errors"
	"fmt"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/record"
)

// A host is a pass as the guards see it.
type host pass

type (
	hostFunc   struct{ kind, name string }
	hostResult struct {
		value any
		err   error
	}
)

func (h *host) Check(name string, in *expr.Input) (refused bool, reason string, err error) {
	check := h.engine.checks[name]
	_, err = h.once(hostFunc{"check", name}, in, func(ctx context.Context, call Call) (any, error) {
		return nil, check(ctx, call)
	})
	if refusal, refused := errors.AsType[Refusal](err); refused {
		return true, string(refusal), nil
	}
	return false, "", err
}

func (h *host) Update(name string, in *expr.Input) (any, error) {
	update := h.engine.updates[name]
	return h.once(hostFunc{"update", name}, in, func(ctx context.Context, call Call) (any, error) {
		value, err := update(ctx, call)
		if err != nil {
			return nil, err
		}
		return jsonvalue.Normalize(value)
	})
}

func (h *host) Smart(name string, in *expr.Input) (string, error) {
	model := h.engine.models[name]
	value, err := h.once(hostFunc{"smart", name}, in, func(ctx context.Context, call Call) (any, error) {
		opinion, err := model(ctx, call)
		return string(opinion), err
	})
	word, _ := value.(string)
	return word, err
}

func (h *host) Used(c *pipeline.Charge) record.Amount { return h.txn.Count((*pass)(h).counterOf(c)) }

// once calls a function unless this decision already has, in this try or an earlier one.
func (h *host) once(f hostFunc, in *expr.Input, run func(context.Context, Call) (any, error)) (any, error) {
	if result, called := h.called[f]; called {
		return result.value, result.err
	}
	if err := h.txn.Err(); err != nil {
		return nil, err
	}
	ctx, call := h.ctx, Call{(*pass)(h).copyOf(in.Action), jsonvalue.Clone(in.Params)}
	value, err := protect(ctx, func() (any, error) { return run(ctx, call) })
	if _, refused := errors.AsType[Refusal](err); err != nil && (!refused || f.kind != "check") {
		h.hostErr = errors.Join(h.hostErr, fmt.Errorf("the %s function %s: %w", f.kind, f.name, err))
	}
	if h.called == nil {
		h.called = map[hostFunc]hostResult{}
	}
	h.called[f] = hostResult{value, err}
	return value, err
}

// copyOf returns an action that the host's code may keep or change.
func (p *pass) copyOf(a *Action) Action {
	copied, err := a.Normalized()
	p.txn.Fail(err) // updates or an Observer's facts took it past a limit
	copied.Resource = p.own.Resource
	return copied
}

// protect runs the host's code, which may panic or outlive its context. What
// it abandons must share nothing with the pass.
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
