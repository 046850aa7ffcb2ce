package merkle

import (
	"golang.org/x/mod/sumdb/tlog"

	"github.com/rungs/rungs/record"
)

// A Frontier follows a tree as its leaves go by, and keeps one hash a level.
// Its zero value is the empty tree.
type Frontier struct {
	size int64
	last [64]tlog.Hash
}

// Size returns the number of leaves so far.
func (f *Frontier) Size() int64 { return f.size }

// Add appends a leaf.
func (f *Frontier) Add(leaf record.Leaf) {
	hashes, _ := tlog.StoredHashesForRecordHash(f.size, leaf.Hash(), f) // reading cannot fail
	copy(f.last[:], hashes)
	f.size++
}

// Root returns the root over the leaves so far.
func (f *Frontier) Root() record.Hash {
	root, _ := tlog.TreeHash(f.size, f) // reading cannot fail
	return root
}

// ReadHashes implements [tlog.HashReader] for Add and Root, which ask only for
// the last complete subtree of a level.
func (f *Frontier) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		level, _ := tlog.SplitStoredHashIndex(index)
		hashes[i] = f.last[level]
	}
	return hashes, nil
}
