package sqlstore_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rungs/rungs/internal/audit"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

var replaceFixture = flag.Bool("replace-format2", false, "write testdata/format2 anew; never do so once format 2 is released")

func firstRefund() ladder.Action {
	a := inSession("refund", "amount", 60.25)
	a.ID = "call-1"
	return a
}

// TestFormat2IsWhatThisReleaseWrites leaves every kind of state live in a
// database, after a sweep, and compares that with the fixture. The key is thrown
// away. The first release made format1 in the same way, with no sweep.
func TestFormat2IsWhatThisReleaseWrites(t *testing.T) {
	key, _ := newKey(t)
	d, policy := newSQLite(t), format(1).file(t, "policy.yaml")
	db := d.open(t)
	s := storeIn(t, db)
	// SQLite indexes 128 entries at a time. These leave some of the engine's
	// in the indexes, and some not yet.
	for i := range 115 {
		check(t, s.Commit(t.Context(), "another", store.Commit{Entry: entry(strconv.Itoa(i))}))
	}
	yesterday := ladder.WithClock(ladder.ClockFunc(func() time.Time { return start.AddDate(0, 0, -1) }))
	decide(t, engineIn(t, string(policy), s, ladder.WithSigner(key), yesterday), inSession("get_orders", "count", 1), ladder.Run)
	engine := engineIn(t, string(policy), s, ladder.WithSigner(key))
	check(t, engine.Sweep(t.Context(), start))
	makeState(t, engine)

	var journal, export bytes.Buffer
	for _, sealed := range records(t, s, store.Query{}) {
		fmt.Fprintln(&journal, sealed)
	}
	checkpoint, signing := engine.Checkpoint(t.Context())
	kept, writing := json.Marshal(checkpoint)
	_, exporting := audit.Export(t.Context(), s, zone, &export)
	jwks, listing := record.JWKS(key.Public())
	check(t, errors.Join(signing, writing, exporting, listing, db.Close()))
	file, err := os.ReadFile(d.Source)
	check(t, err)

	if *replaceFixture {
		for name, data := range map[string][]byte{
			"rungs.db": file, "records.jsonl": journal.Bytes(), "jwks.json": jwks, "policy.yaml": policy, "checkpoint.json": kept, "export.jsonl": export.Bytes(),
		} {
			check(t, os.WriteFile(filepath.Join(format(2).folder(), name), data, 0o644))
		}
	}
	fixture := newSQLite(t)
	format(2).copyTo(t, fixture)
	written, held := outline(t, d), outline(t, fixture)
	for _, line := range slices.Concat(written, held) {
		if inFixture := slices.Contains(held, line); inFixture != slices.Contains(written, line) {
			t.Errorf("only the %s has %s", map[bool]string{true: "fixture", false: "new database"}[inFixture], line)
		}
	}
	if t.Failed() {
		t.Log("Until format 2 is released, run this test with -replace-format2. After that, add a fixture.")
	}
}

// random matches ids, digests, roots and signatures.
var random = regexp.MustCompile(`eyJ[\w.-]+|[\w+/]{43}=|[0-9a-f]{16,}`)

// outline returns a database's schema, state and entries, less what is random.
func outline(t *testing.T, d database) (lines []string) {
	rows, err := d.open(t).QueryContext(t.Context(), `SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL
		UNION ALL SELECT concat_ws(' ', key, whole, frac, expires, value) FROM rungs_items UNION ALL SELECT sealed FROM rungs_journal`)
	check(t, err)
	defer rows.Close()
	for rows.Next() {
		var line string
		check(t, rows.Scan(&line))
		lines = append(lines, random.ReplaceAllString(line, "…"))
	}
	check(t, rows.Err())
	return lines
}

func makeState(t *testing.T, engine *ladder.Engine) {
	answer := func(held ladder.Decision, approve bool) {
		check(t, engine.Answer(t.Context(), held.Review, ladder.Answer{By: lead, Approve: approve, Reason: "Looked into it."}))
	}
	done := func(ran ladder.Decision, result any) {
		check(t, engine.Report(t.Context(), ladder.Report{Decision: ran.ID, Outcome: ladder.Done, Result: result}))
	}

	decide(t, engine, firstRefund(), ladder.Run)

	decide(t, engine, inSession("close_account", "id", "open"), ladder.Wait)
	answer(decide(t, engine, inSession("close_account", "id", "approved"), ladder.Wait), true)
	answer(decide(t, engine, inSession("close_account", "id", "denied"), ladder.Wait), false)

	decide(t, engine, inSession("write_note", "text", "hello"), ladder.Refuse)
	asked := decide(t, engine, inSession("write_note", "text", "hello"), ladder.Wait)
	check(t, engine.Answer(t.Context(), asked.Review, ladder.Answer{By: lead, Approve: true, Reach: "similar", Reason: "Looked into it."}))

	_, err := engine.Override(t.Context(), ladder.Override{
		Rules: []string{"no-exports"}, Principal: "agent-7", For: time.Hour, By: "owner-1", Reason: "An audit.",
	})
	check(t, err)
	decide(t, engine, inSession("export", "table", "orders"), ladder.Run)

	done(decide(t, engine, inSession("get_ticket", "id", "T-1"), ladder.Run), map[string]any{"approved": true})
	decide(t, engine, inSession("deploy", "ticket", "T-1"), ladder.Refuse)

	decide(t, engine, task("print_label"), ladder.Refuse)
	done(decide(t, engine, task("find_customer"), ladder.Run), nil)
}
