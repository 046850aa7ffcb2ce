package laddertest

import (
	"context"
	"errors"
	"strings"

	"github.com/rungs/rungs/ladder"
)

// A step is one call on the engine, or one change around it.
type step struct {
	place
	verb string
	do   operation
	want want
}

// An operation returns the error of the call that it makes, or a misstep.
type operation func(context.Context, *session) error

// A misstep means that a step could not be taken. No want accepts it.
type misstep string

func (m misstep) Error() string { return string(m) }

type decideFunc func(*ladder.Engine, context.Context, ladder.Action) (ladder.Decision, error)

func (r *reader) step(n *node, d defaults) step {
	verbs := map[string]func(*node) operation{
		"decide":   func(n *node) operation { return r.decision(n, d, (*ladder.Engine).Decide) },
		"check":    func(n *node) operation { return r.decision(n, d, (*ladder.Engine).Check) },
		"preview":  func(n *node) operation { return r.decision(n, d, (*ladder.Engine).Preview) },
		"host":     r.hostChange,
		"report":   r.report,
		"answer":   r.answer,
		"withdraw": r.withdraw,
		"retract":  r.retract,
		"override": r.override,
		"revoke":   r.revoke,
		"advance":  r.advance,
		"swap":     r.swap,
	}
	s, before := step{place: n.place}, len(r.faults)
	var (
		given  []string
		wanted *node
	)
	known := keys{"want": into(&wanted, r.mapping)}
	for verb, read := range verbs {
		known[verb] = func(n *node) { s.verb, s.do, given = verb, read(n), append(given, verb) }
	}
	r.object(n, "a step", known)
	switch {
	case len(given) > 1:
		r.fault(n, "a step does one thing, but this has %s", strings.Join(given, " and "))
	case len(given) == 0 && len(r.faults) == before:
		r.fault(n, "the step does nothing; is there a stray - before want?")
	case len(given) == 1 && wanted != nil:
		s.want = r.want(wanted, s.verb)
	}
	return s
}

func (r *reader) decision(n *node, d defaults, call decideFunc) operation {
	r.actionKeys(n)
	return func(ctx context.Context, s *session) error {
		// Decoded only now, or each step would hold a copy of the file's action.
		var (
			action ladder.Action
			whole  reader
		)
		if whole.decode(overlay(d.action, n), &action); len(whole.faults) > 0 {
			return misstep(whole.faults[0].Message)
		}
		decision, err := call(s.engine, ctx, action)
		s.decided(decision)
		return err
	}
}

func (r *reader) report(n *node) operation {
	var (
		result            any
		failed, cancelled bool
	)
	r.object(n, "report", keys{"result": into(&result, r.value), "failed": into(&failed, r.boolean), "cancelled": into(&cancelled, r.boolean)})
	ending := ladder.Done
	switch {
	case failed && cancelled:
		r.fault(n, "an action either failed or was cancelled")
	case failed:
		ending = ladder.Failed
	case cancelled:
		ending = ladder.Cancelled
	}
	return func(ctx context.Context, s *session) error {
		if s.letThrough == "" {
			return errors.New("no action has been let through")
		}
		return s.engine.Report(ctx, ladder.Report{Decision: s.letThrough, Outcome: ending, Result: result})
	}
}

// principal reads a whole principal, or an id alone.
func (r *reader) principal(n *node) (p ladder.Principal) {
	if n.isScalar() {
		return ladder.Principal{ID: r.text(n)}
	}
	r.decode(n, &p)
	return p
}

func (r *reader) principalID(n *node) string { return r.principal(n).ID }

// author is who acts, in the journal, where a step does not say.
const author = "laddertest"

func (r *reader) override(n *node) operation {
	o := ladder.Override{By: author, Reason: "A case grants it."}
	r.object(n, "override", keys{
		"rules":     into(&o.Rules, r.texts),
		"scope":     func(n *node) { r.decode(n, &o.Scope) },
		"principal": into(&o.Principal, r.text),
		"resource":  into(&o.Resource, r.text),
		"for":       into(&o.For, r.duration),
		"by":        into(&o.By, r.principalID),
		"reason":    into(&o.Reason, r.text),
	})
	return func(ctx context.Context, s *session) error {
		id, err := s.engine.Override(ctx, o)
		if err == nil {
			s.override = id
		}
		return err
	}
}

// authorship reads who takes something back and why, or true for the defaults.
func (r *reader) authorship(n *node, verb, defaultReason string) (by ladder.Principal, reason string) {
	by, reason = ladder.Principal{ID: author}, defaultReason
	if !n.isScalar() {
		r.object(n, verb, keys{"by": into(&by, r.principal), "reason": into(&reason, r.text)})
	} else if !r.boolean(n) {
		r.fault(n, "%s takes true, or a map with by and reason", verb)
	}
	return by, reason
}

func (r *reader) revoke(n *node) operation {
	by, reason := r.authorship(n, "revoke", "A case revokes it.")
	return func(ctx context.Context, s *session) error {
		if s.override == "" {
			return errors.New("no override has been granted")
		}
		return s.engine.Revoke(ctx, s.override, by.ID, reason)
	}
}

func (r *reader) advance(n *node) operation {
	d := r.duration(n)
	return func(_ context.Context, s *session) error {
		s.clock.Advance(d)
		return nil
	}
}

func (r *reader) hostChange(n *node) operation {
	change := r.standIns(n)
	return func(_ context.Context, s *session) error {
		s.host.change(change)
		// An engine takes its functions only when it is made.
		return s.newEngine(s.engine.Policy())
	}
}

func (r *reader) swap(n *node) operation {
	r.policyKeys(n)
	return func(ctx context.Context, s *session) error {
		with := overlay(s.with, n)
		policy, err := s.policies.load(s.policy, with)
		if err != nil {
			return err
		}
		if err := s.engine.Swap(ctx, policy, author, "A case swaps it."); err != nil {
			return err
		}
		s.with = with
		return nil
	}
}
