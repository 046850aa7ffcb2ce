// Package server decides actions over HTTP, on its own routes and on those of
// OpenID AuthZEN 1.0, and serves the reviewers' page. [Open] a Server, and then
// call [Server.Serve], or mount [Server.Handler] in a server of your own.
// docs/server.md is its manual.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rungs/rungs/internal/directory"
	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/pep/webhook"
)

// A Server is an engine behind HTTP. It is safe for concurrent use.
type Server struct {
	config  Config
	log     *slog.Logger
	tokens  tokens
	jwks    []byte
	webhook *webhook.Sender
	limits  limits
	health  health

	current   atomic.Pointer[loaded]
	reloading sync.Mutex
	// stopping ends the requests that wait for a review, once endWaits is called.
	stopping context.Context
	endWaits context.CancelFunc
}

// A loaded is a policy and a directory that were read together. A request keeps
// the one that it began with, so a reload waits for no request.
type loaded struct {
	engine *state.Engine
	people directory.Directory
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
	s, options := &Server{config: c, log: log, tokens: tokens, limits: newLimits()}, slices.Clone(c.Options)
	s.stopping, s.endWaits = context.WithCancel(context.Background())
	if c.Webhook != "" {
		options = append(options, ladder.WithOutbox())
		s.webhook, err = webhook.New(c.Webhook, c.WebhookSecret, log)
		if err != nil {
			return nil, err
		}
	}
	policy, people, err := s.readFiles(ctx)
	if err != nil {
		return nil, err
	}
	stored := state.Config{Store: c.Store, DigestKey: c.DigestKey, SigningKey: c.SigningKey, Sign: true, Classify: c.Classify}
	if c.Observe {
		stored.Observer = observe.New(c.Home)
	}
	engine, err := state.Start(ctx, policy, stored, options...)
	if err != nil {
		return nil, err
	}
	s.current.Store(&loaded{engine, people})
	s.jwks, err = c.keySet(engine.SigningKey.Public())
	if err == nil {
		err = engine.CheckDigestKey(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close gives the listeners up to 10 seconds to catch up, and closes the store.
func (s *Server) Close() error {
	s.endWaits()
	ctx, cancel := context.WithTimeout(context.Background(), workTime)
	defer cancel()
	engine := s.current.Load().engine
	return errors.Join(engine.Flush(ctx), engine.Store.Close())
}

func (s *Server) readFiles(ctx context.Context) (_ *ladder.Policy, people directory.Directory, err error) {
	policy, err := disk.LoadPolicy(ctx, s.config.Policy)
	if err != nil {
		return nil, people, err
	}
	for _, warning := range disk.Warnings(policy) {
		s.log.Warn("the policy has a warning", "warning", warning)
	}
	// A preview skips these guards, so AuthZEN would permit what they refuse.
	needs := ladder.Needs(policy)
	if names := slices.Concat(needs.Checks, needs.Updates, needs.Models); len(names) > 0 {
		return nil, people, errors.New("the policy names the function " + names[0] + ", which is not registered: a server has no check, update or smart functions")
	}
	people, err = directory.Load(s.config.Directory)
	if _, shared := people.Reviewer(s.config.Token); shared {
		err = errors.New("a reviewer in the directory has RUNGS_TOKEN as their token, so callers could approve their own actions")
	}
	return policy, people, err
}

// Reload reads the policy and the directory again, replaces both or neither,
// and logs which. The reason goes in the journal. Requests that have begun finish
// under the old ones.
func (s *Server) Reload(ctx context.Context, reason string) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	policy, people, err := s.readFiles(ctx)
	engine := s.current.Load().engine
	if err == nil && policy.Version() != engine.Policy().Version() {
		engine, err = s.swapped(ctx, engine, policy, reason)
	}
	if err != nil {
		s.log.Error("reload failed: the old policy stays", "error", err)
		return err
	}
	s.current.Store(&loaded{engine, people})
	s.log.Info("reloaded", "policy", policy.Version())
	return nil
}

func (s *Server) swapped(ctx context.Context, old *state.Engine, next *ladder.Policy, reason string) (*state.Engine, error) {
	ctx, cancel := context.WithTimeout(ctx, workTime)
	defer cancel()
	engine, err := old.Twin()
	if err == nil {
		err = engine.Swap(ctx, next, "server", reason)
	}
	if err != nil {
		return nil, err
	}
	for _, removed := range policy.Removed(old.Policy(), next) {
		s.log.Warn("the new policy enforces less", "removed", removed)
	}
	return engine, nil
}
