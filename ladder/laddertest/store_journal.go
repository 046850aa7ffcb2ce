package laddertest

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

func (k *storeKit) entry(id string, at time.Duration) store.Entry {
	return store.Entry{ID: id, Kind: record.KindDecision, Time: k.at(at), Sealed: record.Sealed(`{"id": "` + id + `"}`)}
}

// journal commits the entries, and returns them in the order of a listing.
func (k *storeKit) journal(entries ...store.Entry) []store.Entry {
	for _, e := range entries {
		k.commit("a commit with only an entry", store.Commit{Entry: e})
	}
	listed := slices.Clone(entries)
	slices.Reverse(listed)
	slices.SortStableFunc(listed, func(a, b store.Entry) int { return b.Time.Compare(a.Time) })
	return listed
}

func (k *storeKit) page(q store.Query) store.Page {
	page, err := k.store.Records(k.ctx, k.namespace, q)
	if err != nil {
		k.failf("Records: %w", err)
	}
	return page
}

// finds follows q through all of its pages.
func (k *storeKit) finds(q store.Query, want ...store.Entry) {
	size := min(cmp.Or(q.Limit, store.DefaultPage), store.MaxPage)
	for n := 1; ; n++ {
		page, due := k.page(q), want[:min(size, len(want))]
		want = want[len(due):]
		where := fmt.Sprintf("page %d of %.300q", n, fmt.Sprintf("%+v", q))
		if len(page.Records) != len(due) {
			k.failf("%s has %d records, want %d", where, len(page.Records), len(due))
			return
		}
		for i, e := range due {
			if page.Records[i] != e.Sealed {
				k.failf("record %d on %s is %.60q, want %.60q", i, where, page.Records[i], e.Sealed)
			}
		}
		if (page.Cursor == "") != (len(want) == 0) {
			k.failf("%s has the cursor %q, and %d records follow", where, page.Cursor, len(want))
		}
		if q.Cursor = page.Cursor; len(want) == 0 {
			return
		}
	}
}

// selects is the meaning of a Query, written apart from any store's.
func (*storeKit) selects(q store.Query, e store.Entry) bool {
	return cmp.Or(q.ID, e.ID) == e.ID && cmp.Or(q.Kind, e.Kind) == e.Kind &&
		cmp.Or(q.Principal, e.Principal) == e.Principal && cmp.Or(q.Action, e.Action) == e.Action &&
		cmp.Or(q.Verdict, e.Verdict) == e.Verdict && cmp.Or(q.Next, e.Next) == e.Next && cmp.Or(q.Rule, e.Rule) == e.Rule &&
		(q.Flag == "" || slices.Contains(e.Flags, q.Flag)) &&
		cmp.Or(q.Session, e.Session) == e.Session && (q.Resource == "" || slices.Contains(e.Resources, q.Resource)) &&
		!e.Time.Before(q.Since) && (q.Until.IsZero() || e.Time.Before(q.Until))
}

func (k *storeKit) findsAmong(listed []store.Entry, q store.Query) {
	k.finds(q, slices.DeleteFunc(slices.Clone(listed), func(e store.Entry) bool { return !k.selects(q, e) })...)
}

// varied returns entries whose fields vary apart from one another, and whose
// times are out of order and often equal.
func (k *storeKit) varied(n int) []store.Entry {
	flags := [][]record.Flag{nil, {record.FlagVerified}, {record.FlagUnverified, record.FlagReview}, {record.FlagReview}}
	entries := make([]store.Entry, n)
	for i := range entries {
		e := k.entry("e"+strconv.Itoa(i), time.Duration(i*37%101)*time.Microsecond)
		e.Principal, e.Action, e.Rule = "p"+strconv.Itoa(i%13), "a"+strconv.Itoa(i%11), "r"+strconv.Itoa(i%7)
		e.Verdict = []record.Verdict{record.Allowed, record.Blocked, record.ApprovalRequired}[i%3]
		e.Next = []record.Next{record.Run, record.Refuse, record.Wait, record.Prompt, ""}[i%5]
		e.Flags = flags[i%4]
		e.Session = []string{"", "s1", "s2"}[i%19%3]
		e.Resources = [][]string{nil, {"/a"}, {"/b", "", "/a", "/b"}, {"review"}, {""}}[i%23%5]
		if i%17 == 0 {
			e.Kind = record.KindReport
		}
		entries[i] = e
	}
	return entries
}

