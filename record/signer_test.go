package record

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/google/go-cmp/cmp"
)

// remoteKey hides its key, as a KMS does.
type remoteKey struct {
	public crypto.PublicKey
	sign   func(digest []byte) ([]byte, error)
}

func (k remoteKey) Public() crypto.PublicKey { return k.public }

func (k remoteKey) Sign(_ io.Reader, digest []byte, _ crypto.SignerOpts) ([]byte, error) {
	return k.sign(digest)
}

func signWith(key *ecdsa.PrivateKey) func([]byte) ([]byte, error) {
	return func(digest []byte) ([]byte, error) { return ecdsa.SignASN1(rand.Reader, key, digest) }
}

func TestAnyJOSELibraryReadsTheToken(t *testing.T) {
	engine, r := newIssuer(), typical()
	engine.signer = must(NewSigner(remoteKey{engine.key.Public(), signWith(engine.key)}, `the "shop"`))
	engine.seal(r, refund())

	var set jose.JSONWebKeySet
	var got map[string]any
	signed := must(jose.ParseSignedCompact(r.SignedVerdict, []jose.SignatureAlgorithm{jose.ES256}))
	if err := errors.Join(json.Unmarshal(engine.jwks, &set), json.Unmarshal(must(signed.Verify(set)), &got)); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{
		"iss": `the "shop"`, "iat": float64(noon.Unix()), "exp": float64(noon.Unix() + 60), "jti": r.ID,
		"sub": "agent-7", "on_behalf_of": "u-12", "action": "refund", "resource": "order-42", "call_digest": Digest(new(refund()), nil).Call,
		"verdict": "allowed", "next": "run", "cited_rule_version_ids": []any{r.CitedRuleVersionIDs[0]}, "normative_hash": r.NormativeHash,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	point := must(engine.key.PublicKey.Bytes())
	thumbprint := sha256.Sum256(fmt.Appendf(nil, `{"crv":"P-256","kty":"EC","x":%q,"y":%q}`,
		base64url.EncodeToString(point[1:33]), base64url.EncodeToString(point[33:])))
	if id := signed.Signatures[0].Header.KeyID; id != base64url.EncodeToString(thumbprint[:]) {
		t.Errorf("the kid %s is not the key's thumbprint", id)
	}
}

func TestOnlyP256KeysAreTaken(t *testing.T) {
	mismatched := newKey()
	mismatched.PublicKey = newKey().PublicKey
	for name, key := range map[string]crypto.Signer{
		"nil":                   nil,
		"a nil pointer":         (*ecdsa.PrivateKey)(nil),
		"an empty key":          &ecdsa.PrivateKey{},
		"P-384":                 must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader)),
		"Ed25519":               ed25519.NewKeyFromSeed(make([]byte, 32)),
		"no public key":         remoteKey{},
		"another's public half": mismatched,
	} {
		if _, err := NewSigner(key, "shop"); err == nil {
			t.Errorf("NewSigner took %s", name)
		}
	}
	for _, keys := range [][]crypto.PublicKey{nil, {nil}, {newKey()}, {&ecdsa.PublicKey{Curve: elliptic.P256()}}} {
		if text, err := JWKS(keys...); err == nil {
			t.Errorf("JWKS gave %s", text)
		}
	}
}

func TestAFailingKeySealsNothing(t *testing.T) {
	for _, c := range []struct {
		want string
		sign func([]byte) ([]byte, error)
	}{
		{"throttled", func([]byte) ([]byte, error) { return nil, errors.New("throttled") }},
		{"panicked", func([]byte) ([]byte, error) { panic("no session") }},
		{"ASN.1", func([]byte) ([]byte, error) { return nil, nil }},
		{"ASN.1", func([]byte) ([]byte, error) { return make([]byte, 64), nil }},
		{"public key", signWith(newKey())},
	} {
		r := typical()
		sealed, err := r.Seal(must(NewSigner(remoteKey{newKey().Public(), c.sign}, "shop")), Call{})
		if err == nil || !strings.Contains(err.Error(), c.want) || sealed != "" || r.SignedVerdict != "" {
			t.Errorf("got %q, %v; want an error with %q", sealed, err, c.want)
		}
	}
	if _, err := typical().Seal(&Signer{}, Call{}); err == nil {
		t.Error("the zero Signer signed")
	}
}
