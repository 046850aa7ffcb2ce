package ladder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

var (
	// ErrNotFound means that a record, an override or a policy version is not,
	// or is no longer, in the store.
	ErrNotFound = errors.New("not found")
	// ErrInvalid means that a report, an answer or an override cannot be taken
	// as it is. The rest of the error says why.
	ErrInvalid = errors.New("invalid")
)

// Record returns the record of a decision, or ErrNotFound.
func (e *Engine) Record(ctx context.Context, id string) (record.Sealed, error) {
	if id != "" {
		page, err := e.Records(ctx, Query{ID: id, Limit: 1})
		if err != nil {
			return "", err
		}
		if len(page.Records) > 0 {
			return page.Records[0], nil
		}
	}
	return "", fmt.Errorf("the record %.64q: %w", id, ErrNotFound)
}

// Records lists the records of decisions, newest first.
func (e *Engine) Records(ctx context.Context, q Query) (Page, error) {
	q.Kind = cmp.Or(q.Kind, record.KindDecision)
	return e.Journal(ctx, q)
}

// Journal is Records with the events between them: reports, answers, overrides,
// revocations and swaps.
func (e *Engine) Journal(ctx context.Context, q Query) (page Page, err error) {
	defer recoverInto(&err)
	return e.store.Records(ctx, e.namespace, q)
}

// PolicyText returns a version of the policy that a record cites, as JSON with
// its includes merged, or ErrNotFound.
func (e *Engine) PolicyText(ctx context.Context, version string) (string, error) {
	text, err := view(ctx, &e.config, func(ledger *consent.Ledger) json.RawMessage {
		text, _ := state.Get[json.RawMessage](ledger.Txn, policyKey(version))
		return text
	})
	if err == nil && text == nil {
		err = fmt.Errorf("the policy version %.64q: %w", version, ErrNotFound)
	}
	return string(text), err
}

// Sweep removes the state that has expired, and the records and events older
// than before. With a zero time it removes no record.
func (e *Engine) Sweep(ctx context.Context, before time.Time) (err error) {
	defer recoverInto(&err)
	return e.store.Sweep(ctx, e.namespace, e.clock.Now(), before)
}
