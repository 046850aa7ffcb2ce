package examples_test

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

	"github.com/rungs/rungs/record"
)

func smallRefund() record.Action {
	return record.Action{
		Principal: record.Principal{ID: "agent-7"},
		Name:      "refund",
		Args:      map[string]any{"amount": 80},
	}
}

// sealAllowed does what an engine with this key does when it allows an action.
func sealAllowed(key *ecdsa.PrivateKey, id string, now time.Time, action record.Action) (record.Sealed, string) {
	signer, err := record.NewSigner(key, "shop")
	if err != nil {
		log.Fatal(err)
	}
	digests := record.Digest(&action, nil)
	r := record.Record{
		ID: id, Time: now, Zone: "shop", PolicyVersion: "9f2c4e6a",
		Principal: action.Principal.ID, Action: action.Name, ActionDigest: digests.Action,
		Outcome: record.Outcome{Verdict: record.Allowed, Next: record.Run, Rule: "small-refunds"},
		PrecedenceTrace: []record.Citation{{
			Rule: "small-refunds", Severity: "allow",
			Statement: "Support may refund up to 200.", Rationale: "A review would cost more.",
		}},
	}
	sealed, err := r.Seal(signer, record.Call{Digest: digests.Call})
	if err != nil {
		log.Fatal(err)
	}
	return sealed, r.SignedVerdict
}

func newSigningKey() (*ecdsa.PrivateKey, []byte) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		log.Fatal(err)
	}
	jwks, err := record.JWKS(key.Public())
	if err != nil {
		log.Fatal(err)
	}
	return key, jwks
}

// A tool runs a call only with a signed verdict for that very call, once.
func Example_verifyACall() {
	ctx := context.Background()
	key, jwks := newSigningKey()
	_, token := sealAllowed(key, "cns-1", time.Now(), smallRefund())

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
func Example_auditARecord() {
	key, jwks := newSigningKey()
	sealed, _ := sealAllowed(key, "cns-1", time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC), smallRefund())
	verifier, err := record.NewVerifier(jwks)
	if err != nil {
		log.Fatal(err)
	}

	if _, err := verifier.VerifyRecord(sealed); err != nil {
		log.Fatal(err)
	}
	prose, err := record.Explain(sealed)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(prose)

	_, err = verifier.VerifyRecord(record.Sealed(strings.Replace(string(sealed), "agent-7", "agent-8", 1)))
	fmt.Println(err)
	// Output:
	// At 2027-01-15 12:00:00 UTC, agent-7 attempted refund.
	// It was allowed, under small-refunds.
	//
	// Rules that fired, strongest first:
	//   small-refunds (allow): Support may refund up to 200.
	//     Rationale: A review would cost more.
	//
	// Record cns-1, zone shop, policy 9f2c4e6a.
	// Its hash matches. Its signature was not checked here.
	// the record is not as it was sealed: its hash does not match its content
}

// Verifiers learn a new key before the engine starts to sign with it.
func Example_rotateKeys() {
	ctx := context.Background()
	oldKey, jwks := newSigningKey()
	newKey, _ := newSigningKey()
	verifier, err := record.NewVerifier(jwks)
	if err != nil {
		log.Fatal(err)
	}
	_, token := sealAllowed(newKey, "cns-1", time.Now(), smallRefund())
	fmt.Println(errors.Is(verifier.Verify(ctx, token, smallRefund()), record.ErrUnknownKey))

	both, err := record.JWKS(oldKey.Public(), newKey.Public())
	if err != nil {
		log.Fatal(err)
	}
	if err := verifier.SetKeys(both); err != nil {
		log.Fatal(err)
	}
	fmt.Println(verifier.Verify(ctx, token, smallRefund()))
	// Output:
	// true
	// <nil>
}
