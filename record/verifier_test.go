package record

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
)

func wantRefusal(t *testing.T, name string, err error, want Refusal) {
	t.Helper()
	if got, _ := errors.AsType[Refusal](err); got != want || (err == nil) != (want == "") {
		t.Errorf("%s: got %v, want %q", name, err, string(want))
	}
}

const accepted Refusal = ""

func joseToken(algorithm jose.SignatureAlgorithm, key any, id, payload string) string {
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, new(jose.SignerOptions).WithHeader("kid", id)))
	return must(must(signer.Sign([]byte(payload))).CompactSerialize())
}

func TestRefusedTokens(t *testing.T) {
	engine := newIssuer()
	token, id := engine.token(), must(publicJWK(engine.key.Public())).KeyID
	parts := strings.Split(token, ".")
	payload := string(must(base64url.DecodeString(parts[1])))
	elsewhere := engine
	elsewhere.signer = must(NewSigner(engine.key, "staging"))
	next := func(verdict Verdict, next Next) string {
		return engine.token(func(r *Record) { r.Verdict, r.Next = verdict, next })
	}
	issued := func(from time.Duration) string { return engine.token(func(r *Record) { r.Time = noon.Add(from) }) }

	verifier := engine.verifier(WithIssuer("shop"))
	for name, c := range map[string]struct {
		token string
		want  Refusal
	}{
		"empty":           {"", ErrUnsigned},
		"rubbish":         {"a.b", ErrMalformedToken},
		"no header":       {"..", ErrMalformedToken},
		"padded":          {token + "==", ErrMalformedToken},
		"a line break":    {token + "\n", ErrMalformedToken},
		"another JWT":     {joseToken(jose.ES256, engine.key, id, `{"sub":"agent-7"}`), ErrMalformedToken},
		"alg none":        {base64url.EncodeToString([]byte(`{"alg":"none"}`)) + "." + parts[1] + ".", ErrAlgorithm},
		"HS256":           {joseToken(jose.HS256, engine.jwks, id, payload), ErrAlgorithm},
		"an unknown key":  {newIssuer().token(), ErrUnknownKey},
		"another's kid":   {joseToken(jose.ES256, newKey(), id, payload), ErrSignature},
		"no signature":    {parts[0] + "." + parts[1] + ".", ErrSignature},
		"another issuer":  {elsewhere.token(), ErrIssuer},
		"blocked":         {next(Blocked, Refuse), ErrNotAllowed},
		"held":            {next(ApprovalRequired, Wait), ErrNotAllowed},
		"prompted":        {next(ApprovalRequired, Prompt), ErrNotAllowed},
		"60 seconds old":  {issued(-60 * time.Second), ErrExpired},
		"6 seconds early": {issued(6 * time.Second), ErrNotYetValid},
	} {
		wantRefusal(t, name, verifier.Verify(t.Context(), c.token, refund()), c.want)
	}
	wantRefusal(t, "the same id, after all that", verifier.Verify(t.Context(), token, refund()), accepted)
	wantRefusal(t, "a second use", verifier.Verify(t.Context(), token, refund()), ErrSpent)
	for _, token := range []string{issued(-59 * time.Second), issued(5 * time.Second), next(ApprovalRequired, Run), elsewhere.token()} {
		wantRefusal(t, "just inside", engine.verifier().Verify(t.Context(), token, refund()), accepted)
	}
}

func TestATokenIsForOneCall(t *testing.T) {
	engine := newIssuer()
	token, verifier := engine.token(), engine.verifier()
	for _, c := range []struct {
		want   string
		change func(*Action)
	}{
		{"another principal", func(a *Action) { a.Principal.ID = "agent-8" }},
		{"on_behalf_of", func(a *Action) { a.Principal.OnBehalfOf.ID = "u-13" }},
		{"on_behalf_of", func(a *Action) { a.Principal.OnBehalfOf = nil }},
		{"another action", func(a *Action) { a.Name = "pay" }},
		{"another resource", func(a *Action) { a.Resource = "order-43" }},
		{"resource", func(a *Action) { a.Resource = "" }},
		{"args", func(a *Action) { a.Args["amount"] = json.Number("80.0000000000000001") }},
		{"args", func(a *Action) { a.Args["amount"] = "80" }},
		{"args", func(a *Action) { a.Args["extra"] = nil }},
		{"scope", func(a *Action) { a.Scope["region"] = "us" }},
		{"64", func(a *Action) { a.Args["self"] = a.Args }},
	} {
		call := refund()
		c.change(&call)
		if err := verifier.Verify(t.Context(), token, call); !errors.Is(err, ErrMismatch) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want a mismatch about %s", err, c.want)
		}
	}
	call := refund()
	call.Args["amount"], call.Principal.Roles, call.Playbook = 80.0, nil, "returns"
	wantRefusal(t, "the same call in other words", verifier.Verify(t.Context(), token, call), accepted)
}

