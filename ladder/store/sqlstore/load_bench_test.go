package sqlstore_test

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store/sqlstore"
)

var (
	rounds   = flag.Int("rounds", 7, "how many turns each row of BenchmarkLoad has")
	turnTime = flag.Duration("turn", 300*time.Millisecond, "how long each turn of BenchmarkLoad lasts")
)

// loaderVariable holds a loader's setup, and makes the test program that loader.
const loaderVariable = "RUNGS_STORETEST_LOADER"

// loaded has a rule that can hold an action, and one budget for all refunds.
const loaded = stateless + `      - {id: large, statement: A lead looks at large ones., severity: require_approval, when: args.count > 50}
actions:
  refund: {guards: [{policy: refunds}]}
reusable:
  refunds: {budget: {limit: 1000000000, amount: args.count, window: day}}
`

var works = []string{"insert", "get_orders", "refund"}

// A setup is one row of the table: its callers are shared among its processes.
type setup struct {
	name, kind                     string
	callers, processes, namespaces int
}

// BenchmarkLoad prints the manual's table of decisions under load. In each round
// the bare insert and the decisions take a turn each, so that the machine's
// other work slows all alike. The figures are medians over the rounds.
func BenchmarkLoad(b *testing.B) {
	fmt.Println("\n| Database | Callers | Bare inserts a second | Plain decisions | Ratio | On one budget | Ratio |\n|---|---|---|---|---|---|---|")
	for _, s := range []setup{
		{"SQLite", "sqlite", 1, 1, 1},
		{"SQLite", "sqlite", 32, 1, 1},
		{"PostgreSQL", "postgres", 1, 1, 1},
		{"PostgreSQL", "postgres", 32, 1, 1},
		{"PostgreSQL, two processes", "postgres", 32, 2, 1},
		{"PostgreSQL, four processes", "postgres", 32, 4, 1},
		{"PostgreSQL, four processes with a namespace each", "postgres", 32, 4, 4},
	} {
		switch {
		case s.kind == "sqlite":
			s.measure(b, newSQLite(b))
		case os.Getenv("RUNGS_POSTGRES") != "":
			s.measure(b, newPostgres(b))
		}
	}
	b.ReportMetric(0, "ns/op")
}

func (s setup) measure(b *testing.B, d database) {
	createBare(b, d.Driver, d.open(b))
	var loaders []*loader
	for i := range s.processes {
		l := startLoader(b, load{d, fmt.Sprint("shop-", i%s.namespaces), s.callers / s.processes, *turnTime})
		defer l.stop(b)
		loaders = append(loaders, l)
	}
	rates, ratios := make([][]float64, len(works)), make([][]float64, len(works))
	for round := -1; round < *rounds; round++ { // the first only warms up
		for i, work := range works {
			rate := takeTurn(b, loaders, work)
			if round >= 0 {
				rates[i] = append(rates[i], rate)
				ratios[i] = append(ratios[i], rate/rates[0][round])
			}
		}
	}
	fmt.Printf("| %s | %d | %.0f | %.0f | %.2f | %.0f | %.2f |\n",
		s.name, s.callers, median(rates[0]), median(rates[1]), median(ratios[1]), median(rates[2]), median(ratios[2]))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func takeTurn(b *testing.B, loaders []*loader, work string) (rate float64) {
	for _, l := range loaders {
		check(b, l.orders.Encode(work))
	}
	for _, l := range loaders {
		var own float64
		check(b, l.rates.Decode(&own))
		rate += own
	}
	return rate
}

// A load is what one process is set up for.
type load struct {
	Database  database
	Namespace string
	Callers   int
	Turn      time.Duration
}

// A loader is another process, which answers the name of a work with its rate.
type loader struct {
	orders *json.Encoder
	rates  *json.Decoder
	stop   func(*testing.B)
}

func startLoader(b *testing.B, l load) *loader {
	program, err := os.Executable()
	check(b, err)
	text, err := json.Marshal(l)
	check(b, err)
	cmd := exec.CommandContext(b.Context(), program)
	cmd.Env, cmd.Stderr = append(os.Environ(), loaderVariable+"="+string(text)), os.Stderr
	in, err := cmd.StdinPipe()
	check(b, err)
	out, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	return &loader{json.NewEncoder(in), json.NewDecoder(bufio.NewReader(out)), func(b *testing.B) {
		in.Close()
		check(b, cmd.Wait())
	}}
}

func serveLoad(ctx context.Context, text string) error {
	var l load
	if err := json.Unmarshal([]byte(text), &l); err != nil {
		return err
	}
	steps, err := l.steps(ctx)
	for orders := json.NewDecoder(os.Stdin); err == nil && orders.More(); {
		var work string
		var rate float64
		err = orders.Decode(&work)
		if err == nil {
			rate, err = l.run(steps[work])
		}
		fmt.Println(rate)
	}
	return err
}

// steps returns one call of each work, by its name.
func (l load) steps(ctx context.Context) (map[string]func(n int64) error, error) {
	db, err := sql.Open(l.Database.Driver, l.Database.Source)
	if err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(l.Callers)
	s, err := sqlstore.New(ctx, db)
	if err != nil {
		return nil, err
	}
	engine, err := newEngine(loaded, s, ladder.WithNamespace(l.Namespace), ladder.WithClock(ladder.ClockFunc(time.Now)))
	if err != nil {
		return nil, err
	}
	sample, err := engine.Decide(ctx, action("get_orders", "count", 1))
	if err != nil {
		return nil, err
	}
	// The inserts have a pool of their own, or each turn of decisions would get cold connections.
	bare, _ := sql.Open(l.Database.Driver, l.Database.Source) // as above
	bare.SetMaxIdleConns(l.Callers)
	if l.Database.Driver == "sqlite" {
		bare.SetMaxOpenConns(1)
	}
	insert, err := bare.PrepareContext(ctx, bareInsert)
	deciding := func(name string) func(int64) error {
		return func(n int64) error {
			a := action(name, "count", 1)
			a.Principal.ID, a.Args["order"] = "agent-"+strconv.FormatInt(n*389%1000, 10), n
			if decision, err := engine.Decide(ctx, a); !decision.Proceed() {
				return fmt.Errorf("%s: %w", decision.Reason, err)
			}
			return nil
		}
	}
	return map[string]func(int64) error{"get_orders": deciding("get_orders"), "refund": deciding("refund"), "insert": func(int64) error {
		_, err := insert.ExecContext(ctx, []byte(sample.Record))
		return err
	}}, err
}

// run returns how many steps a second the callers made in one turn.
func (l load) run(step func(n int64) error) (float64, error) {
	var made atomic.Int64
	var callers sync.WaitGroup
	errs, began := make([]error, l.Callers), time.Now()
	for i := range errs {
		callers.Go(func() {
			for errs[i] == nil && time.Since(began) < l.Turn {
				errs[i] = step(made.Add(1))
			}
		})
	}
	callers.Wait()
	return float64(made.Load()) / time.Since(began).Seconds(), errors.Join(errs...)
}
