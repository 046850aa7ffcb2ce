package sqlstore_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// The files in this folder are as the first release wrote them, and every later
// one must pass these tests on them. TestMakeFormat1 says what they hold.
const format1 = "testdata/format1"

func fixture(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join(format1, name))
	check(t, err)
	return data
}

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

// openFormat1 starts an engine on a copy of the database, half a minute later.
func openFormat1(t *testing.T) (*ladder.Engine, store.Store) {
	d := newSQLite(t)
	check(t, os.WriteFile(d.Source, fixture(t, "rungs.db"), 0o600))
	s, later := d.store(t), ladder.ClockFunc(func() time.Time { return start.Add(30 * time.Second) })
	engine, err := newEngine(string(fixture(t, "policy.yaml")), s, ladder.WithClock(later))
	check(t, err)
	return engine, s
}

func TestFormat1RecordsVerify(t *testing.T) {
	engine, s := openFormat1(t)
	var journal []record.Sealed
	for line := range strings.Lines(string(fixture(t, "records.jsonl"))) {
		journal = append(journal, record.Sealed(strings.TrimSpace(line)))
	}
	if stored := records(t, s, store.Query{}); len(journal) < 15 || !slices.Equal(stored, journal) {
		t.Fatalf("the database's %d entries are not the file's %d", len(stored), len(journal))
	}
	verifier, err := record.NewVerifier(fixture(t, "jwks.json"))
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
}

func TestFormat1StateStillCounts(t *testing.T) {
	flagged := func(t *testing.T, engine *ladder.Engine, a ladder.Action, flag record.Flag) {
		t.Helper()
		if decision := decide(t, engine, a, ladder.Run); !decision.Has(flag) {
			t.Errorf("%s ran with the flags %v, want %s", a.Name, decision.Flags, flag)
		}
	}
	for name, use := range map[string]func(*testing.T, *ladder.Engine){
		"budget": func(t *testing.T, engine *ladder.Engine) {
			decide(t, engine, inSession("refund", "amount", 39.76), ladder.Refuse)
			decide(t, engine, inSession("refund", "amount", 39.75), ladder.Run)
		},
		"unreported decision": func(t *testing.T, engine *ladder.Engine) {
			check(t, engine.Report(t.Context(), ladder.Report{Session: "s1", ID: "call-1", Outcome: ladder.Cancelled}))
			decide(t, engine, inSession("refund", "amount", 100), ladder.Run)
		},
		"repeat": func(t *testing.T, engine *ladder.Engine) { flagged(t, engine, firstRefund(), record.FlagRepeat) },
		"open review": func(t *testing.T, engine *ladder.Engine) {
			inbox, err := engine.Reviews(t.Context(), "lead")
			if check(t, err); len(inbox) != 1 {
				t.Fatalf("the inbox is %+v", inbox)
			}
			if again := decide(t, engine, inSession("close_account", "id", "open"), ladder.Wait); again.Review != inbox[0].ID {
				t.Errorf("a retry opened the review %s beside %s", again.Review, inbox[0].ID)
			}
			check(t, engine.Answer(t.Context(), inbox[0].ID, ladder.Answer{By: lead, Approve: true}))
			flagged(t, engine, inSession("close_account", "id", "open"), record.FlagApproved)
		},
		"approval": func(t *testing.T, engine *ladder.Engine) {
			flagged(t, engine, inSession("close_account", "id", "approved"), record.FlagApproved)
			decide(t, engine, inSession("close_account", "id", "approved"), ladder.Wait)
		},
		"denial": func(t *testing.T, engine *ladder.Engine) {
			decide(t, engine, inSession("close_account", "id", "denied"), ladder.Refuse)
		},
		"standing answer": func(t *testing.T, engine *ladder.Engine) {
			flagged(t, engine, inSession("write_note", "text", "hello"), record.FlagException)
		},
		"override": func(t *testing.T, engine *ladder.Engine) {
			flagged(t, engine, inSession("export", "table", "orders"), record.FlagOverride)
		},
		"evidence and a refusal": func(t *testing.T, engine *ladder.Engine) {
			retry := inSession("deploy", "ticket", "T-1")
			retry.Declaration = map[string]any{"ticket_approved": true}
			flagged(t, engine, retry, record.FlagVerified)
		},
		"task": func(t *testing.T, engine *ladder.Engine) { decide(t, engine, task("print_label"), ladder.Run) },
	} {
		t.Run(name, func(t *testing.T) {
			engine, _ := openFormat1(t)
			use(t, engine)
		})
	}
}