func TestTheDigestBindsWhatTheTokenLeavesOut(t *testing.T) {
	engine, r, call := newIssuer(), typical(), refund()
	engine.digestKey, call.Resource = []byte("shared"), "https://example.com/pay?to=kim"
	engine.seal(r, call)
	for key, want := range map[string]Refusal{"": ErrMismatch, "other": ErrMismatch, "shared": accepted} {
		wantRefusal(t, "key "+key, engine.verifier(WithDigestKey([]byte(key))).Verify(t.Context(), r.SignedVerdict, call), want)
	}
	call.Resource = "https://example.com/pay?to=lee"
	wantRefusal(t, "another query", engine.verifier(WithDigestKey(engine.digestKey)).Verify(t.Context(), r.SignedVerdict, call), ErrMismatch)
}

func TestChangingAnyByteOfATokenIsCaught(t *testing.T) {
	engine := newIssuer()
	token, verifier := engine.token(), engine.verifier()
	try := func(changed string) {
		if changed != token && verifier.Verify(t.Context(), changed, refund()) == nil {
			t.Fatalf("accepted %s", changed)
		}
	}
	mutations(token, try)
	for last := range byte(128) { // most of the last character's bits are unused
		try(token[:len(token)-1] + string(last))
	}
	wantRefusal(t, "unchanged", verifier.Verify(t.Context(), token, refund()), accepted)
}

// malleated negates s, which gives a second valid signature without the key.
func malleated(token string) string {
	cut := strings.LastIndexByte(token, '.') + 1
	signature := must(base64url.DecodeString(token[cut:]))
	s := new(big.Int).SetBytes(signature[32:])
	s.Sub(elliptic.P256().Params().N, s).FillBytes(signature[32:])
	return token[:cut] + base64url.EncodeToString(signature)
}

func TestOneUseAmongManySpellingsAndCallers(t *testing.T) {
	engine := newIssuer()
	token, verifier := engine.token(), engine.verifier()
	var uses atomic.Int32
	var callers sync.WaitGroup
	for range 4 {
		for _, spelling := range []string{token, malleated(token), engine.token()} {
			callers.Go(func() {
				if err := errors.Join(verifier.SetKeys(engine.jwks), verifier.Verify(t.Context(), spelling, refund())); err == nil {
					uses.Add(1)
				} else {
					wantRefusal(t, "a later use", err, ErrSpent)
				}
			})
		}
	}
	if callers.Wait(); uses.Load() != 1 {
		t.Errorf("used %d times", uses.Load())
	}
}

type spendFunc func(id string, now, expires time.Time) (bool, error)

func (f spendFunc) Spend(_ context.Context, id string, now, expires time.Time) (bool, error) {
	return f(id, now, expires)
}

func TestTheSpentHook(t *testing.T) {
	engine, down := newIssuer(), errors.New("store is down")
	verify := func(ctx context.Context, hook spendFunc) error {
		return engine.verifier(WithSpentIDs(hook)).Verify(ctx, engine.token(), refund())
	}
	wantRefusal(t, "its arguments", verify(t.Context(), func(id string, now, expires time.Time) (bool, error) {
		return id == typical().ID && now.Equal(noon) && expires.Equal(noon.Add(time.Minute)), nil
	}), accepted)
	wantRefusal(t, "a panic", verify(t.Context(), nil), ErrUnavailable)
	err := verify(t.Context(), func(string, time.Time, time.Time) (bool, error) { return true, down })
	if !errors.Is(err, ErrUnavailable) || !errors.Is(err, down) {
		t.Errorf("a failure gave %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := verify(ended, nil); !errors.Is(err, ErrUnavailable) || !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gave %v", err)
	}
	if _, err := NewVerifier(engine.jwks, WithSpentIDs(nil)); err == nil {
		t.Error("a nil hook was taken")
	}
}

