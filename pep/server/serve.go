package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"
)

const (
	// workTime bounds the work on one request, and so the wait at shutdown.
	workTime = 10 * time.Second
	readTime = 30 * time.Second
)

// Serve listens as the Config says, and removes old records. When ctx ends it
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
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	go s.sweepHourly(ctx)
	s.log.Info("listening", "address", listener.Addr().String(), "zone", s.engine.Policy().Zone(), "policy", s.engine.Policy().Version())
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

func (s *Server) sweepHourly(ctx context.Context) {
	for s.config.Retain > 0 && ctx.Err() == nil {
		if err := s.engine.Sweep(ctx, time.Now().Add(-s.config.Retain)); err != nil && ctx.Err() == nil {
			s.log.Error("cannot remove old records", "error", err)
		}
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
		}
	}
}
