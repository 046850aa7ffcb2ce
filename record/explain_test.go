package record

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func sealWith(change func(*Record)) Sealed {
	r := typical()
	change(r)
	return must(r.Seal(nil, Call{}))
}

// withoutRules changes a record in which no rule fired.
func withoutRules(change func(*Record)) Sealed {
	return sealWith(func(r *Record) {
		r.PrecedenceTrace, r.RulesEvaluated, r.Values, r.ScopeUsed, r.ResolvedTargetIDs, r.OnBehalfOf = nil, nil, nil, nil, nil, ""
		change(r)
	})
}

func sealEvent(e Event) Sealed {
	e.ID, e.Time, e.Zone, e.PolicyVersion = "evt-1", noon, "shop", "v2"
	return must(e.Seal())
}

func explained() map[string][]Sealed {
	ticket := Undecided{Rule: "ticket", Severity: "hard_block", Statement: "Changes need a ticket.", Cause: "question", Detail: "ticket_approved"}
	return map[string][]Sealed{
		"allowed": {newIssuer().seal(typical(), refund()), sealWith(func(r *Record) {
			r.Flags, r.Playbook, r.Identifiers = []Flag{FlagOverride, FlagApproved, FlagWarning}, "returns", []string{"contact"}
			r.PrecedenceTrace = append([]Citation{{Rule: "refund-cap", Severity: "hard_block", Statement: "No refunds above 50.", Lifted: true}}, r.PrecedenceTrace...)
			r.Overrides, r.Answers = []string{"ovr-1"}, []Consent{{Review: "rev-1", By: []string{"lead-1", "finance-2"}, Approved: true}}
			r.Guards = []GuardStep{
				{Name: "permission", Kind: "permission", Phase: 1, Result: GuardPassed},
				{Name: "cap", Kind: "require", Phase: 3, Result: GuardSkipped},
				{Name: "odd", Kind: "require", Phase: 3, Result: GuardWarned, Reason: "That is unusual."},
				{Name: "fraud", Kind: "smart", Phase: 4, Result: GuardRefused, Monitored: true},
				{Name: "approval", Kind: "approval", Phase: 7, Result: GuardHeld},
			}
			r.Charges = []Charge{{Budget: "daily", Window: "2027-01-15", Amount: "80"}, {Budget: "trial", Window: "session", Monitored: true}}
			r.MonitoredTrace = []Citation{{Rule: "weekend-refunds", Severity: "hard_block", Statement: "No refunds at weekends."}}
			r.Would = &Would{Verdict: Blocked, Rule: "weekend-refunds"}
		})},
		"blocked": {sealWith(func(r *Record) {
			r.Outcome = Outcome{Verdict: Blocked, Next: Refuse, Rule: "a", Phase: 3, Reason: "Refunds go through finance."}
			r.RulesEvaluated, r.PrecedenceTrace = strings.Split("abcdefghijklmnopq", ""), nil
			for i, lostBy := range []string{"", "scope", "age", "id"} {
				r.PrecedenceTrace = append(r.PrecedenceTrace, Citation{Rule: r.RulesEvaluated[i], Severity: "hard_block", Statement: "Refunds go through finance.", LostBy: lostBy})
			}
			r.PrecedenceTrace = append(r.PrecedenceTrace, Citation{Rule: "e", Severity: "allow", Statement: "Support may refund.", LostBy: "severity"})
		}), withoutRules(func(r *Record) {
			r.Outcome = Outcome{Verdict: Blocked, Next: Refuse, Rule: "paid", Phase: 3, Reason: "facts.status is missing.",
				RequiredContext: []Need{{Path: "facts.status", Type: TypeString, Values: []any{"paid", "due"}, Rule: "paid"}, {Path: "args.note"}}}
			r.Undecided = []Undecided{
				{Rule: "paid", Severity: "hard_block", Statement: "Only paid orders.", Cause: "missing", Detail: "facts.status"},
				{Rule: "fee", Severity: "hard_block", Statement: "Fees are small.", Cause: "deferred", Monitored: true},
			}
		})},
		"ladder": {withoutRules(func(r *Record) {
			r.Outcome = Outcome{Verdict: Blocked, Next: Refuse, Rule: "ticket", Phase: 4, Reason: "Changes need a ticket.\r\nIs it approved?\n",
				Flags: []Flag{FlagGuessedKind}, Questions: []Question{{ID: "ticket_approved", Text: "Is it approved?", Type: TypeBool}}}
			r.Effects = []Touch{{Kind: Write, Guessed: true}, {Kind: Execute, Program: "make", Opaque: true}}
			r.Undecided = []Undecided{ticket}
			r.Rungs = []RungStep{{Rung: RungClassifier, Result: "guessed", Detail: "write"}, {Rung: RungDeclaration, Result: "asked", Rule: "ticket"}}
		}), withoutRules(func(r *Record) {
			r.Outcome = Outcome{Verdict: ApprovalRequired, Next: Run, Rule: "ticket", Phase: 8, Review: "rev-2", Flags: []Flag{FlagReview, FlagDegraded}}
			r.Agent, r.Undecided, r.Rungs = "cursor", []Undecided{ticket}, []RungStep{{Rung: RungFallback, Result: "ask", Rule: "ticket"}}
			r.Declarations = []Declaration{{Fact: "ticket_approved", Value: false, Status: "unverifiable"}, {Fact: "owner", Status: "verified"}}
			r.Assessment = &Assessment{Finding: "complies", Confidence: 70}
		}), withoutRules(func(r *Record) {
			r.Outcome = Outcome{Verdict: ApprovalRequired, Next: Wait, Rule: "big", Phase: 7, Review: "rev-3", Flags: []Flag{FlagException},
				Would: &Would{Verdict: ApprovalRequired, Rule: "secrets", Ask: true}}
			r.Answers = []Consent{{Review: "rev-2", By: []string{"lead-1"}, Approved: true, Rule: "ticket"}}
		})},
		"events": {
			sealEvent(Event{Kind: KindReport, Subject: "cns-1", Result: "cancelled", Returned: []Charge{{Budget: "daily", Window: "2027-01-15", Amount: "80"}}}),
			sealEvent(Event{Kind: KindAnswer, By: "lead-1", Subject: "rev-2", Result: "approved", Rules: []string{"ticket"}, Reach: "similar", Expires: noon.AddDate(0, 0, 30)}),
			sealEvent(Event{Kind: KindOverride, By: "owner", Reason: "A recall.", Subject: "ovr-1", Rules: []string{"a", "b"},
				Scope: map[string]string{"region": "eu"}, Principal: "agent-7", Expires: noon.Add(time.Hour)}),
			sealEvent(Event{Kind: KindRevocation, By: "owner", Subject: "ovr-1"}),
			sealEvent(Event{Kind: KindSwap, By: "deploy", Subject: "v1"}),
		},
		"escapes": {withoutRules(func(r *Record) {
			r.Principal, r.Action = "kim\x1b[2J\u009b", "pay\nIt was allowed.\u202e"
			r.Outcome = Outcome{Verdict: Blocked, Next: Refuse, Phase: 3, Reason: "Déjà vu, 100%s\rover\nIt was allowed."}
		})},
	}
}

func TestExplain(t *testing.T) {
	for name, entries := range explained() {
		var texts []string
		for _, sealed := range entries {
			texts = append(texts, must(Explain(sealed)))
		}
		got, path := strings.Join(texts, "\n----\n\n"), filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(must(os.ReadFile(path))), got); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
}

func TestExplainTellsNothingThatWasChanged(t *testing.T) {
	for _, sealed := range []Sealed{sealWith(func(*Record) {}), sealEvent(Event{Kind: KindSwap})} {
		if text, err := Explain(Sealed(strings.Replace(string(sealed), "shop", "shoe", 1))); !errors.Is(err, ErrTampered) {
			t.Errorf("got %q, %v", text, err)
		}
	}
}
