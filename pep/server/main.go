// Command server decides actions over HTTP, on its own routes and on those of
// OpenID AuthZEN 1.0. docs/server.md is its manual.
//
//	RUNGS_TOKEN=... server -policy FILE [-store ADDRESS] [-listen ADDRESS]
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// workTime bounds the work on one request, and so the wait at shutdown.
	workTime = 10 * time.Second
	readTime = 30 * time.Second
)

func main() {
	c := parseFlags(os.Args[1:])
	c.token, c.reviewerToken = os.Getenv("RUNGS_TOKEN"), os.Getenv("RUNGS_REVIEWER_TOKEN")
	if err := run(c, slog.New(slog.NewTextHandler(os.Stderr, nil))); err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		os.Exit(1)
	}
}

func run(c config, log *slog.Logger) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)

	s, err := open(ctx, c, log)
	if err != nil {
		return err
	}
	defer s.store.Close()
	listener, base, err := c.openListener(log)
	if err != nil {
		return err
	}
	web := &http.Server{
		Handler:           s.routes(base),
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       readTime,
		WriteTimeout:      2 * readTime,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	go s.sweepHourly(ctx)
	log.Info("listening", "address", listener.Addr().String(), "zone", s.engine.Policy().Zone(), "policy", s.engine.Policy().Version())

	for {
		select {
		case <-hangups:
			if err := s.reload(ctx); err != nil {
				log.Error("reload failed: the old policy stays", "error", err)
			} else {
				log.Info("reloaded", "policy", s.engine.Policy().Version())
			}
		case err := <-failed:
			return err
		case <-ctx.Done():
			stop() // a second signal ends the process at once
			return drain(web, log)
		}
	}
}

// drain takes no more requests, and finishes those that have begun.
func drain(web *http.Server, log *slog.Logger) error {
	log.Info("stopping")
	ctx, cancel := context.WithTimeout(context.Background(), 2*workTime)
	defer cancel()
	if err := web.Shutdown(ctx); err != nil {
		return errors.Join(errors.New("some requests did not finish in time"), web.Close())
	}
	log.Info("stopped")
	return nil
}
