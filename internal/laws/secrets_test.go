package laws

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// The values of a sensitive argument, fact and update.
// Each is too long to turn up in a hash by chance.
const (
	secretPin   = 482139076512
	secretToken = "tapir-9907-quill"
	secretFee   = 773300912845
)

// copies are the ways in which an action may repeat a secret.
var copies = []func(a *record.Action, secret any){
	func(a *record.Action, secret any) { a.Args["note"] = fmt.Sprint("it is ", secret, ", I think") },
	func(a *record.Action, secret any) { a.Args["n"] = secret },
	func(a *record.Action, secret any) { a.Args["tag"] = fmt.Sprint(secret) },
	func(a *record.Action, secret any) {
		a.Args["ticket"] = strings.Join(strings.Split(fmt.Sprint(secret), ""), " ")
	},
	func(a *record.Action, secret any) { a.Args["more"] = []any{map[string]any{fmt.Sprint(secret): true}} },
	func(a *record.Action, secret any) { a.Args[fmt.Sprint(secret)] = 1 },
	func(a *record.Action, secret any) { a.Facts["total"] = secret },
	func(a *record.Action, secret any) { a.Principal.Attrs["level"] = secret },
	func(a *record.Action, secret any) { a.Resource = fmt.Sprint("vault/", secret) },
	func(a *record.Action, secret any) { a.Description = fmt.Sprint("Uses ", secret) },
	func(a *record.Action, secret any) { a.Reply += fmt.Sprint("\nI used ", secret) },
	func(a *record.Action, secret any) { a.Args["contact"] = fmt.Sprint(secret, "@example.com") },
	func(*record.Action, any) {},
}

// withSecrets gives every action sensitive values and a copy of one, and every
// policy rules, a budget and evidence that read them.
func withSecrets(s scenario) scenario {
	prepared := func(z *zone) *zone {
		z = z.clone()
		for _, name := range actionNames {
			a := z.Actions[name]
			word, number, secret := shape{Type: "string"}, shape{Type: "number"}, shape{Type: "number", Sensitive: true}
			a.Args = merged(map[string]shape{"n": number, "tag": word, "env": word, "file": word, "ticket": word}, a.Args, map[string]shape{"pin": secret, "fee": secret})
			a.Guards = append(slices.Clone(a.Guards), guard{Policy: "byPin", Effect: "warn"})
			z.Actions[name] = a
		}
		z.Reusable["byPin"] = reusable{Budget: &budget{Limit: 3, Amount: "args.pin", Per: "facts.token", Window: "hour"}}
		z.Facts = merged(z.Facts, map[string]fact{
			"token": {shape: shape{Type: "string", Sensitive: true}},
			"drawn": {shape: shape{Type: "number"}, Evidence: []evidence{{Value: "args.pin"}}},
		})
		for _, path := range []string{"args.pin", "facts.drawn", "facts.total"} {
			reads := row{When: &cond{Op: "&&", Of: []*cond{{Op: "has", Path: path}, {Op: ">", Path: path, Value: 1000}}}}
			z.Policies = append(z.Policies, group{ID: "p-" + path, Rules: []rule{{ID: path, Statement: "So.", Severity: "informative", row: reads}}})
		}
		return z
	}
	quoting := func(h host) *host {
		h.Update = merged(h.Update, map[string]standIn{"quote": standIn(fmt.Sprint(secretFee))})
		return &h
	}
	s = scenario{prepared(s.Policy), *quoting(s.Host), slices.Clone(s.Steps)}
	for i, old := range s.Steps {
		switch {
		case old.action() != nil:
			a := *old.action()
			// Retries of one action repeat the same secret in the same way.
			n := len(identity(a)) + len(text(s.Policy))
			a.Args, a.Facts = merged(a.Args, map[string]any{"pin": secretPin}), merged(a.Facts, map[string]any{"token": secretToken})
			a.Principal.Attrs = merged(a.Principal.Attrs)
			copies[n%len(copies)](&a, []any{secretPin, secretToken}[n%2])
			s.Steps[i] = step{Decide: &a}
		case old.Host != nil:
			s.Steps[i].Host = quoting(*old.Host)
		case old.Swap != nil:
			s.Steps[i].Swap = prepared(old.Swap)
		}
	}
	return s
}

// holdsSecret looks past spaces.
func holdsSecret(shown string) bool {
	shown = strings.ReplaceAll(shown, " ", "")
	return slices.ContainsFunc([]any{secretPin, secretToken, secretFee}, func(secret any) bool { return strings.Contains(shown, fmt.Sprint(secret)) })
}

// Whole actions are kept, and the host's checks quote the action in their refusals.
func TestNoSensitiveValueReachesARecordReasonOrReview(t *testing.T) {
	reviews := 0
	property := func(s scenario) string {
		s = withSecrets(s)
		r := mustRig(t, s, ladder.WithWholeActions())
		for i, step := range s.Steps {
			r.do(step)
			reviews += len(r.open)
			if shown := text(r.last.Reason, r.last.RequiredContext, r.last.Questions, r.open); holdsSecret(shown) {
				return fmt.Sprintf("step %d, %s, shows a secret:\n%s", i+1, text(step), shown)
			}
		}
		page, err := r.engine.Journal(context.Background(), ladder.Query{Limit: 1000})
		if err != nil {
			return err.Error()
		}
		for _, sealed := range page.Records {
			if holdsSecret(string(sealed)) {
				return "a secret is in\n" + string(sealed)
			}
		}
		return ""
	}
	forAll(t, 400, 30, property)
	forAllOf(t, dice.heldScenario, 400, 30, property)
	if reviews == 0 {
		t.Error("no review was opened")
	}
}
