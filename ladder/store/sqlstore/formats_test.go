package sqlstore_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/audit"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// inSession returns an action of the fixture's one session.
func inSession(name, arg string, value any) ladder.Action {
	a := action(name, arg, value)
	a.Session = "s1"
	return a
}

func task(name string) ladder.Action {
	a := inSession(name, "id", 1)
	a.Playbook = "returns"
	return a
}

func TestStoredRecordsVerifyAndPassAnAudit(t *testing.T) { inEachFormat(t, recordsVerify) }

func recordsVerify(t *testing.T, f format, d database) {
	engine, s := f.open(t, d)
	var journal []record.Sealed
	for line := range strings.Lines(string(f.file(t, "records.jsonl"))) {
		journal = append(journal, record.Sealed(strings.TrimSpace(line)))
	}
	if stored := records(t, s, store.Query{}); len(journal) < 15 || !slices.Equal(stored, journal) {
		t.Fatalf("the database's %d entries are not the file's %d", len(stored), len(journal))
	}
	verifier, err := record.NewVerifier(f.file(t, "jwks.json"))
	check(t, err)
	for _, sealed := range journal {
		if sealed.Kind() != record.KindDecision {
			_, err := sealed.Event()
			check(t, err)
			continue
		}
		r, err := verifier.VerifyRecord(sealed)
		check(t, err)
		byID, err := engine.Record(t.Context(), r.ID)
		check(t, err)
		text, err := engine.PolicyText(t.Context(), r.PolicyVersion)
		if check(t, err); byID != sealed || r.Format != 1 || !strings.Contains(text, "Data stays here.") {
			t.Errorf("%s, of format %d, is not found as it was, or its policy is not: %s", r.ID, r.Format, text)
		}
	}
	if flagged := records(t, s, store.Query{Flag: record.FlagOverride, Action: "export"}); len(flagged) != 1 {
		t.Errorf("%d exports have the flag override, want 1", len(flagged))
	}
	decisions := records(t, s, store.Query{Kind: record.KindDecision})
	if found := records(t, s, store.Query{Session: "s1"}); !slices.Equal(found, decisions) {
		t.Errorf("the session has %d of the %d records", len(found), len(decisions))
	}

	options := audit.Options{Verifier: verifier}
	if f > 1 {
		options.Kept = make([]record.Checkpoint, 1)
		check(t, json.Unmarshal(f.file(t, "checkpoint.json"), &options.Kept[0]))
		_, err := audit.File(bytes.NewReader(f.file(t, "export.jsonl")), options)
		check(t, err)
	}
	_, err = audit.Store(t.Context(), s, zone, options)
	check(t, err)
	decide(t, engine, inSession("get_orders", "count", 1), ladder.Run) // which is not signed
	summary, err := audit.Store(t.Context(), s, zone, audit.Options{Kept: options.Kept})
	if check(t, err); summary.Records+summary.Events != int64(len(journal)+1) {
		t.Errorf("after %d stored entries and a new one, the audit says %+v", len(journal), summary)
	}
}

func TestStoredStateStillCounts(t *testing.T) { inEachFormat(t, stateCounts) }

func stateCounts(t *testing.T, f format, d database) {
	engine, _ := f.open(t, d)
	flagged := func(t *testing.T, engine *ladder.Engine, a ladder.Action, flag record.Flag) {
		t.Helper()
		if decision := decide(t, engine, a, ladder.Run); !decision.Has(flag) {
			t.Errorf("%s ran with the flags %v, want %s", a.Name, decision.Flags, flag)
		}
	}
	decide(t, engine, inSession("refund", "amount", 39.76), ladder.Refuse)
	decide(t, engine, inSession("refund", "amount", 39.75), ladder.Run)
	if again := decide(t, engine, firstRefund(), ladder.Refuse); f > 1 && !again.Has(record.FlagRepeat) {
		t.Errorf("a repeat was refused with the flags %v", again.Flags)
	}
	check(t, engine.Report(t.Context(), ladder.Report{Session: "s1", ID: "call-1", Outcome: ladder.Cancelled}))
	decide(t, engine, inSession("refund", "amount", 60.25), ladder.Run)

	inbox, err := engine.Reviews(t.Context(), "lead")
	if check(t, err); len(inbox) != 1 {
		t.Fatalf("the inbox is %+v", inbox)
	}
	if again := decide(t, engine, inSession("close_account", "id", "open"), ladder.Wait); again.Review != inbox[0].ID {
		t.Errorf("a retry opened the review %s beside %s", again.Review, inbox[0].ID)
	}
	check(t, engine.Answer(t.Context(), inbox[0].ID, ladder.Answer{By: lead, Approve: true}))
	flagged(t, engine, inSession("close_account", "id", "open"), record.FlagApproved)

	// An approval of format 1 does not say what the reviewer was shown, so it is asked for again.
	if f > 1 {
		flagged(t, engine, inSession("close_account", "id", "approved"), record.FlagApproved)
	}
	decide(t, engine, inSession("close_account", "id", "approved"), ladder.Wait)
	decide(t, engine, inSession("close_account", "id", "denied"), ladder.Refuse)

	flagged(t, engine, inSession("write_note", "text", "hello"), record.FlagException)
	flagged(t, engine, inSession("export", "table", "orders"), record.FlagOverride)
	retry := inSession("deploy", "ticket", "T-1")
	retry.Declaration = map[string]any{"ticket_approved": true}
	flagged(t, engine, retry, record.FlagVerified)
	decide(t, engine, task("print_label"), ladder.Run)
}
