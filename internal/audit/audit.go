// Package audit checks that a journal still holds all that was committed to it,
// unchanged and in order. Its memory does not grow with the number of entries.
package audit

import (
	"fmt"
	"iter"

	"github.com/rungs/rungs/internal/merkle"
	"github.com/rungs/rungs/ladder/store/sqlstore"
	"github.com/rungs/rungs/record"
)

// batch is how many entries are checked side by side.
const batch = 256

// Options say what an audit trusts.
type Options struct {
	// Verifier is nil if no signature is to be checked.
	Verifier *record.Verifier
	// SignedFrom is the position from which records and sweeps must be signed.
	SignedFrom int64
	// Kept are checkpoints from outside the journal. Their signatures must have been checked.
	Kept []record.Checkpoint
	// Progress may be nil.
	Progress func(checked, size int64)
}

// A Summary describes a journal that has passed.
type Summary struct {
	record.Tree
	Records, Events, Swept int64
	// Vouched is how many entries, from the first, a kept checkpoint covers.
	Vouched int64
}

// A Finding is the first thing that is wrong with a journal.
type Finding struct {
	// Position is that of the entry, or of the first that may be affected.
	Position int64
	text     string
}

func (f *Finding) Error() string { return f.text }

func found(position int64, format string, args ...any) *Finding {
	return &Finding{position, fmt.Sprintf(format, args...)}
}

// A walk goes through one journal's slots in order.
type walk struct {
	Options
	*claims
	size    int64
	tree    merkle.Frontier
	summary Summary
	// previous is the id of the last entry that was there.
	previous string
}

// run returns a *Finding for damage, and any other error if it could not look.
func run(h header, slots iter.Seq2[sqlstore.Slot, error], o Options) (Summary, error) {
	c, err := claimsOf(h, o)
	if err != nil {
		return Summary{}, err
	}
	w := &walk{Options: o, claims: c, size: h.Size}
	var waiting []sqlstore.Slot
	var reading error
	for slot, err := range slots {
		if err != nil {
			reading = err
			break
		}
		waiting = append(waiting, slot)
		if len(waiting) == batch {
			if err := w.check(waiting); err != nil {
				return Summary{}, err
			}
			waiting = waiting[:0]
		}
	}
	if err := w.check(waiting); err != nil {
		return Summary{}, err
	}
	if reading != nil {
		return Summary{}, reading
	}
	if err := w.checkEnd(); err != nil {
		return Summary{}, err
	}
	w.summary.Tree = record.Tree{Namespace: h.Namespace, Size: w.tree.Size(), Root: w.tree.Root()}
	w.summary.Vouched = c.vouched
	return w.summary, nil
}

func (w *walk) check(slots []sqlstore.Slot) error {
	for i, e := range w.openAll(slots) {
		if err := w.step(slots[i], e); err != nil {
			return err
		}
		w.tree.Add(*slots[i].Leaf)
		if err := w.checkRoot(&w.tree); err != nil {
			return err
		}
	}
	if w.Progress != nil {
		w.Progress(w.tree.Size(), w.size)
	}
	return nil
}

func (w *walk) step(slot sqlstore.Slot, e entry) error {
	at := w.tree.Size()
	switch {
	case slot.Position > at && slot.Position < w.size:
		return found(at, "entry %d%s was removed or reordered: entry %d comes in its place", at, w.after(), slot.Position)
	case slot.Position != at || at >= w.size:
		return found(at, "%s was added or reordered: it claims position %d, where the log has no room for it", e.name(), slot.Position)
	case slot.Entry == "" && (slot.Leaf == nil || !w.swept(at, slot.Micros)):
		return found(at, "entry %d%s was removed, and no sweep that can be trusted accounts for it", at, w.after())
	case slot.Entry == "":
		w.summary.Swept++
		return nil
	case e.unreadable != nil:
		return fmt.Errorf("entry %d: %w", at, e.unreadable)
	case e.fault != nil:
		return found(at, "entry %d (%s) %v", at, e.name(), e.fault)
	case slot.Leaf == nil:
		return found(at, "entry %d (%s) was added, or its hash was removed from the log", at, e.name())
	case e.leaf != *slot.Leaf:
		return found(at, "entry %d was changed or reordered: %s is there, and is not what the log recorded", at, e.name())
	case slot.Misfiled != "":
		return found(at, "entry %d (%s) was changed or reordered: %s", at, e.name(), slot.Misfiled)
	case e.kind == record.KindDecision:
		w.summary.Records++
	default:
		w.summary.Events++
	}
	w.previous = e.name()
	return nil
}

func (w *walk) after() string {
	if w.previous == "" {
		return ""
	}
	return " (after " + w.previous + ")"
}

func (w *walk) checkEnd() error {
	at := w.tree.Size()
	if at < w.size {
		return found(at, "entry %d%s was removed: the journal ends there, and should have %d entries", at, w.after(), w.size)
	}
	if len(w.anchors) > 0 {
		last := w.anchors[len(w.anchors)-1]
		return found(at, "the end was cut off: entry %d%s was removed, since %s covers %d entries", at, w.after(), last.source, last.Size)
	}
	return nil
}
