package main

import (
	"cmp"
	"crypto"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/internal/state"
	"github.com/rungs/rungs/record"
)

// A config is the flags and the tokens.
type config struct {
	policy, store, directory string
	listen, url              string
	tlsCert, tlsKey          string
	signingKey, digestKey    string
	otherKeys                []string
	observe, classify        bool
	home                     string
	retain                   time.Duration

	token, reviewerToken string
}

func parseFlags(args []string) (c config) {
	f := flag.NewFlagSet("server", flag.ExitOnError)
	f.StringVar(&c.policy, "policy", "", "the policy `file` (required)")
	f.StringVar(&c.store, "store", "sqlite:rungs-state/rungs.db", "the store's `address`: sqlite:PATH or postgres://...")
	f.StringVar(&c.directory, "directory", "", "a JSON `file` of roles and attributes, by principal id")
	f.StringVar(&c.listen, "listen", "127.0.0.1:8181", "the `address` to listen on")
	f.StringVar(&c.url, "url", "", "the `URL` by which callers reach the server, for AuthZEN's metadata")
	f.StringVar(&c.tlsCert, "tls-cert", "", "a PEM `file` of certificates, to serve HTTPS")
	f.StringVar(&c.tlsKey, "tls-key", "", "the PEM `file` of the certificate's key")
	f.StringVar(&c.signingKey, "signing-key", "", "a PEM `file` of a P-256 private key (default: made beside the SQLite file)")
	f.StringVar(&c.digestKey, "digest-key", "", "a `file` of at least 16 secret bytes (default: made beside the SQLite file)")
	f.Func("publish-key", "a PEM `file` of another key to list in the JWKS; may be repeated", func(path string) error {
		c.otherKeys = append(c.otherKeys, path)
		return nil
	})
	f.BoolVar(&c.observe, "observe", false, "read effects from coding agents' tool calls")
	f.StringVar(&c.home, "home", "", "with -observe, the `folder` that ~ and $HOME stand for")
	f.BoolVar(&c.classify, "classify", false, "guess the kind of actions that the policy does not list")
	f.DurationVar(&c.retain, "retain", 0, "how long to keep records, such as 2160h (default: for ever)")
	f.Usage = func() {
		fmt.Fprintln(f.Output(), "Usage: RUNGS_TOKEN=... [RUNGS_REVIEWER_TOKEN=...] server -policy FILE [flags]")
		f.PrintDefaults()
	}
	_ = f.Parse(args) // it exits on an error
	if c.policy == "" || f.NArg() > 0 {
		f.Usage()
		os.Exit(2)
	}
	return c
}

func (c config) check() error {
	base, err := url.Parse(c.url)
	switch {
	case c.url != "" && (err != nil || base.Scheme != "https" && base.Scheme != "http" || base.Host == "" ||
		strings.TrimSuffix(c.url, "/") != base.Scheme+"://"+base.Host):
		return errors.New("-url must be a scheme and a host alone, such as https://pdp.example.com")
	case (c.tlsCert == "") != (c.tlsKey == ""):
		return errors.New("-tls-cert and -tls-key go together")
	case c.retain < 0:
		return errors.New("-retain cannot be negative")
	}
	return nil
}

// keys returns the options that give the engine its keys, and the JWKS. A file
// that a flag names is never created, since a mistyped path would then give one
// replica keys of its own.
func (c config) keys(store *state.Store) (options []ladder.Option, jwks []byte, err error) {
	digest, err := store.DigestKey(c.digestKey)
	if err != nil {
		return nil, nil, err
	}
	signing, err := store.SigningKey(c.signingKey)
	if err != nil {
		return nil, nil, err
	}
	public := []crypto.PublicKey{signing.Public()}
	for _, path := range c.otherKeys {
		key, err := state.ReadPublicKey(path)
		if err != nil {
			return nil, nil, err
		}
		if !key.Equal(signing.Public()) {
			public = append(public, key)
		}
	}
	jwks, err = record.JWKS(public...)
	return []ladder.Option{ladder.WithDigestKey(digest), ladder.WithSigner(signing)}, jwks, err
}

// openListener also returns the server's own URL. That never comes from a
// request's Host header, which the sender chooses.
func (c config) openListener(log *slog.Logger) (_ net.Listener, base string, err error) {
	var certificate tls.Certificate
	if c.tlsCert != "" {
		if certificate, err = tls.LoadX509KeyPair(c.tlsCert, c.tlsKey); err != nil {
			return nil, "", fmt.Errorf("cannot load the certificate: %w", err)
		}
	}
	listener, err := net.Listen("tcp", c.listen)
	if err != nil {
		return nil, "", err
	}
	scheme := "http://"
	if c.tlsCert != "" {
		scheme, listener = "https://", tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	} else if address, ok := listener.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() {
		log.Warn("tokens will cross the network in clear: give -tls-cert, or put a TLS proxy in front")
	}
	return listener, cmp.Or(strings.TrimSuffix(c.url, "/"), scheme+listener.Addr().String()), nil
}
