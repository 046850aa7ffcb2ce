package sqlstore_test

import (
	"database/sql"
	"strconv"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
)

// A side is one of the things that a benchmark compares.
type side struct {
	name  string
	step  func(n int)
	spent time.Duration
}

// turn is how many steps a side makes before the next has its turn. It is long
// enough for each side to pay for its own batches and checkpoints.
const turn = 1024

// BenchmarkDecide compares decisions with a prepared insert of the same record
// into a table that has only a primary key, and an empty store with a full one.
// The sides take turns, so that the machine's other work slows all alike.
func BenchmarkDecide(b *testing.B) {
	for _, kind := range kinds {
		b.Run(kind.name, func(b *testing.B) {
			empty, full := kind.create(b), kind.create(b)
			fill(b, full)
			db := empty.open(b)
			now := ladder.WithClock(ladder.ClockFunc(func() time.Time { return start.Add(b.Elapsed()) }))
			inEmpty, inFull := engineIn(b, stateless, storeIn(b, db), now), engineIn(b, stateless, full.store(b), now)
			inShop := engineIn(b, shop, kind.create(b).store(b), now)
			sample := decide(b, inEmpty, action("get_orders", "count", 1), ladder.Run).Record

			insert := &side{name: "inserts/s", step: inserting(b, empty.Driver, db, []byte(sample))}
			plain := &side{name: "decisions/s", step: deciding(b, inEmpty, action("get_orders", "count", 1))}
			filled := &side{name: "full-decisions/s", step: deciding(b, inFull, action("get_orders", "count", 1))}
			reading := &side{name: "reading-decisions/s", step: deciding(b, inShop, action("get_orders", "count", 1))}
			charging := &side{name: "budget-decisions/s", step: deciding(b, inShop, action("credit", "amount", 1))}
			sides := []*side{insert, plain, filled, reading, charging}
			steps := 0
			for ; b.Loop(); steps += turn {
				for _, s := range sides {
					began := time.Now()
					for n := range turn {
						s.step(steps + n)
					}
					s.spent += time.Since(began)
				}
			}
			for _, s := range sides {
				b.ReportMetric(float64(steps)/s.spent.Seconds(), s.name)
			}
			b.ReportMetric(insert.spent.Seconds()/plain.spent.Seconds(), "of-insert-rate")
			b.ReportMetric(filled.spent.Seconds()/plain.spent.Seconds(), "full/empty-time")
			b.ReportMetric(float64(len(sample)), "B/record")
			b.ReportMetric(0, "ns/op")
		})
	}
}

const bareInsert = "INSERT INTO bare (body) VALUES ($1)"

func createBare(b *testing.B, driver string, db *sql.DB) {
	columns := "id INTEGER PRIMARY KEY, body BLOB"
	if driver == "pgx" {
		columns = "id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, body bytea"
	}
	execute(b, db, "CREATE TABLE bare ("+columns+")")
}

func inserting(b *testing.B, driver string, db *sql.DB, body []byte) func(int) {
	createBare(b, driver, db)
	insert, err := db.PrepareContext(b.Context(), bareInsert)
	check(b, err)
	return func(int) {
		if _, err := insert.ExecContext(b.Context(), body); err != nil {
			b.Fatal(err)
		}
	}
}

// deciding spreads the action over the 1,000 principals of a full store.
func deciding(b *testing.B, engine *ladder.Engine, a ladder.Action) func(int) {
	return func(n int) {
		a.Principal.ID = "agent-" + strconv.Itoa(n*389%1000)
		if decision, err := engine.Decide(b.Context(), a); !decision.Proceed() {
			b.Fatal(decision.Reason, err)
		}
	}
}
