package ladder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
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
// revocations, swaps and sweeps.
func (e *Engine) Journal(ctx context.Context, q Query) (page Page, err error) {
	defer recoverInto(&err)
	if _, isLog := e.store.(store.Log); isLog || q.Session == "" && q.Resource == "" {
		return e.store.Records(ctx, e.namespace, q)
	}
	return e.filtered(ctx, q)
}

// filtered fills a page from a store that may ignore Session and Resource.
func (c *config) filtered(ctx context.Context, q Query) (Page, error) {
	// A record has U+FFFD for each byte that is not UTF-8.
	session, resource := string([]rune(q.Session)), string([]rune(q.Resource))
	found, size := []record.Sealed{}, q.PageSize()
	for {
		q.Limit = size - len(found)
		page, err := c.store.Records(ctx, c.namespace, q)
		if err != nil {
			return Page{}, err
		}
		for _, sealed := range page.Records {
			e := store.EntryOf(sealed)
			if (session == "" || e.Session == session) && (resource == "" || slices.Contains(e.Resources, resource)) {
				found = append(found, sealed)
			}
		}
		q.Cursor = page.Cursor
		if q.Cursor == "" || len(found) >= size {
			return Page{Records: found, Cursor: q.Cursor}, nil
		}
	}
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
