package sqlstore

import (
	"context"
	"fmt"
	"math/big"
	"time"

	"github.com/rungs/rungs/record"
)

// A request is the arguments of rungs_commit.
type request struct {
	keys []string
	// places has each key's place in keys. As in SQL, the first is number 1.
	places  map[string]int
	commits []sentCommit
	entries []byte
	data    []byte
}

type sentCommit struct {
	Now int64 `json:"now"`
	// Patience is the microseconds left until the caller's deadline.
	Patience *int64       `json:"patience,omitempty"`
	Expect   []keyVersion `json:"expect,omitempty"`
	Writes   []sentWrite  `json:"writes,omitempty"`
	Adds     []sentAdd    `json:"adds,omitempty"`
}

type keyVersion struct {
	Key     int   `json:"key"`
	Version int64 `json:"version"`
}

// A sentWrite with the version 0 deletes its key.
type sentWrite struct {
	keyVersion
	Expires  *int64 `json:"expires,omitempty"`
	IfAbsent bool   `json:"if_absent,omitempty"`
	span
}

// A sentAdd has its amounts in units of 10^-18.
type sentAdd struct {
	keyVersion
	Amount  *big.Int `json:"amount"`
	Limit   *big.Int `json:"limit,omitempty"`
	Expires int64    `json:"expires"`
}

func units(a record.Amount) *big.Int {
	n := big.NewInt(a.Whole)
	return n.Add(n.Mul(n, big.NewInt(record.AmountScale)), big.NewInt(a.Frac))
}

// A span is a range of a request's data, whose first byte is number 1.
type span struct {
	Start  int `json:"start"`
	Length int `json:"length"`
}

func (r *request) place(key string) int {
	if r.places[key] == 0 {
		r.keys = append(r.keys, key)
		r.places[key] = len(r.keys)
	}
	return r.places[key]
}

func (r *request) add(ctx context.Context, ch *change) {
	c := sentCommit{Now: ch.now.UnixMicro()}
	if deadline, set := ctx.Deadline(); set {
		c.Patience = new(time.Until(deadline).Microseconds())
	}
	if ctx.Err() != nil {
		c.Patience = new(int64(-1))
	}
	for _, e := range ch.expect {
		c.Expect = append(c.Expect, keyVersion{r.place(e.Key), e.Version})
	}
	for _, w := range ch.writes {
		sent := sentWrite{keyVersion{r.place(w.Key), newVersion()}, micros(w.Expires), w.IfAbsent, span{len(r.data) + 1, len(w.Value)}}
		if w.Delete {
			sent.Version, sent.Expires = 0, nil
		}
		c.Writes = append(c.Writes, sent)
		r.data = append(r.data, w.Value...)
	}
	for _, a := range ch.adds {
		sent := sentAdd{keyVersion{r.place(a.Key), newVersion()}, units(a.Amount), nil, a.Expires.UnixMicro()}
		if a.Limited {
			sent.Limit = units(a.Limit)
		}
		c.Adds = append(c.Adds, sent)
	}
	r.commits = append(r.commits, c)
	if ch.entry != nil {
		r.addEntry(ch.entry)
	}
}

// addEntry writes a line, which the server reads faster than JSON: the commit's
// number, the time, where the digest starts, the length of the text after it,
// and the terms. Those are printable, so none holds a tab or ends the line.
func (r *request) addEntry(e *row) {
	r.entries = fmt.Appendf(r.entries, "%d\t%d\t%d\t%d", len(r.commits), e.leaf.Micros, len(r.data)+1, len(e.sealed))
	for _, column := range e.columns() {
		r.entries = append(append(r.entries, '\t'), *column...)
	}
	r.entries = append(r.entries, '\n')
	r.data = append(append(r.data, e.leaf.Digest[:]...), e.sealed...)
}