func TestSpentIDsAreForgottenOnlyOnceExpired(t *testing.T) {
	var spent spentInMemory
	spend := func(id, now int) bool {
		second := func(n int) time.Time { return noon.Add(time.Duration(n) * time.Second) }
		return must(spent.Spend(t.Context(), fmt.Sprint(id), second(now), second(id+60)))
	}
	for now := range 1000 {
		if !spend(now, now) || spend(max(0, now-59), now) || len(spent.expiry) > 120 {
			t.Fatalf("wrong at second %d, with %d ids kept", now, len(spent.expiry))
		}
	}
	if spend(0, 1) {
		t.Error("a forgotten id was spent again once the clock went back")
	}
}

func TestKeyRotation(t *testing.T) {
	old, next := newIssuer(), newIssuer()
	verifier := old.verifier()
	try := func(name string, engine issuer, id string, want Refusal) {
		t.Helper()
		wantRefusal(t, name, verifier.Verify(t.Context(), engine.token(func(r *Record) { r.ID = id }), refund()), want)
	}
	setKeys := func(jwks []byte) {
		if err := verifier.SetKeys(jwks); err != nil {
			t.Fatal(err)
		}
	}
	try("too early", next, "1", ErrUnknownKey)
	setKeys(must(JWKS(old.key.Public(), next.key.Public())))
	try("the new key", next, "1", accepted)
	try("the old key", old, "2", accepted)
	setKeys(next.jwks)
	try("a retired key", old, "3", ErrUnknownKey)
	try("a spent id", next, "1", ErrSpent)

	private := must(json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: old.key}}}))
	for text, want := range map[string]string{
		"": "not a JWKS", `{"keys":[]}`: "no P-256", string(private): "private", `{"keys":[{"kty":"EC","crv":"P-256"}]}`: "key 1",
		strings.Replace(string(old.jwks), `"sig"`, `"enc"`, 1): "no P-256",
	} {
		if err := verifier.SetKeys([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
	try("after failures", next, "4", accepted)
	setKeys([]byte("\ufeff" + strings.Replace(string(old.jwks), "[", "[\r\n"+`{"kty":"future"},`, 1)))
	try("a set with a byte-order mark and a foreign key", old, "5", accepted)
}

func TestVerifyRecord(t *testing.T) {
	engine, r := newIssuer(), typical()
	sealed := engine.seal(r, refund())
	verifier := engine.verifier()
	for _, v := range []*Verifier{verifier, verifier, engine.verifier(at(noon.AddDate(5, 0, 0)))} {
		if got, err := v.VerifyRecord(sealed); err != nil || got.ID != r.ID {
			t.Errorf("got %v, %v", got, err)
		}
	}
	wantRefusal(t, "auditing spends nothing", verifier.Verify(t.Context(), r.SignedVerdict, refund()), accepted)

	forged := typical()
	forged.Reason = "rewritten, and hashed again"
	unsigned := must(forged.Seal(nil, Call{}))
	for want, s := range map[Refusal]Sealed{
		ErrUnsigned:   unsigned,
		ErrMismatch:   Sealed(strings.Replace(string(unsigned), `"signed_verdict":"`, `"signed_verdict":"`+r.SignedVerdict, 1)),
		ErrUnknownKey: newIssuer().seal(forged, refund()),
	} {
		_, err := verifier.VerifyRecord(s)
		wantRefusal(t, "a forgery", err, want)
	}
}

func FuzzVerifier(f *testing.F) {
	// Fuzzing runs in several processes, which must agree on the key.
	engine := issuerWith(must(ecdsa.ParseRawPrivateKey(elliptic.P256(), []byte(strings.Repeat("k", 32)))))
	r := typical()
	sealed := engine.seal(r, refund())
	signedPart := r.SignedVerdict[:strings.LastIndexByte(r.SignedVerdict, '.')+1]
	for _, seed := range []string{r.SignedVerdict, malleated(r.SignedVerdict), string(sealed), string(engine.jwks), "e30.e30.", "{}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		verifier := engine.verifier()
		err := verifier.Verify(t.Context(), text, refund())
		if _, typed := errors.AsType[Refusal](err); !typed && (err != nil || !strings.HasPrefix(text, signedPart)) {
			t.Fatalf("Verify gave %v", err)
		}
		if got, err := verifier.VerifyRecord(Sealed(text)); err == nil && plainForm(got, signatureKey) != plainForm(r, signatureKey) {
			t.Fatal("accepted another record")
		}
		if verifier.SetKeys([]byte(text)) != nil {
			must(verifier.VerifyRecord(sealed))
		}
	})
}