func (k *storeKit) queries() {
	k.finds(store.Query{})
	listed := k.journal(k.varied(store.MaxPage + 1)...)
	k.commit("a commit whose entry has no ID", store.Commit{Entry: k.entry("", 0)})
	early, late := k.at(20*time.Microsecond), k.at(30*time.Microsecond)
	for _, q := range []store.Query{
		{}, {Limit: store.MaxPage + 1}, {Limit: 143},
		{ID: "e0"}, {ID: "e1000"}, {ID: "e"}, {ID: "e1", Principal: "p2"}, {ID: "e1", Flag: record.FlagVerified},
		{Kind: record.KindReport}, {Principal: "p1"}, {Action: "a1"}, {Rule: "r1"},
		{Verdict: record.Blocked}, {Next: record.Wait}, {Flag: record.FlagVerified}, {Flag: record.FlagReview},
		{Until: early}, {Since: k.at(90 * time.Microsecond)}, {Since: early, Until: late, Limit: 7}, {Since: late, Until: early},
		{Principal: "p2", Flag: record.FlagReview, Limit: 9},
		{Flag: record.FlagReview, Action: "a3", Since: early, Until: k.at(time.Second), Limit: 9},
		{Kind: record.KindDecision, Principal: "p1", Action: "a1", Rule: "r1", Verdict: record.Blocked, Next: record.Refuse},
	} {
		k.findsAmong(listed, q)
	}

	// A listing goes on from where it was, whatever is committed meanwhile.
	cursor := k.page(store.Query{Limit: 3}).Cursor
	k.journal(k.entry("newest", time.Second))
	k.finds(store.Query{Limit: store.MaxPage, Cursor: cursor}, listed[3:]...)

	if _, err := k.store.Records(k.ctx, k.namespace, store.Query{Cursor: "not a cursor"}); !errors.Is(err, store.ErrCursor) {
		k.failf("a made-up cursor gave the error %q, want ErrCursor", fmt.Sprint(err))
	}
}

func (k *storeKit) awkwardText() {
	// Random text does not compress, and so overflows a database's index.
	var long strings.Builder
	for long.Len() < 20_000 {
		long.WriteString(rand.Text())
	}
	texts := []string{
		"a", "A", "a ", "ab", "a%", "a_", "a\x00", "a\x00b", "a\xff", "a\xfe", "a\uFFFD", "\u00e9", "e\u0301",
		`'; --`, `"`, `\`, `","`, ",", "1", "01", "1.0", long.String() + "x", long.String() + "y",
	}
	entries := make([]store.Entry, len(texts))
	for i, text := range texts {
		entries[i] = store.Entry{
			ID: text, Kind: record.KindDecision, Time: k.at(0), Principal: text, Action: text, Rule: text,
			Flags: []record.Flag{"x", record.Flag(text)}, Sealed: record.Sealed("{ " + text + "}\n"),
		}
	}
	k.journal(entries...)
	for i, text := range texts {
		for _, q := range []store.Query{{ID: text}, {Principal: text}, {Action: text}, {Rule: text}, {Flag: record.Flag(text)}} {
			k.finds(q, entries[i])
		}
	}
}

func (k *storeKit) recordSweep() {
	k.write(store.Write{Key: "item/a", Value: "1"})
	listed := k.journal(k.varied(200)...)
	before := k.at(50 * time.Microsecond)
	k.sweep(k.at(1000*time.Hour), before)
	listed = slices.DeleteFunc(listed, func(e store.Entry) bool { return e.Time.Before(before) })
	for _, q := range []store.Query{{}, {Flag: record.FlagReview}, {Principal: "p0"}, {ID: "e0"}} {
		k.findsAmong(listed, q)
	}
	k.sweep(k.at(0), k.at(time.Second))
	k.finds(store.Query{})
	k.finds(store.Query{}, k.journal(k.entry("after", 0))...)
	k.finds(store.Query{Flag: record.FlagReview})
	k.holds("after records were swept", store.Item{Key: "item/a", Value: "1"})
}
