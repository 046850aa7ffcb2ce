package examples_test

import (
	"context"
	"fmt"
	"time"

	"github.com/rungs/rungs/ladder"
)

const desk = `
zone: desk
scope: {region: [eu, us]}
facts: {client: {type: string, values: [retail, pro]}}
policies:
  - id: limits
    rules:
      - {id: trading, statement: Trading is allowed., severity: allow, actions: [trade]}
      - {id: note, statement: Large trades are noted., severity: informative, actions: [trade], when: args.amount > 100}
      - id: cap
        statement: Retail trades in the EU stop at 1000.
        severity: hard_block
        derogation_allowed: true
        actions: [trade]
        scope: {region: eu}
        when: args.amount > 1000 && facts.client == "retail"
`

func trade(amount int, facts map[string]any) ladder.Action {
	return ladder.Action{
		Principal: agent, Name: "trade",
		Args: map[string]any{"amount": amount}, Scope: map[string]string{"region": "eu"}, Facts: facts,
	}
}

var retail = map[string]any{"client": "retail"}

// The strongest rule that fires decides, and what no rule covers is blocked.
func Example_decide() {
	engine := newEngine(desk)
	withdraw := ladder.Action{Principal: agent, Name: "withdraw"}
	for _, action := range []ladder.Action{trade(50, retail), trade(500, retail), trade(5000, retail), withdraw} {
		decision := must(engine.Decide(ctx, action))
		fmt.Printf("%s %q %v %q\n", decision.Verdict, decision.Rule, decision.Flags, decision.Reason)
	}
	// Output:
	// allowed "trading" [] ""
	// allowed "note" [warning] "Large trades are noted."
	// blocked "cap" [warning] "Retail trades in the EU stop at 1000."
	// blocked "" [] "No rule allows withdraw."
}

// A missing value never turns a rule off. Decide says what it needs, Check
// makes that an error, and Resolve fetches it, only where it matters.
func Example_missingContext() {
	engine := newEngine(desk)
	fmt.Println(must(engine.Decide(ctx, trade(5000, nil))).RequiredContext)

	_, err := engine.Check(ctx, trade(5000, nil))
	fmt.Println(err)

	fetch := func(_ context.Context, need ladder.Need) (any, error) {
		fmt.Println("fetching", need.Path)
		return "pro", nil
	}
	fmt.Println(must(engine.Resolve(ctx, trade(50, nil), fetch)).Verdict)
	fmt.Println(must(engine.Resolve(ctx, trade(5000, nil), fetch)).Verdict)
	// Output:
	// [{facts.client string [retail pro] cap}]
	// a value is missing: The rule cap could not be checked: it lacks facts.client (a string, one of retail, pro).
	// allowed
	// fetching facts.client
	// allowed
}

// Preview answers "could I?" for a menu. It is no leave to run.
func Example_preview() {
	preview := must(newEngine(desk).Preview(ctx, trade(50, retail)))
	fmt.Println(preview.Verdict, preview.Proceed())
	// Output: allowed false
}

// An override lifts a rule inside a bound, until it expires or is revoked.
func Example_override() {
	engine := newEngine(desk)
	id := must(engine.Override(ctx, ladder.Override{
		Rules: []string{"cap"}, Principal: "agent-7", For: time.Hour,
		By: "head-of-desk", Reason: "Quarter end.",
	}))
	decision := must(engine.Decide(ctx, trade(5000, retail)))
	fmt.Println(decision.Verdict, decision.Flags)

	check(engine.Revoke(ctx, id, "head-of-desk", "Done early."))
	fmt.Println(must(engine.Decide(ctx, trade(5000, retail))).Verdict)
	// Output:
	// allowed [warning override]
	// blocked
}

// In monitor mode a policy stops nothing, and says what it would have done.
func Example_monitor() {
	decision := must(newEngine("mode: monitor"+desk).Decide(ctx, trade(5000, retail)))
	fmt.Println(decision.Verdict, "but would be", decision.Would.Verdict, "by", decision.Would.Rule)
	// Output: allowed but would be blocked by cap
}
