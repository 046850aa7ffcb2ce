package main

import (
	"cmp"
	"context"
	"flag"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/rungs/rungs/pep/server"
	"github.com/rungs/rungs/pep/telemetry"
)

const digestKeyUsage = "a `file` of at least 16 secret bytes (default: the one beside the SQLite file)"

var serveCommand = command{
	name: "serve", summary: "decide actions over HTTP",
	help: `Serve puts the policy that -policy names behind HTTP, on its own routes and on
those of OpenID AuthZEN 1.0. It needs the callers' token in RUNGS_TOKEN. Reviewers
sign in to its page with tokens from rungs token. SIGHUP reloads the policy and the
directory. The standard OTEL_ variables make it export traces and metrics.`,
	define: func(f *flag.FlagSet) runFunc {
		s := server.Config{
			Token: os.Getenv("RUNGS_TOKEN"), ReviewerToken: os.Getenv("RUNGS_REVIEWER_TOKEN"), WebhookSecret: os.Getenv("RUNGS_WEBHOOK_SECRET"),
		}
		f.StringVar(&s.Policy, "policy", "", "the policy `file` (required)")
		f.StringVar(&s.Store, "store", "sqlite:rungs-state/rungs.db", "the store's `address`: sqlite:PATH or postgres://...")
		f.StringVar(&s.Directory, "directory", "", "a JSON `file` of roles, attributes and reviewers' tokens, by principal id")
		f.StringVar(&s.Listen, "listen", "127.0.0.1:8181", "the `address` to listen on")
		f.StringVar(&s.URL, "url", "", "the `URL` by which callers and browsers reach the server")
		f.StringVar(&s.TLSCert, "tls-cert", "", "a PEM `file` of certificates, to serve HTTPS")
		f.StringVar(&s.TLSKey, "tls-key", "", "the PEM `file` of the certificate's key")
		f.StringVar(&s.SigningKey, "signing-key", "", "a PEM `file` of a P-256 private key (default: the one beside the SQLite file)")
		f.StringVar(&s.DigestKey, "digest-key", "", digestKeyUsage)
		listVar(f, &s.PublishKeys, "publish-key", "a PEM `file` of another key to list in the JWKS")
		f.BoolVar(&s.Observe, "observe", false, "read effects from coding agents' tool calls")
		f.StringVar(&s.Home, "home", "", "with -observe, the `folder` that ~ and $HOME stand for")
		f.BoolVar(&s.Classify, "classify", false, "guess the kind of actions that the policy does not list")
		f.DurationVar(&s.Retain, "retain", 0, "how long to keep records, such as 2160h (default: for ever)")
		f.StringVar(&s.Webhook, "webhook", "", "a `URL` to tell when a review opens or closes, signed with RUNGS_WEBHOOK_SECRET (default: RUNGS_WEBHOOK_URL)")
		return func(ctx context.Context, c *console, _ []string) error { return serve(ctx, c, s) }
	},
}

func serve(ctx context.Context, c *console, config server.Config) error {
	if config.Policy == "" {
		return usageError("give -policy")
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)

	log := c.logger()
	exporter, err := telemetry.FromEnv(ctx, log)
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if err := exporter.Shutdown(ctx); err != nil {
			log.Warn("the last telemetry was not exported", "error", err)
		}
	}()
	config.Options, config.Wrap = exporter.Options(), exporter.Handler
	config.Webhook = cmp.Or(config.Webhook, os.Getenv("RUNGS_WEBHOOK_URL"))
	s, err := server.Open(ctx, config, log)
	if err != nil {
		return err
	}
	defer s.Close()
	go func() {
		for range hangups {
			_ = s.Reload(ctx, "SIGHUP") // it logs how it went
		}
	}()
	return s.Serve(ctx)
}
