package ladder

import (
	"context"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

const (
	outboxPrefix = "outbox/"
	outboxLife   = 7 * 24 * time.Hour
)

// WithOutbox keeps an Event for each review that opens or closes, in the same
// commit, until it is delivered or for seven days. Unlike what a Listener is
// told, these outlast a restart.
func WithOutbox() Option {
	return option("WithOutbox", false, func(c *config) { c.outbox = true })
}

// Outbox first removes the events with the ids in delivered, and then returns up
// to 100 of those that remain, oldest first, starting after the id after.
func (e *Engine) Outbox(ctx context.Context, after string, delivered ...string) ([]Event, error) {
	if len(delivered) > 0 {
		err := e.change(ctx, e.zone.Load(), func(ledger *consent.Ledger) (record.Event, error) {
			for _, id := range delivered {
				if strings.Trim(id, "vt-0123456789abcdef") == "" && len(id) == len("evt-")+32 {
					ledger.Txn.Delete(outboxPrefix + id)
				}
			}
			return record.Event{}, nil
		})
		if err != nil {
			return nil, err
		}
	}
	return view(ctx, &e.config, func(ledger *consent.Ledger) []Event { return state.Scan[Event](ledger.Txn, outboxPrefix, after, 100) })
}
