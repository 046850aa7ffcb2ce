package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/merkle"
	"github.com/rungs/rungs/record"
)

// A header is what must be known of a journal before its entries are read.
type header struct {
	// Export is the version of the export's form.
	Export    int    `json:"rungs_export"`
	Namespace string `json:"namespace"`
	Size      int64  `json:"size"`
	// Checkpoint is the last that an engine signed, if there is one.
	Checkpoint *record.Checkpoint `json:"checkpoint,omitempty"`
	// Sweeps repeats the journal's events of that kind.
	Sweeps []record.Sealed `json:"sweeps,omitempty"`
}

// An anchor is a root that the log had at some size.
type anchor struct {
	record.Tree
	source string
}

// claims are what checkpoints and sweeps say of a log. Both lists are in the
// order of their sizes, and lose their heads as the walk passes them.
type claims struct {
	anchors []anchor
	// sweeps each have the latest Before of themselves and those after them.
	sweeps []record.Sweep
	// matched is the size of the last anchor that held, and vouched that of
	// the largest kept checkpoint.
	matched, vouched int64
}

func claimsOf(h header, o Options) (*claims, error) {
	c := new(claims)
	for _, kept := range o.Kept {
		if kept.Namespace == h.Namespace {
			c.anchors = append(c.anchors, anchor{kept.Tree, "the kept checkpoint of " + stamp(kept.Time)})
			c.vouched = max(c.vouched, kept.Size)
		}
	}
	if own := h.Checkpoint; own != nil {
		if o.Verifier != nil {
			if err := o.Verifier.VerifyCheckpoint(*own); err != nil {
				return nil, found(0, "the journal's own checkpoint cannot be trusted: %v", err)
			}
		}
		c.anchors = append(c.anchors, anchor{own.Tree, "the journal's own checkpoint of " + stamp(own.Time)})
	}
	for _, sealed := range h.Sweeps {
		// One that is not sound accounts for nothing, and is named in its place.
		sweep, err := o.openSweep(sealed)
		if err == nil && sweep.Tree.Namespace == h.Namespace {
			c.sweeps = append(c.sweeps, sweep)
			c.anchors = append(c.anchors, anchor{sweep.Tree, fmt.Sprint("the sweep of what was older than ", stamp(sweep.Before))})
		}
	}
	c.anchors = slices.DeleteFunc(c.anchors, func(a anchor) bool { return a.Size <= 0 })
	slices.SortStableFunc(c.anchors, func(a, b anchor) int { return cmp.Compare(a.Size, b.Size) })
	slices.SortFunc(c.sweeps, func(a, b record.Sweep) int { return cmp.Compare(a.Tree.Size, b.Tree.Size) })
	for i := len(c.sweeps) - 2; i >= 0; i-- {
		if later := c.sweeps[i+1].Before; later.After(c.sweeps[i].Before) {
			c.sweeps[i].Before = later
		}
	}
	return c, nil
}

// swept reports whether a sweep accounts for the absence of the entry at a
// position, whose leaf has this time.
func (c *claims) swept(position, micros int64) bool {
	for len(c.sweeps) > 0 && c.sweeps[0].Tree.Size <= position {
		c.sweeps = c.sweeps[1:]
	}
	return len(c.sweeps) > 0 && micros < c.sweeps[0].Before.UnixMicro()
}

// checkRoot compares the tree with the anchors of its size.
func (c *claims) checkRoot(tree *merkle.Frontier) error {
	size, from := tree.Size(), c.matched
	for ; len(c.anchors) > 0 && c.anchors[0].Size == size; c.anchors = c.anchors[1:] {
		if c.anchors[0].Root != tree.Root() {
			// What matched an anchor inside the journal may have been rewritten with it.
			if size <= c.vouched {
				from = 0
			}
			return found(from, "the history was rewritten: entries %d to %d are not those of %s", from, size-1, c.anchors[0].source)
		}
		c.matched = size
	}
	return nil
}
