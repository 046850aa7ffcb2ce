package store

import (
	"slices"
	"sync"

	"github.com/rungs/rungs/ladder/store/internal/paging"
	"github.com/rungs/rungs/record"
)

// A journal is a ring of the latest entries of one namespace. It has no index,
// since appending is far more common than asking.
type journal struct {
	mu   sync.Mutex
	seq  int64
	ring []line
	// oldest is the line to overwrite next, once the ring is full.
	oldest int

	// leaves is the log, once it has been asked for.
	leaves []record.Leaf
	logged bool
}

type line struct {
	Entry
	paging.Position
	// leaf is the line's place in the log.
	leaf int64
}

func (j *journal) append(e *Entry, keep int) {
	micros := e.Time.UnixMicro()
	j.mu.Lock()
	var l *line
	if len(j.ring) < keep {
		j.ring = append(j.ring, line{})
		l = &j.ring[len(j.ring)-1]
	} else {
		l = &j.ring[j.oldest]
		if j.oldest++; j.oldest == keep {
			j.oldest = 0
		}
	}
	j.seq++
	// The caller keeps its slices, and the line reuses its own.
	flags, resources := l.Flags[:0], l.Resources[:0]
	l.Entry = *e
	l.Flags, l.Resources = flags, resources
	l.Flags = append(l.Flags, e.Flags...)
	l.Resources = append(l.Resources, e.Resources...)
	l.Position = paging.Position{Micros: micros, Seq: j.seq}
	if j.logged {
		j.log(l)
	}
	j.mu.Unlock()
}

func (j *journal) dropBefore(micros int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	inOrder := slices.Concat(j.ring[j.oldest:], j.ring[:j.oldest])
	j.ring = slices.DeleteFunc(inOrder, func(l line) bool { return l.Micros < micros })
	j.oldest = 0
}

type match struct {
	paging.Position
	sealed record.Sealed
}

func (j *journal) page(q *Query) (Page, error) {
	var before paging.Position
	if q.Cursor != "" {
		var ok bool
		if before, ok = paging.Parse(q.Cursor); !ok {
			return Page{}, ErrCursor
		}
	}
	// One more than the page holds shows whether another follows.
	size := q.PageSize()
	matches := j.newest(q, before, size+1)
	page := Page{Records: make([]record.Sealed, min(size, len(matches)))}
	for i := range page.Records {
		page.Records[i] = matches[i].sealed
	}
	if len(matches) > size {
		page.Cursor = matches[size-1].Cursor()
	}
	return page, nil
}

// newest returns the n newest matches that come before the cursor, in order.
// Entries are committed nearly in the order of their times, so nearly every
// match is either appended or passed over.
func (j *journal) newest(q *Query, before paging.Position, n int) []match {
	j.mu.Lock()
	defer j.mu.Unlock()
	var matches []match
	for back := range len(j.ring) {
		i := j.oldest - 1 - back
		if i < 0 {
			i += len(j.ring)
		}
		l := &j.ring[i]
		switch {
		case len(matches) == n && l.Compare(matches[n-1].Position) < 0:
		case q.Cursor != "" && l.Compare(before) >= 0:
		case l.matches(q):
			at, _ := slices.BinarySearchFunc(matches, l.Position, func(m match, p paging.Position) int {
				return p.Compare(m.Position)
			})
			matches = slices.Insert(matches[:min(len(matches), n-1)], at, match{l.Position, l.Sealed})
			if q.ID != "" {
				return matches
			}
		}
	}
	return matches
}

func (l *line) matches(q *Query) bool {
	return (q.ID == "" || q.ID == l.ID) &&
		(q.Kind == "" || q.Kind == l.Kind) &&
		(q.Since.IsZero() || l.Micros >= q.Since.UnixMicro()) &&
		(q.Until.IsZero() || l.Micros < q.Until.UnixMicro()) &&
		(q.Principal == "" || q.Principal == l.Principal) &&
		(q.Session == "" || q.Session == l.Session) &&
		(q.Resource == "" || slices.Contains(l.Resources, q.Resource)) &&
		(q.Action == "" || q.Action == l.Action) &&
		(q.Verdict == "" || q.Verdict == l.Verdict) &&
		(q.Next == "" || q.Next == l.Next) &&
		(q.Rule == "" || q.Rule == l.Rule) &&
		(q.Flag == "" || slices.Contains(l.Flags, q.Flag))
}
