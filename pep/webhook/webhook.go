// Package webhook posts a signed message whenever a review opens or closes. It
// sends what an engine that was made with [ladder.WithOutbox] has committed, so it
// never delays a decision, and a restart loses nothing. docs/reviewing.md is its manual.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rungs/rungs/ladder"
)

const (
	postTime = 15 * time.Second
	// longestPause bounds how late a receiver that is back hears of it.
	longestPause = 30 * time.Second
	// minSecret is the length in base64 of the 24 bytes that the standard asks for.
	minSecret = 32
)

// A Sender posts to one receiver.
type Sender struct {
	url    string
	signer *standardwebhooks.Webhook
	client *http.Client
	log    *slog.Logger
	// poll is the time between looks at the outbox, and the first pause after a failure.
	poll time.Duration
}

// New returns a Sender that signs as Standard Webhooks says. The secret is at
// least 24 bytes in base64, after an optional whsec_. A nil log is slog's default.
// No error and no line of the log quotes the URL, which is often a secret too.
func New(receiver, secret string, log *slog.Logger) (*Sender, error) {
	address, err := url.Parse(receiver)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" {
		return nil, errors.New("the webhook's URL must start with https:// or http://")
	}
	secret = strings.TrimPrefix(strings.TrimSpace(secret), "whsec_")
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil || len(strings.TrimRight(secret, "=")) < minSecret {
		return nil, errors.New("the webhook's secret must be at least 24 bytes in base64: make one with `echo whsec_$(openssl rand -base64 32)`")
	}
	// A redirect would turn the post into a GET, which then looks like a delivery.
	client := &http.Client{Timeout: postTime, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Sender{receiver, signer, client, cmp.Or(log, slog.Default()), time.Second}, nil
}

// Run delivers the engine's events, each at least once, until ctx ends. The store
// is the engine's: through it, replicas take turns. Links start with page, which is
// the address of the reviewers' page.
func (s *Sender) Run(ctx context.Context, engine *ladder.Engine, store ladder.Store, page string) {
	d := delivery{Sender: s, engine: engine, page: page, lease: newLease(store, engine.Policy().Zone())}
	defer d.lease.release(ctx)
	for {
		if err := d.round(ctx); err != nil && ctx.Err() == nil {
			s.log.Error("cannot use the webhook's outbox", "error", err)
		}
		if !sleep(ctx, s.poll) {
			return
		}
	}
}

type delivery struct {
	*Sender
	engine *ladder.Engine
	page   string
	lease  lease
	// pause doubles with each failure, until a post succeeds.
	pause time.Duration
}

// round tries each event once. One that the receiver turns down holds back only
// the later events of its own review.
func (d *delivery) round(ctx context.Context) error {
	failed := map[string]bool{}
	for after := ""; ; {
		events, err := d.engine.Outbox(ctx, after)
		if len(events) == 0 {
			return err
		}
		after = events[len(events)-1].ID
		for _, event := range events {
			if failed[event.Review] {
				continue
			}
			if held, err := d.lease.hold(ctx); !held {
				return err
			}
			delivered, err := d.deliver(ctx, event)
			if err != nil {
				return err
			}
			failed[event.Review] = !delivered
		}
	}
}

func (d *delivery) deliver(ctx context.Context, event ladder.Event) (delivered bool, err error) {
	retryAfter, err := d.post(ctx, event.ID, messageOf(event, d.page))
	if err == nil {
		d.pause = 0
		// Even at shutdown, or the receiver would get it twice.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), postTime)
		defer cancel()
		_, err := d.engine.Outbox(ctx, event.ID, event.ID)
		return true, err
	}
	if ctx.Err() == nil {
		d.log.Warn("the webhook failed, and will be tried again", "event", event.ID, "error", err)
	}
	d.pause = min(max(2*d.pause, d.poll), longestPause)
	sleep(ctx, max(d.pause, retryAfter))
	return false, ctx.Err()
}

func (s *Sender) post(ctx context.Context, id string, m message) (retryAfter time.Duration, err error) {
	body, err := json.Marshal(m)
	if err != nil {
		return 0, err
	}
	now := time.Now()
	signature, err := s.signer.Sign(id, now, body)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	response, err := s.client.Do(request)
	if err != nil {
		return 0, errors.Unwrap(err) // the wrapper has the URL
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10) // so that the connection is used again
	if response.StatusCode/100 == 2 {
		return 0, nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return time.Duration(min(seconds, 3600)) * time.Second, fmt.Errorf("the receiver answered %d", response.StatusCode)
}

// sleep reports whether ctx is still live.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
