package sqlstore_test

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// stateless is a policy under which a decision reads no state.
const stateless = `
zone: shop
default: allow
policies:
  - id: orders
    rules:
      - {id: no-bulk, statement: Orders are read a few at a time., severity: hard_block, actions: [get_orders], when: args.count > 100}
`

// shop can hold an action, so each decision also looks for a reviewer's denial.
const shop = stateless + `
actions:
  refund: {guards: [{policy: refunds}]}
  credit: {guards: [{policy: credits}, {policy: calls}]}
  close_account: {guards: [{approval: {role: lead}}]}
reusable:
  refunds: {budget: {limit: 30, amount: args.amount, window: day}}
  credits: {budget: {limit: 1000000000, amount: args.amount, per: principal.id, window: day}}
  calls: {budget: {limit: 1000000000, window: month}}
`

var lead = ladder.Principal{ID: "lead-1", Roles: []string{"lead"}}

func action(name, arg string, value any) ladder.Action {
	return ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: name, Args: map[string]any{arg: value}}
}

// newEngine has a clock that stands still, unless an option gives another, so
// that no budget's window ends during a test.
func newEngine(text string, s store.Store, options ...ladder.Option) (*ladder.Engine, error) {
	policy, err := ladder.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	still := ladder.ClockFunc(func() time.Time { return start })
	return ladder.New(policy, append([]ladder.Option{ladder.WithStore(s), ladder.WithClock(still)}, options...)...)
}

func shopIn(t testing.TB, s store.Store) *ladder.Engine { return engineIn(t, shop, s) }

func engineIn(t testing.TB, policy string, s store.Store, options ...ladder.Option) *ladder.Engine {
	t.Helper()
	engine, err := newEngine(policy, s, options...)
	check(t, err)
	return engine
}

func decide(t testing.TB, engine *ladder.Engine, a ladder.Action, want record.Next) ladder.Decision {
	t.Helper()
	decision, err := engine.Decide(t.Context(), a)
	if check(t, err); decision.Next != want {
		t.Fatalf("%s %v: next is %s, want %s: %s", a.Name, a.Args, decision.Next, want, decision.Reason)
	}
	return decision
}

func TestNothingProceedsWhilePostgresIsStopped(t *testing.T) {
	t.Parallel()
	ctl := setting(t, "RUNGS_POSTGRES_SPARE_CTL")
	server := func(verb string) {
		if output, err := exec.Command(ctl, verb).CombinedOutput(); err != nil {
			t.Fatalf("%s %s: %v\n%s", ctl, verb, err, output)
		}
	}
	s := newSchema(t, setting(t, "RUNGS_POSTGRES_SPARE")).store(t)
	engine := shopIn(t, s)
	before := decide(t, engine, action("refund", "amount", 20), ladder.Run)

	server("stop")
	for _, a := range []ladder.Action{action("get_orders", "count", 1), action("refund", "amount", 1), action("close_account", "id", 1)} {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		decision, err := engine.Decide(ctx, a)
		if err == nil || decision.Proceed() || decision.Verdict != ladder.Blocked || ctx.Err() != nil {
			t.Errorf("%s: Decide returned %+v and %v, and its context %v", a.Name, decision.Outcome, err, ctx.Err())
		}
		cancel()
	}
	server("start")

	decide(t, engine, action("refund", "amount", 11), ladder.Refuse)
	decide(t, engine, action("refund", "amount", 10), ladder.Run)
	if all := records(t, s, store.Query{}); len(all) != 3 || all[2] != before.Record {
		t.Errorf("there are %d records, want the one from before the stop and two from after", len(all))
	}
}

// A spy notes the calls that reach a store.
type spy struct {
	store.Store
	gets    int
	commits []store.Commit
}

func (s *spy) Get(ctx context.Context, namespace string, keys []string) ([]store.Item, error) {
	s.gets++
	return s.Store.Get(ctx, namespace, keys)
}

func (s *spy) Commit(ctx context.Context, namespace string, c store.Commit) error {
	s.commits = append(s.commits, c)
	return s.Store.Commit(ctx, namespace, c)
}

func TestAStatelessDecisionIsOneWrite(t *testing.T) {
	db := newSQLite(t).open(t)
	db.SetMaxOpenConns(1) // total_changes counts for one connection
	s := &spy{Store: storeIn(t, db)}
	engine := engineIn(t, stateless, s)
	decide(t, engine, action("get_orders", "count", 1), ladder.Run) // this one also keeps the policy and the key's fingerprint
	s.gets, s.commits = 0, nil

	before := number(t, db, "SELECT total_changes()")
	decide(t, engine, action("get_orders", "count", 1), ladder.Run)
	rows := number(t, db, "SELECT total_changes()") - before
	if last := s.commits[len(s.commits)-1]; s.gets != 0 || len(s.commits) != 1 || len(last.Expect) != 0 || rows != 2 { // the record and its leaf
		t.Errorf("a decision made %d reads and %d commits, and wrote %d rows", s.gets, len(s.commits), rows)
	}
}

func TestARecordInANewerFormatIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		s := d.store(t)
		newer := entry("cns-newer")
		newer.Sealed = `{"format": 2, "id": "cns-newer"}`
		check(t, s.Commit(t.Context(), zone, store.Commit{Entry: newer}))
		sealed, err := shopIn(t, s).Record(t.Context(), newer.ID)
		check(t, err)
		_, err = sealed.Open()
		if _, ok := errors.AsType[*record.FormatError](err); !ok || !strings.Contains(err.Error(), "format 2") {
			t.Errorf("Open returned %v", err)
		}
	})
}
