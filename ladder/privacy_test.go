package ladder_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

// shown returns a decision's record with its token's claims decoded.
func shown(t *testing.T, d ladder.Decision) string {
	t.Helper()
	claims, err := base64.RawURLEncoding.DecodeString(strings.Split(d.SignedVerdict, ".")[1])
	if err != nil {
		t.Fatal(err)
	}
	return string(d.Record) + string(claims)
}

func TestASensitiveValueIsInNoRecordReasonOrReview(t *testing.T) {
	const pin, iban = "918273645", "XX00walrus"
	engine := newEngine(t, `
zone: z
default: allow
facts: {copy: {type: int, evidence: [{value: args.pin}]}}
actions:
  pay:
    resource: '"acct-" + args.iban.upperAscii()'
    args: {pin: {type: int, sensitive: true}}
    guards:
      - form: {iban: {type: text, sensitive: true}}
      - require: args.pin > 0 && facts.copy > 0
      - policy: b
      - {check: c, effect: ask}
reusable: {b: {budget: {limit: 1e15, amount: args.pin * 10, window: session}}}
`, ladder.WithDigestKey(digestKey), ladder.WithWholeActions(), ladder.WithSigner(newKey(t)), ladder.WithStore(store.NewMemory()),
		ladder.WithCheck("c", func(context.Context, ladder.Call) error { return ladder.Refusal("Unknown account " + iban) }))

	for _, resource := range []string{"", "bank/" + iban} {
		pay := action("pay", object{"pin": json.Number(pin), "iban": iban, "memo": "to " + iban, "note": "otter"})
		pay.Resource, pay.Reply, pay.SetBy = resource, "The pin is "+pin, map[string]ladder.Source{"iban": ladder.ByPerson}
		held := decide(t, engine, pay, ladder.Wait)
		reviews, err := engine.Reviews(t.Context(), "")
		review, _ := json.Marshal(reviews)
		approve(t, engine, held.Review)
		ran := decide(t, engine, pay, ladder.Run)

		for where, text := range map[string]string{"review": string(review), "held record": shown(t, held), "record": shown(t, ran)} {
			if text = strings.ToLower(text + held.Reason); strings.Contains(text, pin) || strings.Contains(text, "walrus") {
				t.Errorf("the %s or the reason has a sensitive value: %s", where, text)
			}
			if err != nil || !strings.Contains(text, "otter") {
				t.Errorf("the %s lacks the rest of the action (%v): %s", where, err, text)
			}
		}
	}
}

func TestAHostsReasonIsNeverRecorded(t *testing.T) {
	for _, reason := range []string{"Already refunded.", "No refunds for a Walrus."} {
		engine := newEngine(t, "{zone: z, default: allow, actions: {pay: {guards: [{check: c}]}}}",
			ladder.WithCheck("c", func(context.Context, ladder.Call) error { return ladder.Refusal(reason) }))
		d := decide(t, engine, action("pay", object{"items": []any{"one large walrus"}}), ladder.Refuse)
		if !strings.Contains(d.Reason, reason) || strings.Contains(string(d.Record), reason) {
			t.Errorf("reason %q; record %s", d.Reason, d.Record)
		}
	}
}

func TestAnAddressIsRecordedWithoutItsSecrets(t *testing.T) {
	engine, fetch := newEngine(t, capPolicy, ladder.WithSigner(newKey(t))), action("fetch", nil)
	fetch.Resource = "https://me:otter@example.com/a?key=otter"
	if text := shown(t, decide(t, engine, fetch, ladder.Run)); strings.Contains(text, "otter") || !strings.Contains(text, `"https://example.com"`) {
		t.Error(text)
	}
}
