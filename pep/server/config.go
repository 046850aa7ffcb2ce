package server

import (
	"cmp"
	"crypto"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// A Config says what a [Server] serves, and where. Its fields are the flags of
// rungs serve, without their defaults. Policy, Store and Token are required.
type Config struct {
	// Policy is a file, and so is Directory: JSON of roles and attributes, by id.
	Policy, Directory string
	// Store is sqlite:PATH or postgres://...
	Store string
	// Token admits callers. ReviewerToken admits a service that relays the answers
	// of reviewers; those who have tokens of their own are in the Directory.
	Token, ReviewerToken string
	// Listen, URL and the two TLS files are for [Server.Serve].
	Listen, URL, TLSCert, TLSKey string
	// SigningKey and DigestKey are files, by default made beside the SQLite file.
	// PublishKeys lists the files of other keys for the JWKS.
	SigningKey, DigestKey string
	PublishKeys           []string
	// Observe and Classify install the built-in Observer and Classifier.
	Observe, Classify bool
	// Home is the folder that ~ stands for.
	Home string
	// Retain is how long Serve keeps records. Zero is for ever.
	Retain time.Duration
	// Webhook is a URL that is told when a review opens or closes, in messages
	// that are signed with WebhookSecret.
	Webhook, WebhookSecret string

	// Options are given to the engine, for listeners, and Wrap is put around the
	// routes. Neither has a flag. A policy may still name no host function.
	Options []ladder.Option
	Wrap    func(http.Handler) http.Handler
}

func (c Config) check() error {
	base, err := url.Parse(c.URL)
	switch {
	case c.URL != "" && (err != nil || base.Scheme != "https" && base.Scheme != "http" || base.Host == "" ||
		strings.TrimSuffix(c.URL, "/") != base.Scheme+"://"+base.Host):
		return errors.New("-url must be a scheme and a host alone, such as https://pdp.example.com")
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("-tls-cert and -tls-key go together")
	case c.Webhook != "" && c.WebhookSecret == "":
		return errors.New("-webhook needs RUNGS_WEBHOOK_SECRET: make one with `echo whsec_$(openssl rand -base64 32)`")
	case c.Retain < 0:
		return errors.New("-retain cannot be negative")
	}
	return nil
}

func (c Config) keySet(signing crypto.PublicKey) ([]byte, error) {
	public := []crypto.PublicKey{signing}
	for _, path := range c.PublishKeys {
		_, key, err := state.ReadKeyPair(path)
		if err != nil {
			return nil, err
		}
		if !key.Equal(signing) {
			public = append(public, key)
		}
	}
	return record.JWKS(public...)
}

// openListener also returns the server's own URL. That never comes from a
// request's Host header, which the sender chooses.
func (c Config) openListener(log *slog.Logger) (_ net.Listener, base string, err error) {
	var certificate tls.Certificate
	if c.TLSCert != "" {
		certificate, err = tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
		if err != nil {
			return nil, "", fmt.Errorf("cannot load the certificate: %w", err)
		}
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return nil, "", err
	}
	scheme := "http://"
	if c.TLSCert != "" {
		scheme, listener = "https://", tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	} else if address, ok := listener.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() {
		log.Warn("tokens will cross the network in clear: give -tls-cert, or put a TLS proxy in front")
	}
	return listener, cmp.Or(strings.TrimSuffix(c.URL, "/"), scheme+listener.Addr().String()), nil
}
