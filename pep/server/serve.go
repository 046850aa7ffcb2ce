package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"
)

const (
	// workTime bounds the work on one request, and so the wait at shutdown.
	workTime = 10 * time.Second
	readTime = 30 * time.Second
)

// Serve listens as the Config says, and runs [Server.Background]. When ctx ends it
// takes no more requests, and gives those that have begun 20 seconds to finish.
func (s *Server) Serve(ctx context.Context) error {
	listener, base, err := s.config.openListener(s.log)
	if err != nil {
		return err
	}
	web := &http.Server{
		Handler:           s.Handler(base),
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       readTime,
		WriteTimeout:      2 * readTime,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	web.RegisterOnShutdown(s.endWaits)
	ctx, stop := context.WithCancel(ctx)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	var chores sync.WaitGroup
	chores.Go(func() { s.Background(ctx, base) })
	defer chores.Wait()
	defer stop()
	policy := s.current.Load().engine.Policy()
	s.log.Info("listening", "address", listener.Addr().String(), "zone", policy.Zone(), "policy", policy.Version(), "page", base+"/")
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.log.Info("stopping")
	grace, cancel := context.WithTimeout(context.Background(), 2*workTime)
	defer cancel()
	if err := web.Shutdown(grace); err != nil {
		return errors.Join(errors.New("some requests did not finish in time"), web.Close())
	}
	s.log.Info("stopped")
	return nil
}

// Background removes old records and delivers webhooks until ctx ends. It is for
// those who mount [Server.Handler], and takes the same base.
func (s *Server) Background(ctx context.Context, base string) {
	var chores sync.WaitGroup
	chores.Go(func() { s.sweepHourly(ctx) })
	if s.webhook != nil {
		engine := s.current.Load().engine
		chores.Go(func() { s.webhook.Run(ctx, engine.Engine, engine.Store, base) })
	}
	chores.Wait()
}

func (s *Server) sweepHourly(ctx context.Context) {
	for s.config.Retain > 0 && ctx.Err() == nil {
		if err := s.current.Load().engine.Sweep(ctx, time.Now().Add(-s.config.Retain)); err != nil && ctx.Err() == nil {
			s.log.Error("cannot remove old records", "error", err)
		}
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
		}
	}
}
