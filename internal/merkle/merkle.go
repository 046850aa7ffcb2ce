// Package merkle works out the roots and proofs of a store's log.
package merkle

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// The hashes at every eighth level are kept among the store's items once they
// are known. Any other is worked out from at most 256 of those below it.
const height = 8

// CheckpointKey is the item that holds the last checkpoint signed.
const CheckpointKey = "checkpoint"

// A Reader reads one namespace's tree for one call.
type Reader struct {
	ctx       context.Context
	log       store.Log
	namespace string
	now       time.Time
}

// NewReader returns a Reader, whose writes to the store are made at now.
func NewReader(ctx context.Context, log store.Log, namespace string, now time.Time) Reader {
	return Reader{ctx, log, namespace, now}
}

// Tree returns the tree as it stands.
func (r Reader) Tree() (record.Tree, error) {
	size, err := r.log.LogSize(r.ctx, r.namespace)
	if err != nil {
		return record.Tree{}, err
	}
	root, err := tlog.TreeHash(size, r)
	return record.Tree{Namespace: Name(r.namespace), Size: size, Root: root}, err
}

// Name returns a namespace as a checkpoint gives it, which is in UTF-8.
func Name(namespace string) string { return strings.ToValidUTF8(namespace, "\uFFFD") }

// Holds reports whether the log starts with the entries of t.
func (r Reader) Holds(t record.Tree) (bool, error) {
	size, err := r.log.LogSize(r.ctx, r.namespace)
	if err != nil || t.Size < 0 || t.Size > size || t.Namespace != Name(r.namespace) {
		return false, err
	}
	root, err := tlog.TreeHash(t.Size, r)
	return root == t.Root, err
}

// ProveEntry proves that the leaf at a position is in the tree of this size.
func (r Reader) ProveEntry(position, size int64) (record.Proof, error) {
	hashes, err := tlog.ProveRecord(size, position, r)
	return record.Proof{Position: position, Hashes: hashes}, err
}

// ProveTree proves that the tree of the later size extends that of the earlier.
func (r Reader) ProveTree(earlier, later int64) (record.Proof, error) {
	if earlier == 0 {
		return record.Proof{Hashes: []record.Hash{}}, nil
	}
	hashes, err := tlog.ProveTree(later, earlier, r)
	return record.Proof{Position: earlier, Hashes: hashes}, err
}

// ReadHashes implements [tlog.HashReader].
func (r Reader) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		level, n := tlog.SplitStoredHashIndex(index)
		above := level % height
		below, err := r.row(level-above, n<<above, (n+1)<<above)
		if err != nil {
			return nil, err
		}
		hashes[i] = fold(below)
	}
	return hashes, nil
}

// fold returns the root over a number of hashes that is a power of two.
func fold(hashes []tlog.Hash) tlog.Hash {
	if len(hashes) == 1 {
		return hashes[0]
	}
	half := len(hashes) / 2
	return tlog.NodeHash(fold(hashes[:half]), fold(hashes[half:]))
}

// row returns a run of the hashes at a level that is kept.
func (r Reader) row(level int, from, to int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, to-from)
	if level == 0 {
		leaves, err := r.log.Leaves(r.ctx, r.namespace, from, to)
		for i, leaf := range leaves {
			hashes[i] = leaf.Hash()
		}
		return hashes, err
	}
	keys := make([]string, len(hashes))
	for i := range keys {
		keys[i] = fmt.Sprintf("tree/%d/%d", level, from+int64(i))
	}
	items, err := r.log.Get(r.ctx, r.namespace, keys)
	if err != nil {
		return nil, err
	}
	found := store.Commit{Now: r.now}
	for i, item := range items {
		if json.Unmarshal([]byte(item.Value), &hashes[i]) == nil {
			continue
		}
		n := from + int64(i)
		below, err := r.row(level-height, n<<height, (n+1)<<height)
		if err != nil {
			return nil, err
		}
		hashes[i] = fold(below)
		found.Writes = append(found.Writes, store.Write{Key: item.Key, Value: `"` + hashes[i].String() + `"`})
	}
	if len(found.Writes) == 0 {
		return hashes, nil
	}
	return hashes, r.log.Commit(r.ctx, r.namespace, found)
}
