package record_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/record"
)

const smallRefunds = `
zone: shop
policies:
  - id: refunds
    rules:
      - {id: small-refunds, statement: Support may refund up to 200., rationale: A review would cost more., severity: allow, when: args.amount <= 200}
`

var (
	ctx         = context.Background()
	smallRefund = ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund", Args: map[string]any{"amount": 80}}
)

// must stands in for a real program's handling of errors.
func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func newEngine(options ...ladder.Option) *ladder.Engine {
	return must(ladder.New(must(ladder.Parse([]byte(smallRefunds))), options...))
}

func newSigningKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

// A tool runs a call only with a signed verdict for that very call, once.
func ExampleVerifier_Verify() {
	key := newSigningKey()
	engine := newEngine(ladder.WithSigner(key))
	token := must(engine.Decide(ctx, smallRefund)).SignedVerdict

	jwks := must(record.JWKS(key.Public()))
	verifier, err := record.NewVerifier(jwks, record.WithIssuer("shop"))
	if err != nil {
		log.Fatal(err)
	}
	for _, amount := range []int{8000, 80, 80} {
		err := verifier.Verify(ctx, token, record.Action{
			Principal: record.Principal{ID: "agent-7"},
			Name:      "refund",
			Args:      map[string]any{"amount": amount},
		})
		fmt.Println(amount, err)
	}
	// Output:
	// 8000 signed verdict refused (mismatch): it is for other args, scope or resource
	// 80 <nil>
	// 80 signed verdict refused (spent): it was used before
}

// An auditor checks a stored record, however old, and reads it as prose.
func ExampleVerifier_VerifyRecord() {
	key, clock := newSigningKey(), laddertest.NewClock(time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC))
	engine := newEngine(ladder.WithSigner(key), ladder.WithClock(clock))
	id := must(engine.Decide(ctx, smallRefund)).ID
	sealed := must(engine.Record(ctx, id))
	verifier := must(record.NewVerifier(must(record.JWKS(key.Public()))))

	if _, err := verifier.VerifyRecord(sealed); err != nil {
		log.Fatal(err)
	}
	prose, err := record.Explain(sealed)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(strings.NewReplacer(id, "cns-…", engine.Policy().Version(), "pv-…").Replace(prose))

	_, err = verifier.VerifyRecord(record.Sealed(strings.Replace(string(sealed), "agent-7", "agent-8", 1)))
	fmt.Println(err)
	// Output:
	// At 2027-01-15 12:00:00 UTC, agent-7 attempted refund.
	// It was allowed, under small-refunds.
	//
	// What it does:
	//   an effect of unknown kind (not all of it could be read)
	//
	// Rules that fired, strongest first:
	//   small-refunds (allow): Support may refund up to 200.
	//     Rationale: A review would cost more.
	//
	// What the conditions read:
	//   args.amount = 80
	//
	// Record cns-…, zone shop, policy pv-….
	// Its hash matches. Its signature was not checked here.
	// the record is not as it was sealed: its hash does not match its content
}

// Verifiers learn a new key before the engine starts to sign with it.
func ExampleVerifier_SetKeys() {
	oldKey, newKey := newSigningKey(), newSigningKey()
	verifier := must(record.NewVerifier(must(record.JWKS(oldKey.Public()))))
	token := must(newEngine(ladder.WithSigner(newKey)).Decide(ctx, smallRefund)).SignedVerdict
	fmt.Println(errors.Is(verifier.Verify(ctx, token, smallRefund), record.ErrUnknownKey))

	both, err := record.JWKS(oldKey.Public(), newKey.Public())
	if err != nil {
		log.Fatal(err)
	}
	if err := verifier.SetKeys(both); err != nil {
		log.Fatal(err)
	}
	fmt.Println(verifier.Verify(ctx, token, smallRefund))
	// Output:
	// true
	// <nil>
}

// A customer checks that their record is in the journal, without seeing any other.
func ExampleVerifier_VerifyInclusion() {
	key := newSigningKey()
	engine := newEngine(ladder.WithSigner(key))
	mine, other := must(engine.Decide(ctx, smallRefund)), must(engine.Decide(ctx, smallRefund))
	checkpoint := must(engine.Checkpoint(ctx))
	proof := must(engine.ProveInclusion(ctx, mine.ID, checkpoint))

	verifier := must(record.NewVerifier(must(record.JWKS(key.Public()))))
	fmt.Println(verifier.VerifyInclusion(checkpoint, mine.Record, proof))
	fmt.Println(errors.Is(verifier.VerifyInclusion(checkpoint, other.Record, proof), record.ErrProof))
	// Output:
	// <nil>
	// true
}
