// Package packed is an ordered table that keeps each row in one allocation.
package packed

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/tidwall/btree"
)

// overhead is about what a row costs beyond its bytes: its place in a node of
// the tree, and the allocator's rounding.
const overhead = 40

// A Row is a key and what is stored under it. The key has no NUL byte.
type Row struct {
	Key, Value                    string
	Version, Expires, Whole, Frac int64
}

// A Table holds rows in the order of their keys. Its zero value is empty, and
// it is not safe for concurrent use.
type Table struct {
	// tree holds each row as its key, a NUL, its numbers and its value.
	tree   *btree.BTreeG[string]
	values compressor
	bytes  int64
	buffer []byte
}

func keyOf(row string) string {
	if end := strings.IndexByte(row, 0); end >= 0 {
		return row[:end]
	}
	return row
}

// Len returns the number of rows.
func (t *Table) Len() int {
	if t.tree == nil {
		return 0
	}
	return t.tree.Len()
}

// Bytes returns about how much memory the rows take.
func (t *Table) Bytes() int64 { return t.bytes }

// Get returns the row with this key, if there is one.
func (t *Table) Get(key string) (Stored, bool) {
	if t.tree == nil {
		return "", false
	}
	row, found := t.tree.Get(key)
	return Stored(row), found && keyOf(row) == key
}

// From yields the rows whose keys are not less than key, in order. The table
// must not change meanwhile.
func (t *Table) From(key string) iter.Seq[Stored] {
	return func(yield func(Stored) bool) {
		if t.tree != nil {
			t.tree.Ascend(key, func(row string) bool { return keyOf(row) < key || yield(Stored(row)) })
		}
	}
}

// Put adds a row, or replaces the one with its key.
func (t *Table) Put(r Row) {
	if t.tree == nil {
		t.tree = btree.NewBTreeGOptions(func(a, b string) bool { return keyOf(a) < keyOf(b) }, btree.Options{NoLocks: true})
	}
	b := append(append(t.buffer[:0], r.Key...), 0)
	for _, n := range [...]int64{r.Version, r.Expires, r.Whole, r.Frac} {
		b = binary.AppendVarint(b, n)
	}
	b = t.values.append(b, r.Key, r.Value)
	if cap(b) <= largestCompressed {
		t.buffer = b
	}
	old, replaced := t.tree.Set(string(b))
	t.bytes += int64(len(b) - len(old))
	if !replaced {
		t.bytes += overhead
	}
}

// Delete removes the row with this key, if there is one.
func (t *Table) Delete(key string) {
	if t.tree == nil {
		return
	}
	if old, found := t.tree.Delete(key); found {
		t.bytes -= int64(len(old) + overhead)
	}
}

// Unpack returns all of a row of this table.
func (t *Table) Unpack(s Stored) Row {
	r, value := s.split()
	r.Value = t.values.expand(r.Key, value)
	return r
}

// Stored is a row as the table keeps it.
type Stored string

// Head returns the row without its value, which costs more to read.
func (s Stored) Head() Row {
	r, _ := s.split()
	return r
}

func (s Stored) split() (r Row, value string) {
	r.Key, value, _ = strings.Cut(string(s), "\x00")
	for _, field := range [...]*int64{&r.Version, &r.Expires, &r.Whole, &r.Frac} {
		n, size := binary.Varint([]byte(value[:min(len(value), binary.MaxVarintLen64)]))
		*field, value = n, value[size:]
	}
	return r, value
}
