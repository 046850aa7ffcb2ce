package main

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

func features() {
	w, key := scoped(100), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	unsigned, _ := rungsDeciders(w)
	signed, _ := rungsDeciders(w, ladder.WithSigner(key))
	digest := sha256.Sum256([]byte("a token"))
	times := race(
		unsigned.inTurn, signed.inTurn,
		func(int) { must(key.Sign(rand.Reader, digest[:], crypto.SHA256)) },
		eightPhases(), exchange(),
	)
	fmt.Printf("unsigned: %.1f µs; signed: %.1f µs; a bare ES256 signature: %.1f µs\n", times[0], times[1], times[2])
	added := (times[1] - times[0]) / times[2]
	figure("what signing adds, over a bare signature", added)
	fmt.Printf("a decision with a guard in every phase: %.1f µs\n", times[3])
	fmt.Printf("a declare exchange (a refusal, then a verified retry): %.1f µs\n", times[4])
}

func eightPhases() func(int) {
	engine := loadRungs([]byte(`
zone: bench
policies: [{id: p, rules: [{id: refunds, statement: Refunds are allowed., severity: allow, when: args.amount < 1000}]}]
actions:
  refund:
    args: {amount: {type: number, required: true}}
    guards:
      - permission: {profiles: [support]}
      - form: {iban: {type: text, required: true}}
      - require: args.amount <= 500
      - policy: daily
      - policy: fraud
      - check: eligible
      - update: {fee: quote}
      - {approval: {role: lead}, when: args.amount > 200}
reusable:
  daily: {budget: {limit: 1000000000000, amount: args.amount, per: principal.id, window: day}}
  fraud: {smart: fraud}
playbooks: {returns: {tasks: [{id: pay, action: refund}]}}`),
		ladder.WithStore(store.NewMemory()),
		ladder.WithCheck("eligible", func(context.Context, ladder.Call) error { return nil }),
		ladder.WithUpdate("quote", func(context.Context, ladder.Call) (any, error) { return 3, nil }),
		ladder.WithSmart("fraud", func(context.Context, ladder.Call) (ladder.Opinion, error) { return ladder.OpinionPass, nil }))
	refund := ladder.Action{
		Session: "s1", Principal: ladder.Principal{ID: "agent", Roles: []string{"support"}}, Name: "refund", Playbook: "returns",
		Args: map[string]any{"amount": 80, "iban": "XX00"}, SetBy: map[string]ladder.Source{"iban": ladder.ByPerson},
	}
	return func(int) { proceed(engine, refund) }
}

func exchange() func(int) {
	engine := loadRungs([]byte(`
zone: bench
default: allow
facts: {target: {type: string, values: [staging, production], ask: "Which environment is this?", evidence: [{value: args.env}]}}
policies:
  - id: p
    fallback: block
    rules: [{id: staging, statement: Migrations run on staging., severity: hard_block, when: facts.target == "production"}]`))
	first := ladder.Action{Session: "s1", Principal: ladder.Principal{ID: "agent"}, Name: "migrate", Args: map[string]any{"env": "staging"}}
	retry := first
	retry.Reply = "I checked.\n```openlatch-declare\ntarget: staging\n```\n"
	return func(int) {
		if len(must(engine.Decide(context.Background(), first)).Questions) == 0 {
			panic("the first attempt was not asked")
		}
		proceed(engine, retry)
	}
}
