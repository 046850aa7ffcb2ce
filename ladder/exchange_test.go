package ladder_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const ticketPolicy = `
zone: z
default: allow
ask: {behavior: pass_and_review}
facts:
  approved:
    type: bool
    ask: Is the ticket approved?
    about: args.ticket
    evidence: [{from: get_ticket, about: args.id, value: result.approved}]
policies:
  - id: changes
    rules: [{id: ticket, statement: Deploys need a ticket., severity: hard_block, actions: [deploy], when: "!facts.approved"}]
`

const yes = "```openlatch-declare\napproved: yes\n```"

func deploy(ticket, reply string) ladder.Action {
	a := action("deploy", object{"ticket": ticket})
	a.Reply = reply
	return a
}

func lookUp(t *testing.T, decides, reports *ladder.Engine, ticket string, approved bool) {
	t.Helper()
	get := action("get_ticket", object{"id": ticket})
	get.ID = "get-" + ticket
	decide(t, decides, get, ladder.Run)
	report := ladder.Report{Session: get.Session, ID: get.ID, Outcome: ladder.Done, Result: object{"approved": approved}}
	if err := reports.Report(t.Context(), report); err != nil {
		t.Fatal(err)
	}
}

// fallBack takes a deploy through both refusals, to the review that it runs under.
func fallBack(t *testing.T, engine *ladder.Engine, ticket, reply string) ladder.Decision {
	t.Helper()
	decide(t, engine, deploy(ticket, ""), ladder.Refuse)
	decide(t, engine, deploy(ticket, reply), ladder.Refuse)
	return decide(t, engine, deploy(ticket, reply), ladder.Run)
}

func TestTwoEnginesTakeTurnsInOneExchange(t *testing.T) {
	shared := ladder.WithStore(store.NewMemory())
	a, b := newEngine(t, ticketPolicy, shared), newEngine(t, ticketPolicy, shared)

	decide(t, a, deploy("T-1", ""), ladder.Refuse)
	lookUp(t, b, a, "T-1", true)
	if d := decide(t, b, deploy("T-1", yes), ladder.Run); !d.Has(record.FlagVerified) {
		t.Errorf("flags: %v, want verified", d.Flags)
	}

	decide(t, a, deploy("T-2", ""), ladder.Refuse)
	decide(t, b, deploy("T-2", yes), ladder.Refuse)
	ran := decide(t, a, deploy("T-2", ""), ladder.Run)
	if got := open(t, ran.Record).Declarations; len(got) != 1 || got[0].Value != true || got[0].Status != "unverifiable" {
		t.Errorf("the third attempt remembers %v", got)
	}
	approve(t, b, ran.Review)
	if d := decide(t, a, deploy("T-2", ""), ladder.Run); !d.Has(record.FlagException) {
		t.Errorf("flags: %v, want exception", d.Flags)
	}
}

func TestProposals(t *testing.T) {
	var engine *ladder.Engine
	tickets := 0
	answered := func(n int, reply string, approved bool) {
		t.Helper()
		for range n {
			tickets++
			review := fallBack(t, engine, fmt.Sprint("T-", tickets), reply).Review
			if err := engine.Answer(t.Context(), review, ladder.Answer{By: lead, Approve: approved}); err != nil {
				t.Fatal(err)
			}
		}
	}
	proposed := func(when string, want int) {
		t.Helper()
		got, err := engine.Proposals(t.Context())
		if err != nil || len(got) != want || want == 1 && (got[0].Policy != "changes" || got[0].Approved != 20) {
			t.Errorf("%s: Proposals = %v, %v; want %d", when, got, err, want)
		}
	}
	for name, spoil := range map[string]func(){
		"a denial":       func() { answered(1, yes, false) },
		"no declaration": func() { answered(1, "", true) },
		"a contradiction": func() {
			lookUp(t, engine, engine, "lie", false)
			decide(t, engine, deploy("lie", ""), ladder.Refuse)
			decide(t, engine, deploy("lie", yes), ladder.Refuse)
		},
		"the owner's consent": func() {
			accepted := strings.Replace(ticketPolicy, "  - id: changes", "  - id: changes\n    declarations_decide: true", 1)
			if err := engine.Swap(t.Context(), parse(t, accepted), "owner", "Proposed."); err != nil {
				t.Fatal(err)
			}
		},
	} {
		engine = newEngine(t, ticketPolicy)
		answered(19, yes, true)
		proposed("after 19", 0)
		answered(1, yes, true)
		proposed("after 20", 1)
		if d := fallBack(t, engine, "next", yes); d.Verdict != ladder.ApprovalRequired {
			t.Errorf("a proposal applied by itself: %s", d.Verdict)
		}
		spoil()
		proposed("after "+name, 0)
	}
}

func TestEachWayToRunUnprovedCanBeListed(t *testing.T) {
	engine := newEngine(t, `
zone: z
default: allow
ask: {behavior: pass_and_review}
policies:
  - {id: kinds, rules: [{id: deletes, statement: S., severity: hard_block, actions: [peek], kinds: [delete]}]}
  - {id: passing, rules: [{id: a, statement: S., severity: hard_block, actions: [pass], assess: "Rude?"}]}
  - {id: holding, ask_behavior: hold, rules: [{id: b, statement: S., severity: hard_block, actions: [hold], assess: "Rude?"}]}
  - {id: trusting, declarations_decide: true, rules: [{id: c, statement: S., severity: hard_block, actions: [word], assess: "Rude?"}]}
`, ladder.WithAgent("script", ladder.Abilities{}),
		ladder.WithClassifier(ladder.ClassifierFunc(func(context.Context, ladder.Action) (string, error) { return record.Read, nil })))

	decide(t, engine, action("plain", nil), ladder.Run)
	decide(t, engine, action("peek", nil), ladder.Run)
	for _, name := range []string{"pass", "hold", "word"} {
		a := action(name, nil)
		a.Agent, a.Declaration = "script", object{"assessment": "complies", "confidence": 90}
		decide(t, engine, a, ladder.Refuse)
		decide(t, engine, a, ladder.Run)
	}
	for flag, want := range map[record.Flag]string{
		record.FlagGuessedKind: "peek ", record.FlagReview: "hold pass ", record.FlagDegraded: "hold ", record.FlagUnverified: "word ",
	} {
		page, err := engine.Records(t.Context(), ladder.Query{Flag: flag, Next: ladder.Run})
		got := ""
		for _, sealed := range page.Records {
			got += open(t, sealed).Action + " "
			if prose, err := record.Explain(sealed); err != nil || !strings.Contains(prose, "UNPROVED") && !strings.Contains(prose, "Classifier's guess") {
				t.Errorf("%s: Explain = %q, %v", flag, prose, err)
			}
		}
		if err != nil || got != want {
			t.Errorf("%s lists %q, %v; want %q", flag, got, err, want)
		}
	}
}
