package laddertest

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

var startTime = time.Date(2027, time.January, 15, 10, 0, 0, 0, time.UTC)

// A session is one case while it runs.
type session struct {
	testCase
	*suite
	engine *ladder.Engine
	// options is what each engine of the case has, besides its stand-ins.
	options []ladder.Option
	clock   *Clock
	host    host

	// letThrough, review and override are the last id of each.
	letThrough, review, override string
	outcome                      outcome
}

func (s *suite) run(ctx context.Context, c testCase) (failures []Failure) {
	if len(c.faults) > 0 {
		return c.faults
	}
	session := &session{testCase: c, suite: s, clock: NewClock(startTime), host: host{current: c.host}}
	err := session.start()
	switch {
	case c.loadError != nil && !isMisstep(err):
		return c.checkLoadError(err)
	case err != nil:
		return []Failure{c.failure("%v", err)}
	}
	for _, step := range c.steps {
		failed, err := session.take(ctx, step)
		if failures = append(failures, failed...); err != nil {
			return append(failures, step.failure("%s: %v", step.verb, err))
		}
	}
	return failures
}

func isMisstep(err error) bool {
	_, is := errors.AsType[misstep](err)
	return is
}

func (c testCase) checkLoadError(err error) (failures []Failure) {
	if err == nil {
		return []Failure{c.failure("load_error: the policy loaded")}
	}
	for _, text := range c.loadError {
		if !strings.Contains(message(err), text) {
			failures = append(failures, c.failure("load_error: %q is not in the message:\n%s", text, message(err)))
		}
	}
	return failures
}

func (s *session) start() error {
	policy, err := s.policies.load(s.policy, s.with)
	if err != nil {
		return err
	}
	state := s.store
	if state == nil {
		state = store.NewMemory()
	}
	s.options = append([]ladder.Option{
		ladder.WithStore(state), ladder.WithNamespace("laddertest-" + rand.Text()),
		ladder.WithClock(s.clock), ladder.WithDigestKey([]byte(rand.Text())),
	}, s.engineOptions...)
	return s.newEngine(policy)
}

// newEngine makes an engine with the stand-ins as they are now. All state is in
// the store, so it goes on where any earlier engine of the case left off.
func (s *session) newEngine(policy *ladder.Policy) error {
	engine, err := ladder.New(policy, slices.Concat(s.options, s.host.options())...)
	if err == nil {
		s.engine = engine
	}
	return err
}

// take returns an error when the steps that follow would mean nothing.
func (s *session) take(ctx context.Context, step step) (failures []Failure, err error) {
	s.outcome = outcome{}
	switch err := step.do(ctx, s); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isMisstep(err), err != nil && !step.want.err:
		return nil, err
	case err == nil && step.want.err:
		failures = append(failures, step.failure("error: %s returned none", step.verb))
	}
	s.outcome.calls = s.host.takeCalls()
	for _, e := range step.want.checks {
		if e.key.text == "open_reviews" {
			reviews, err := s.engine.Reviews(ctx, "")
			if err != nil {
				return failures, err
			}
			s.outcome.reviews = len(reviews)
		}
		if wrong := e.check(&s.outcome); wrong != "" {
			failures = append(failures, step.placeOf(e.key).failure("%s: %s", e.key.text, wrong))
		}
	}
	if len(failures) > 0 && s.outcome.Verdict != "" {
		failures[len(failures)-1].Message += "\n" + s.outcome.summary()
	}
	return failures, nil
}

// placeOf returns where a key of the step's want is written, unless it came
// from an anchor further up, which other steps share.
func (s step) placeOf(key *node) place {
	if key.line < s.line {
		return s.place
	}
	return key.place
}

func (s *session) decided(d ladder.Decision) {
	s.outcome.Decision = d
	if d.LetThrough() {
		s.letThrough = d.ID
	}
	if d.Review != "" {
		s.review = d.Review
	}
	if s.onDecision != nil {
		s.onDecision(s.engine.Policy(), d)
	}
}
