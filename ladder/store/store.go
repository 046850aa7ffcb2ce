// Package store keeps an engine's state and its journal.
//
// [NewMemory] is the default. Package sqlstore keeps both in SQLite or
// PostgreSQL. To write another, implement [Store] and run laddertest.TestStore
// on it.
package store

import (
	"context"
	"errors"
	"time"

	"github.com/rungs/rungs/record"
)

// ErrConflict means that a commit changed nothing, because a key was not at
// its expected version or a counter would have passed its limit. The engine
// reads again and decides again.
var ErrConflict = errors.New("store: the state changed since it was read")

// ErrUnknownOutcome means that a commit may or may not have been applied, as
// when a connection breaks before the database has replied. The stores of this
// module change nothing when they return any other error.
var ErrUnknownOutcome = errors.New("store: the commit may or may not have been applied")

// A Store holds state and the journal. Namespaces see nothing of one another.
//
// All methods may be called concurrently, and return soon after their context
// ends. The caller owns every slice that it passes or receives, and may reuse
// it once the call returns; strings may be kept. A Store has no clock.
type Store interface {
	// Get returns one Item for each key, in order. An absent key gives an
	// Item with only Key set. Expired items are returned until they are swept.
	Get(ctx context.Context, namespace string, keys []string) ([]Item, error)

	// Scan returns up to limit items whose keys start with prefix and sort
	// after the key after, in byte order. The limit is positive.
	Scan(ctx context.Context, namespace, prefix, after string, limit int) ([]Item, error)

	// Commit applies all of c or none of it, as if no other commit ran at the
	// same time. Once it has returned nil, c is as durable as the store is.
	Commit(ctx context.Context, namespace string, c Commit) error

	// Records lists journal entries, newest first: by time, and then by the
	// order in which they were committed.
	Records(ctx context.Context, namespace string, q Query) (Page, error)

	// Sweep removes the items that have expired at now, and the journal
	// entries older than recordsBefore, unless that is zero.
	Sweep(ctx context.Context, namespace string, now, recordsBefore time.Time) error
}

// An Item is a value or a counter. Keys are printable ASCII, at most 512 bytes
// long, and no key is used as both.
type Item struct {
	Key   string
	Value string
	// Version is 0 for an absent key. Each write gives it a number that the
	// key has not had before, even before it was deleted.
	Version int64
	// Count is a counter's sum.
	Count record.Amount
	// Expires is zero for an item that never does. It is kept to the microsecond.
	Expires time.Time
}

// Live reports whether the item exists and has not expired at now.
func (i Item) Live(now time.Time) bool {
	return i.Version != 0 && (i.Expires.IsZero() || now.Before(i.Expires))
}

// A Commit is everything that one call to the engine changes. No key appears
// twice in one of its lists.
type Commit struct {
	// Now is the engine's time. A store may sweep what has expired by then,
	// but should allow for a clock that jumps ahead and comes back.
	Now    time.Time
	Expect []Expect
	Writes []Write
	Adds   []Add
	// Entry is appended to the journal, unless its ID is empty.
	Entry Entry
}

// Expect makes a commit depend on a key's version; 0 expects it to be absent.
// The key need not be among the writes.
type Expect struct {
	Key     string
	Version int64
}

// A Write sets or deletes a key. Value is JSON text.
type Write struct {
	Key     string
	Value   string
	Expires time.Time
	Delete  bool
	// IfAbsent leaves an existing key as it is, without a conflict.
	IfAbsent bool
}

// An Add changes a counter without expecting a version, so that a busy budget
// causes no conflicts until it runs out. A counter that is absent, or has
// expired at the commit's Now, starts from zero. It never falls below zero,
// and its Whole stops growing at MaxWhole.
type Add struct {
	Key string
	// Amount is negative when a charge is given back.
	Amount record.Amount
	// Limit is the most that the sum may come to, if Limited.
	Limit   record.Amount
	Limited bool
	// Expires replaces the counter's expiry if it is later. It is never zero.
	Expires time.Time
}

// MaxWhole is where a counter without a limit stops, short of overflow. It is
// above every limit.
const MaxWhole = 4_000_000_000_000_000_000

// An Entry is a sealed record or event, with the fields that it is found by.
// Those fields may hold any bytes.
type Entry struct {
	ID   string
	Kind record.Kind
	// Time is kept to the microsecond.
	Time      time.Time
	Principal string
	Session   string
	Action    string
	Verdict   record.Verdict
	Next      record.Next
	Rule      string
	Flags     []record.Flag
	// Resources are those of the record's effects, as the record has them.
	// The list may hold repeats and empty strings.
	Resources []string
	// Sealed is returned byte for byte as it was committed.
	Sealed record.Sealed
}

// A Query selects journal entries. Fields left empty match everything. A store
// that is not a [Log] may ignore Session and Resource: the engine then reads on
// and filters by them itself.
type Query struct {
	ID   string
	Kind record.Kind
	// Since is inclusive and Until is not.
	Since, Until time.Time
	Principal    string
	Session      string
	Action       string
	Verdict      record.Verdict
	Next         record.Next
	// Rule is the rule or guard that decided.
	Rule string
	Flag record.Flag
	// Resource is the whole resource of one of the record's effects.
	Resource string

	// Limit is the size of a page: DefaultPage if zero, and MaxPage at most.
	Limit int
	// Cursor continues from an earlier Page.
	Cursor string
}

// The sizes of a page.
const (
	DefaultPage = 100
	MaxPage     = 1000
)

// ErrCursor means that a Query's Cursor did not come from this store.
var ErrCursor = errors.New("store: the cursor is not valid")

// A Page is part of the answer to a Query.
type Page struct {
	Records []record.Sealed `json:"records"`
	// Cursor leads to the next page, and is empty on the last.
	Cursor string `json:"cursor,omitempty"`
}
