package audit

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/rungs/rungs/internal/merkle"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/sqlstore"
	"github.com/rungs/rungs/record"
)

// Store audits one namespace as it stood when the audit began. It only reads,
// and engines may go on meanwhile. The error is a [*Finding] for damage.
func Store(ctx context.Context, s *sqlstore.Store, namespace string, o Options) (Summary, error) {
	for {
		h, err := headerOf(ctx, s, namespace)
		if err != nil {
			return Summary{}, err
		}
		summary, err := run(h, s.Inspect(ctx, namespace, h.Size), o)
		if _, damaged := errors.AsType[*Finding](err); !damaged {
			return summary, err
		}
		// A sweep that began after the audit may be what removed an entry.
		swept, reading := sweptSince(ctx, s, namespace, h)
		if reading != nil || !swept {
			return Summary{}, errors.Join(err, reading)
		}
	}
}

// headerOf reads the size last, so that the rest claims no entry beyond it.
func headerOf(ctx context.Context, s *sqlstore.Store, namespace string) (header, error) {
	h := header{Export: exportVersion, Namespace: merkle.Name(namespace)}
	items, err := s.Get(ctx, namespace, []string{merkle.CheckpointKey})
	if err != nil {
		return h, err
	}
	if items[0].Version != 0 && json.Unmarshal([]byte(items[0].Value), &h.Checkpoint) != nil {
		return h, found(0, "the journal's own checkpoint was changed, and cannot be read")
	}
	for q := (store.Query{Kind: record.KindSweep, Limit: store.MaxPage}); ; {
		page, err := s.Records(ctx, namespace, q)
		if err != nil {
			return h, err
		}
		h.Sweeps, q.Cursor = append(h.Sweeps, page.Records...), page.Cursor
		if q.Cursor == "" {
			break
		}
	}
	h.Size, err = s.LogSize(ctx, namespace)
	return h, err
}

func sweptSince(ctx context.Context, s *sqlstore.Store, namespace string, h header) (bool, error) {
	now, err := headerOf(ctx, s, namespace)
	return len(now.Sweeps) > len(h.Sweeps), err
}
