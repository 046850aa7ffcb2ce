package sqlstore_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store/sqlstore"
)

// refund starts anew, as a hook does, and decides on one refund.
func refund(ctx context.Context, policy *ladder.Policy, path string, amount int) (ladder.Decision, error) {
	db, err := sql.Open("sqlite", path) // or "pgx", with a PostgreSQL address
	if err != nil {
		return ladder.Decision{}, err
	}
	defer db.Close()
	durable, err := sqlstore.New(ctx, db)
	if err != nil {
		return ladder.Decision{}, err
	}
	engine, err := ladder.New(policy, ladder.WithStore(durable))
	if err != nil {
		return ladder.Decision{}, err
	}
	return engine.Decide(ctx, ladder.Action{
		Session: "s1", Principal: ladder.Principal{ID: "agent-7"}, Name: "refund", Args: map[string]any{"amount": amount},
	})
}

// A budget outlives the engine that charged it.
func Example() {
	policy, err := ladder.Parse([]byte(`
zone: shop
default: allow
actions: {refund: {guards: [{policy: refunds}]}}
reusable: {refunds: {budget: {limit: 100, amount: args.amount, window: session}}}
`))
	if err != nil {
		log.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "rungs")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	for range 2 {
		decision, err := refund(context.Background(), policy, filepath.Join(folder, "rungs.db"), 60)
		fmt.Println(decision.Verdict, err)
	}
	// Output:
	// allowed <nil>
	// blocked <nil>
}
