package sqlstore_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

// A network stands between the driver and PostgreSQL, and fails when told to.
type network struct {
	// loseReply breaks the connection at the next reply that holds this text.
	loseReply atomic.Pointer[string]
	// silent drops all that is sent, as a dead router does.
	silent atomic.Bool
}

type wire struct {
	net.Conn
	*network
}

func (w wire) Write(p []byte) (int, error) {
	if w.silent.Load() {
		return len(p), nil
	}
	return w.Conn.Write(p)
}

func (w wire) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	if text := w.loseReply.Load(); text != nil && strings.Contains(string(p[:n]), *text) {
		w.loseReply.Store(nil)
		return 0, errors.Join(net.ErrClosed, w.Close())
	}
	return n, err
}

func (n *network) storeIn(t *testing.T, d database) store.Store {
	config, err := pgx.ParseConfig(d.with("sslmode", "disable").Source)
	check(t, err)
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, kind, address string) (net.Conn, error) {
		conn, err := dial(ctx, kind, address)
		return wire{conn, n}, err
	}
	db := stdlib.OpenDB(*config)
	t.Cleanup(func() { db.Close() })
	return storeIn(t, db)
}

func TestACommitWhoseReplyIsLostIsNotAppliedAgain(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"cache_statement", "simple_protocol"} {
		for name, c := range map[string]store.Commit{"charge": charge("a"), "record": {Entry: entry("a")}} {
			t.Run(mode+"/"+name, func(t *testing.T) {
				var n network
				s := n.storeIn(t, newPostgres(t).with("default_query_exec_mode", mode))
				n.loseReply.Store(new("SELECT 1"))
				if err := s.Commit(t.Context(), zone, c); !errors.Is(err, store.ErrUnknownOutcome) {
					t.Errorf("Commit returned %v", err)
				}
				if got, sum := records(t, s, store.Query{}), counted(t, s); len(got) != 1 || sum.Whole != int64(len(c.Adds)) {
					t.Errorf("the records are %v, and the count is %v", got, sum)
				}
			})
		}
	}
}

func TestAReadIsRetriedWhenItsConnectionIsEnded(t *testing.T) {
	t.Parallel()
	d := newPostgres(t)
	name := "rungs-" + rand.Text()
	var n network
	s, operator := n.storeIn(t, d.with("application_name", name)), d.open(t)
	check(t, s.Commit(t.Context(), zone, charge("a")))
	for how, end := range map[string]func(){
		"by the network": func() { n.loseReply.Store(new("SELECT 1")) },
		"by an operator": func() {
			execute(t, operator, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = '"+name+"'")
		},
	} {
		end()
		items, err := s.Get(t.Context(), zone, []string{"budget/a"})
		if err != nil || items[0].Count.Whole != 1 {
			t.Errorf("%s: Get returned %v and %v", how, items, err)
		}
		end()
		sum := counted(t, s)
		end()
		if got := records(t, s, store.Query{}); len(got) != 1 || sum.Whole != 1 {
			t.Errorf("%s: the records are %v, and the count is %v", how, got, sum)
		}
	}
}

func TestASilentServerCostsOnlyTheDeadline(t *testing.T) {
	t.Parallel()
	var n network
	s := n.storeIn(t, newPostgres(t))
	n.silent.Store(true)
	// The first call has a connection, and the second has to make one.
	for range 2 {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		if err := s.Commit(ctx, zone, charge("lost")); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Commit returned %v", err)
		}
		cancel()
	}
	n.silent.Store(false)
	check(t, s.Commit(t.Context(), zone, charge("kept")))
	if sum := counted(t, s); sum.Whole != 1 {
		t.Errorf("the count is %v, want 1", sum)
	}
}

func TestPostgresTransientErrorsAreRetried(t *testing.T) {
	t.Parallel()
	db := newPostgres(t).open(t)
	s := storeIn(t, db)
	// A sequence is not rolled back, so it counts the attempts.
	execute(t, db, `CREATE SEQUENCE attempts;
		CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			CASE nextval('attempts')
			WHEN 1 THEN RAISE serialization_failure;
			WHEN 2 THEN RAISE deadlock_detected;
			WHEN 3 THEN RAISE lock_not_available;
			WHEN 5 THEN RAISE disk_full;
			ELSE RETURN new;
			END CASE;
		END $$;
		CREATE TRIGGER fail BEFORE INSERT ON rungs_journal FOR EACH ROW EXECUTE FUNCTION fail()`)
	check(t, s.Commit(t.Context(), zone, charge("retried")))
	if err := s.Commit(t.Context(), zone, charge("failed")); err == nil || !strings.Contains(err.Error(), "disk_full") ||
		errors.Is(err, store.ErrUnknownOutcome) {
		t.Errorf("on a full disk, Commit returned %v", err)
	}
	if sum := counted(t, s); sum.Whole != 1 {
		t.Errorf("the count is %v, want 1", sum)
	}
}

func TestADecisionWhoseOutcomeIsUnknownCanBeCancelled(t *testing.T) {
	t.Parallel()
	var n network
	s := &cutAtCommit{Store: n.storeIn(t, newPostgres(t)), network: &n}
	engine := shopIn(t, s)
	decide(t, engine, action("get_orders", "count", 1), ladder.Run)
	s.armed = true
	decision, err := engine.Decide(t.Context(), action("refund", "amount", 30))
	unknown, ok := errors.AsType[*ladder.UnknownOutcomeError](err)
	if !ok || decision.Proceed() || counted(t, s).Whole != 30 {
		t.Fatalf("Decide returned %v, and the count is %v", err, counted(t, s))
	}
	check(t, engine.Report(t.Context(), ladder.Report{Decision: unknown.Decision, Outcome: ladder.Cancelled}))
	decide(t, engine, action("refund", "amount", 30), ladder.Run)
}

// A cutAtCommit loses the reply to one commit.
type cutAtCommit struct {
	store.Store
	*network
	armed bool
}

func (s *cutAtCommit) Commit(ctx context.Context, namespace string, c store.Commit) error {
	if s.armed {
		s.armed = false
		s.loseReply.Store(new("\x00\x00\x00\x01aC")) // the outcome, and the start of the reply's end
	}
	return s.Store.Commit(ctx, namespace, c)
}

func TestCancellingWaitsForTheCommitThatItsCallerLeft(t *testing.T) {
	t.Parallel()
	db := newPostgres(t).open(t)
	s := storeIn(t, db)
	engine := shopIn(t, s)
	decide(t, engine, action("get_orders", "count", 1), ladder.Run)
	execute(t, db, `CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(0.1); RETURN NULL; END $$;
		CREATE TRIGGER slow AFTER INSERT ON rungs_journal EXECUTE FUNCTION slow()`)
	var ran, unknown atomic.Int64
	together(t, 32, func(i int) error {
		// Every other caller is patient, and keeps its group going.
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i+1)*8*time.Millisecond+time.Duration(i%2)*time.Minute)
		defer cancel()
		_, err := engine.Do(ctx, action("refund", "amount", 0.5), func(context.Context, map[string]any) (any, error) { return ran.Add(1), nil })
		if errors.Is(err, store.ErrUnknownOutcome) {
			unknown.Add(1)
		}
		return nil
	})
	if sum := counted(t, s); sum.Add(sum).Whole != ran.Load() {
		t.Errorf("%d refunds of 0.5 ran and %d had an unknown outcome, and the budget counts %v", ran.Load(), unknown.Load(), sum)
	}
}
