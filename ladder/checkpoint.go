package ladder

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rungs/rungs/internal/merkle"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// Checkpoint signs the size and root of the log over the journal, which has
// every entry that was committed before the call. Keep it where those who can
// write to the store cannot.
//
// It needs [WithSigner] and a store that is a [store.Log], or the error is
// [errors.ErrUnsupported]. If the log does not extend the last checkpoint that
// the store holds, the error is [store.ErrDamaged].
func (e *Engine) Checkpoint(ctx context.Context) (c record.Checkpoint, err error) {
	defer recoverInto(&err)
	signer, now := e.zone.Load().signer, e.clock.Now()
	if signer == nil {
		return c, fmt.Errorf("%w: a checkpoint needs WithSigner", errors.ErrUnsupported)
	}
	txn := e.begin(ctx, now).Txn
	tree, last, err := e.extendedTree(ctx, txn)
	if err != nil {
		return c, err
	}
	c = record.Checkpoint{Tree: tree, Time: now.UTC()}
	if err := c.Sign(signer); err != nil {
		return record.Checkpoint{}, err
	}
	if tree.Size > last.Size {
		state.Put(txn, merkle.CheckpointKey, c, time.Time{})
		// After a conflict, the store has another that is as recent.
		if err := txn.Commit(); err != nil && !errors.Is(err, store.ErrConflict) {
			return record.Checkpoint{}, err
		}
	}
	return c, nil
}

// extendedTree returns the tree as it stands, and that of the store's last checkpoint.
func (c *config) extendedTree(ctx context.Context, txn *state.Txn) (tree, last record.Tree, err error) {
	signed, found := state.Get[record.Checkpoint](txn, merkle.CheckpointKey)
	reader, err := c.logReader(ctx)
	if err := errors.Join(err, txn.Err()); err != nil {
		return tree, last, err
	}
	if found {
		if err := requireTree(reader, signed.Tree, store.ErrDamaged); err != nil {
			return tree, last, err
		}
	}
	tree, err = reader.Tree()
	return tree, signed.Tree, err
}

// ProveInclusion proves that the record or event with this id is in a
// checkpoint's tree, for [record.Verifier.VerifyInclusion]. The error is
// ErrNotFound if the journal lacks the entry, or the checkpoint came before it.
func (e *Engine) ProveInclusion(ctx context.Context, id string, c record.Checkpoint) (proof record.Proof, err error) {
	defer recoverInto(&err)
	reader, err := e.logReader(ctx, c.Tree)
	if err != nil {
		return proof, err
	}
	position, found, err := e.store.(store.Log).Position(ctx, e.namespace, id)
	if err != nil {
		return proof, err
	}
	if !found || position >= c.Size {
		return proof, fmt.Errorf("the entry %.64q, among the %d of the checkpoint: %w", id, c.Size, ErrNotFound)
	}
	return reader.ProveEntry(position, c.Size)
}

// ProveConsistency proves that the later checkpoint extends the earlier, for
// [record.Verifier.VerifyConsistency].
func (e *Engine) ProveConsistency(ctx context.Context, earlier, later record.Checkpoint) (proof record.Proof, err error) {
	defer recoverInto(&err)
	if earlier.Size > later.Size {
		return proof, fmt.Errorf("%w order: the earlier checkpoint has %d entries, and the later only %d", ErrInvalid, earlier.Size, later.Size)
	}
	reader, err := e.logReader(ctx, earlier.Tree, later.Tree)
	if err != nil {
		return proof, err
	}
	return reader.ProveTree(earlier.Size, later.Size)
}

// logReader fails unless the log starts with each of the trees.
func (c *config) logReader(ctx context.Context, trees ...record.Tree) (merkle.Reader, error) {
	log, kept := c.store.(store.Log)
	if !kept {
		return merkle.Reader{}, fmt.Errorf("%w: the store is not a store.Log", errors.ErrUnsupported)
	}
	reader := merkle.NewReader(ctx, log, c.namespace, c.clock.Now())
	for _, tree := range trees {
		if err := requireTree(reader, tree, record.ErrProof); err != nil {
			return merkle.Reader{}, err
		}
	}
	return reader, nil
}

func requireTree(reader merkle.Reader, tree record.Tree, otherwise error) error {
	holds, err := reader.Holds(tree)
	if err == nil && !holds {
		return fmt.Errorf("%w: the log does not start with the %d entries of a checkpoint of %q; audit it", otherwise, tree.Size, tree.Namespace)
	}
	return err
}
