package examples_test

import (
	"fmt"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/record"
)

const changes = `
zone: ops
default: allow
ask: {behavior: hold}
facts:
  approved:
    type: bool
    ask: Is the change ticket approved?
    about: args.ticket
    evidence: [{from: get_ticket, about: args.id, value: result.approved, max_age: 1h}]
policies:
  - id: changes
    rules:
      - {id: ticket, statement: Deploys need an approved ticket., severity: hard_block, actions: [deploy], when: "!facts.approved"}
`

func newDeploy() ladder.Action {
	return ladder.Action{Session: "s1", Principal: agent, Name: "deploy", Args: map[string]any{"ticket": "T-1"}}
}

// Where the host knows the fact, the rule settles it and nobody is asked.
func Example_rung1Rule() {
	deploy := newDeploy()
	deploy.Facts = map[string]any{"approved": false}
	decision := must(newEngine(changes).Decide(ctx, deploy))
	fmt.Println(decision.Verdict, decision.Rung)
	// Output: blocked rule
}

// The Classifier names the kind of an unknown tool, and the rules decide.
func Example_rung2Classifier() {
	engine := newEngine(`
zone: crm
default: allow
policies: [{id: data, rules: [{id: keep, statement: Nothing is deleted., severity: hard_block, kinds: [delete]}]}]
`, ladder.WithClassifier(classify.New()))
	for _, tool := range []string{"list_contacts", "delete_contact", "frobnicate"} {
		decision := must(engine.Decide(ctx, ladder.Action{Principal: agent, Name: tool}))
		fmt.Println(tool, decision.Verdict, decision.Rung, decision.Flags)
	}
	// Output:
	// list_contacts allowed classifier [guessed_kind]
	// delete_contact blocked classifier [guessed_kind]
	// frobnicate approval_required rule []
}

// The agent is asked, and its answer is checked against a result that the host reported.
func Example_rung3Declaration() {
	engine, deploy := newEngine(changes), newDeploy()
	refusal := must(engine.Decide(ctx, deploy))
	fmt.Println(refusal.Reason)

	lookUp := must(engine.Decide(ctx, ladder.Action{
		Session: "s1", Principal: agent, Name: "get_ticket", Args: map[string]any{"id": "T-1"},
	}))
	check(engine.Report(ctx, ladder.Report{
		Decision: lookUp.ID, Outcome: ladder.Done, Result: map[string]any{"approved": true},
	}))

	deploy.Reply = "I looked it up.\n```openlatch-declare\napproved: true\n```"
	decision := must(engine.Decide(ctx, deploy))
	fmt.Println(decision.Verdict, decision.Rung, decision.Flags)
	// Output:
	// Rule ticket: Deploys need an approved ticket.
	// The action did not run. Answer truthfully, and leave blank what you do not know:
	// - approved (true or false): Is the change ticket approved?
	// Fill in this block, then retry the same action unchanged:
	// ```openlatch-declare
	// approved:
	// ```
	// allowed declaration [verified]
}

// An answer that nothing confirms ends with a person, whose answer stands.
func Example_rung4Fallback() {
	engine, deploy := newEngine(changes), newDeploy()
	deploy.Declaration = map[string]any{"approved": true}
	var decision ladder.Decision
	for range 3 {
		decision = must(engine.Decide(ctx, deploy))
		fmt.Println(decision.Verdict, decision.Next, decision.Rung)
	}
	check(engine.Answer(ctx, decision.Review, ladder.Answer{By: lead, Approve: true, Reach: ladder.ReachSimilar}))
	decision = must(engine.Decide(ctx, deploy))
	fmt.Println(decision.Verdict, decision.Flags)

	page := must(engine.Records(ctx, ladder.Query{Flag: record.FlagException, Next: ladder.Run}))
	fmt.Println(len(page.Records), "ran on a standing approval")
	// Output:
	// blocked refuse declaration
	// blocked refuse declaration
	// approval_required wait fallback
	// allowed [exception]
	// 1 ran on a standing approval
}
