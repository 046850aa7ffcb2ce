// Package server decides actions over HTTP, on its own routes and on those of
// OpenID AuthZEN 1.0. [Open] a Server, and then call [Server.Serve], or mount
// [Server.Handler] in a server of your own. docs/server.md is its manual.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/ladder/policy"
)

// A Server is an engine behind HTTP. It is safe for concurrent use.
type Server struct {
	config Config
	log    *slog.Logger
	tokens tokens
	engine *state.Engine
	jwks   []byte

	// current is held for reading while an action is built and decided, so that
	// it meets a policy and a directory that were loaded together.
	current   sync.RWMutex
	directory directory
}

// Open reads the policy and opens the store, but creates no file before it has
// checked all that it can. A nil log is slog's default.
func Open(ctx context.Context, c Config, log *slog.Logger) (*Server, error) {
	log = cmp.Or(log, slog.Default())
	tokens, err := newTokens(c.Token, c.ReviewerToken, log)
	if err := cmp.Or(c.check(), err); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	s := &Server{config: c, log: log, tokens: tokens}
	policy, people, err := s.readFiles(ctx)
	if err != nil {
		return nil, err
	}
	// There is no check, update or smart function, so a policy that names one is
	// refused. AuthZEN's answers rely on that: those guards are all that Preview skips.
	stored := state.Config{Store: c.Store, DigestKey: c.DigestKey, SigningKey: c.SigningKey, Sign: true, Classify: c.Classify}
	if c.Observe {
		stored.Observer = observe.New(c.Home)
	}
	s.directory = people
	s.engine, err = state.Start(ctx, policy, stored)
	if err != nil {
		return nil, err
	}
	s.jwks, err = c.keySet(s.engine.SigningKey.Public())
	if err == nil {
		err = s.engine.CheckDigestKey(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close closes the store.
func (s *Server) Close() error { return s.engine.Store.Close() }

func (s *Server) readFiles(ctx context.Context) (*ladder.Policy, directory, error) {
	policy, err := disk.LoadPolicy(ctx, s.config.Policy)
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range disk.Warnings(policy) {
		s.log.Warn("the policy has a warning", "warning", warning)
	}
	people, err := loadDirectory(s.config.Directory)
	return policy, people, err
}

// Reload reads the policy and the directory again, replaces both or neither,
// and logs which. The reason goes in the journal.
func (s *Server) Reload(ctx context.Context, reason string) error {
	policy, people, err := s.readFiles(ctx)
	if err == nil {
		err = s.replace(ctx, policy, people, reason)
	}
	if err != nil {
		s.log.Error("reload failed: the old policy stays", "error", err)
		return err
	}
	s.log.Info("reloaded", "policy", policy.Version())
	return nil
}

func (s *Server) replace(ctx context.Context, next *ladder.Policy, people directory, reason string) error {
	s.current.Lock()
	defer s.current.Unlock()
	if old := s.engine.Policy(); next.Version() != old.Version() {
		ctx, cancel := context.WithTimeout(ctx, workTime)
		defer cancel()
		if err := s.engine.Swap(ctx, next, "server", reason); err != nil {
			return err
		}
		for _, removed := range policy.Removed(old, next) {
			s.log.Warn("the new policy enforces less", "removed", removed)
		}
	}
	s.directory = people
	return nil
}
