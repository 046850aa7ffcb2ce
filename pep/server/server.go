package main

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/pep/internal/policyfile"
	"github.com/rungs/rungs/pep/internal/state"
)

type server struct {
	config config
	log    *slog.Logger
	tokens tokens
	store  *state.Store
	engine *ladder.Engine
	jwks   []byte

	// current is held for reading while an action is built and decided, so that
	// it meets a policy and a directory that were loaded together.
	current   sync.RWMutex
	directory directory
}

// open checks all that it can before it creates any file.
func open(ctx context.Context, c config, log *slog.Logger) (s *server, err error) {
	s = &server{config: c, log: log}
	if err := c.check(); err != nil {
		return nil, err
	}
	if s.tokens, err = newTokens(c.token, c.reviewerToken, log); err != nil {
		return nil, err
	}
	var policy *ladder.Policy
	if policy, s.directory, err = s.readFiles(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	if s.store, err = state.Open(ctx, c.store); err != nil {
		return nil, err
	}
	if err := s.startEngine(policy); err != nil {
		s.store.Close()
		return nil, err
	}
	return s, nil
}

// startEngine registers no check, update or smart function, so a policy that
// names one is refused here and on a reload. AuthZEN's answers rely on that:
// those guards are all that Preview skips.
func (s *server) startEngine(policy *ladder.Policy) error {
	options, jwks, err := s.config.keys(s.store)
	if err != nil {
		return err
	}
	s.jwks, options = jwks, append(options, ladder.WithStore(s.store))
	if s.config.observe {
		options = append(options, ladder.WithObserver(observe.New(s.config.home)))
	}
	if s.config.classify {
		options = append(options, ladder.WithClassifier(classify.New()))
	}
	if s.engine, err = ladder.New(policy, options...); err != nil {
		return fmt.Errorf("%w\nThis server has no check, update or smart functions, and an Observer only with -observe", err)
	}
	return nil
}

func (s *server) readFiles() (*ladder.Policy, directory, error) {
	policy, err := policyfile.Load(s.config.policy)
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range policy.Warnings() {
		s.log.Warn("the policy holds something that cannot apply", "file", warning.File, "line", warning.Line, "warning", warning.Message)
	}
	people, err := loadDirectory(s.config.directory)
	return policy, people, err
}

// reload replaces both the policy and the directory, or neither.
func (s *server) reload(ctx context.Context) error {
	policy, people, err := s.readFiles()
	if err != nil {
		return err
	}
	s.current.Lock()
	defer s.current.Unlock()
	if policy.Version() != s.engine.Policy().Version() {
		ctx, cancel := context.WithTimeout(ctx, workTime)
		defer cancel()
		if err := s.engine.Swap(ctx, policy, "server", "SIGHUP"); err != nil {
			return err
		}
	}
	s.directory = people
	return nil
}

func (s *server) sweepHourly(ctx context.Context) {
	for s.config.retain > 0 && ctx.Err() == nil {
		if err := s.engine.Sweep(ctx, time.Now().Add(-s.config.retain)); err != nil && ctx.Err() == nil {
			s.log.Error("cannot remove old records", "error", err)
		}
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
		}
	}
}
