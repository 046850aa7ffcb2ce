package audit

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/sqlstore"
	"github.com/rungs/rungs/record"
)

// An entry is what a record or event shows by itself.
type entry struct {
	id   string
	kind record.Kind
	leaf record.Leaf
	// fault completes a sentence about the entry. If unreadable is set, the
	// entry is as it was committed, but this release cannot judge it.
	fault, unreadable error
}

func (e entry) name() string {
	if e.id == "" {
		return "an entry with no id"
	}
	return fmt.Sprintf("%.64s", e.id)
}

// openAll uses every core, since signatures take nearly all of an audit's time.
func (o Options) openAll(slots []sqlstore.Slot) []entry {
	entries := make([]entry, len(slots))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(slots)); i = next.Add(1) - 1 {
				if slots[i].Entry != "" {
					entries[i] = o.open(slots[i])
				}
			}
		})
	}
	workers.Wait()
	return entries
}

func (o Options) open(slot sqlstore.Slot) entry {
	filed := store.EntryOf(slot.Entry)
	e := entry{id: filed.ID, kind: filed.Kind, leaf: record.NewLeaf(filed.Time, slot.Entry)}
	var err error
	switch {
	case e.kind == record.KindSweep:
		_, err = o.openSweep(slot.Entry)
	case e.kind != record.KindDecision:
		_, err = slot.Entry.Event()
	case o.Verifier == nil:
		_, err = slot.Entry.Open()
	default:
		_, err = o.Verifier.VerifyRecord(slot.Entry)
		err = o.excuse(err, slot.Position)
	}
	_, newer := errors.AsType[*record.FormatError](err)
	switch {
	case err == nil:
	case newer && slot.Leaf != nil && e.leaf == *slot.Leaf:
		e.unreadable = err
	case errors.Is(err, record.ErrUnsigned):
		e.fault = errors.New("is not signed: it was changed, or written by an engine with no signing key")
	case errors.Is(err, record.ErrUnknownKey):
		e.fault = fmt.Errorf("was changed, or signed with a key that was not given: %w", err)
	default:
		e.fault = fmt.Errorf("was changed: %w", err)
	}
	return e
}

// excuse forgives the lack of a signature from before signing began.
func (o Options) excuse(err error, position int64) error {
	if errors.Is(err, record.ErrUnsigned) && position < o.SignedFrom {
		return nil
	}
	return err
}

func (o Options) openSweep(sealed record.Sealed) (record.Sweep, error) {
	event, err := sealed.Event()
	if err != nil {
		return record.Sweep{}, err
	}
	if event.Sweep == nil {
		return record.Sweep{}, errors.New("it does not say what it removed")
	}
	if o.Verifier == nil {
		return *event.Sweep, nil
	}
	return *event.Sweep, o.excuse(o.Verifier.VerifySweep(*event.Sweep), event.Sweep.Tree.Size)
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
