package record

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"testing"
	"time"
)

var noon = time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func refund() Action {
	return Action{
		Principal: Principal{ID: "agent-7", Roles: []string{"support"}, OnBehalfOf: &Principal{ID: "u-12"}},
		Name:      "refund", Resource: "order-42",
		Args:  map[string]any{"amount": 80, "order_id": "order-42"},
		Scope: map[string]string{"region": "eu"},
	}
}

// typical returns a record of about 1 kB, which allows refund().
func typical() *Record {
	return &Record{
		ID: "cns-01k7q3v9x2m4n6p8r0s1t3v5w7", Time: noon.Add(123456789), Zone: "shop", PolicyVersion: "9f2c4e6a8b0d1f3e5a7c9b1d3f5e7a9c",
		Principal: "agent-7", OnBehalfOf: "u-12", Session: "s1", Action: "refund", ActionDigest: Digest(new(refund()), nil).Action,
		Effects:   []Touch{{Kind: Write, Resource: "order-42"}},
		ScopeUsed: map[string]string{"region": "eu", "tier": "gold"}, ResolvedTargetIDs: []string{"support"},
		Values:         []Value{{"args.amount", 80}},
		Outcome:        Outcome{Verdict: Allowed, Next: Run, Rule: "small-refunds", Rung: RungRule, Phase: 8},
		RulesEvaluated: []string{"refund-cap", "small-refunds", "weekend-refunds"},
		CitedEntryIDs:  []string{"small-refunds"}, CitedRuleVersionIDs: []string{"1a3c5e7f9b0d2f4a6c8e0b1d3f5a7c9e"},
		DominatingRuleID: "small-refunds",
		PrecedenceTrace: []Citation{{
			Rule: "small-refunds", Severity: "allow", Statement: "Support may refund up to 200 without asking anyone.",
			Rationale: "Agreed with the auditors, since a review costs more than the refund.",
		}},
	}
}

// An issuer stands in for an engine.
type issuer struct {
	key       *ecdsa.PrivateKey
	signer    *Signer
	jwks      []byte
	digestKey []byte
}

func newIssuer() issuer { return issuerWith(newKey()) }

func issuerWith(key *ecdsa.PrivateKey) issuer {
	return issuer{key: key, signer: must(NewSigner(key, "shop")), jwks: must(JWKS(crypto.PublicKey(&key.PublicKey)))}
}

func (i issuer) seal(r *Record, a Action) Sealed {
	return must(r.Seal(i.signer, Call{Digest(&a, i.digestKey).Call, Redact(a.Resource)}))
}

func (i issuer) token(changes ...func(*Record)) string {
	r := typical()
	for _, change := range changes {
		change(r)
	}
	i.seal(r, refund())
	return r.SignedVerdict
}

func at(now time.Time) VerifierOption { return WithClock(func() time.Time { return now }) }

func (i issuer) verifier(options ...VerifierOption) *Verifier {
	return must(NewVerifier(i.jwks, append([]VerifierOption{at(noon)}, options...)...))
}

// wantAllocs takes the best of several runs, since the race detector makes
// pools drop what they hold.
func wantAllocs(t *testing.T, name string, most float64, f func()) {
	t.Helper()
	best := testing.AllocsPerRun(1, f)
	for range 30 {
		best = min(best, testing.AllocsPerRun(1, f))
	}
	if best > most {
		t.Errorf("%s allocates %v times, want at most %v", name, best, most)
	}
}
