package record_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/rungs/rungs/record"
)

func signerAndVerifier(t *testing.T, options ...record.VerifierOption) (*record.Signer, *record.Verifier) {
	key, generating := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	signer, signing := record.NewSigner(key, "shop")
	jwks, listing := record.JWKS(key.Public())
	verifier, reading := record.NewVerifier(jwks, options...)
	if err := errors.Join(generating, signing, listing, reading); err != nil {
		t.Fatal(err)
	}
	return signer, verifier
}

func TestALeafIsHashedAsTheManualSays(t *testing.T) {
	digest := sha256.Sum256([]byte("{}"))
	want := sha256.Sum256(append([]byte{0, 0, 0, 0, 0, 0, 0, 1, 2}, digest[:]...))
	if got := record.NewLeaf(time.Unix(0, 258_999), "{}").Hash(); got != want {
		t.Errorf("the hash is %v, want %v", got, record.Hash(want))
	}
}

func TestACheckpointsSignatureCoversEveryField(t *testing.T) {
	signer, verifier := signerAndVerifier(t)
	_, stranger := signerAndVerifier(t)
	signed := record.Checkpoint{Tree: record.Tree{Namespace: "<shop>", Size: 3, Root: record.Hash{1}}, Time: time.Now()}
	sweep := record.Sweep{Tree: signed.Tree, Before: signed.Time}
	signing := errors.Join(signed.Sign(signer), sweep.Sign(signer))
	text, writing := json.Marshal(signed)
	var read record.Checkpoint
	if err := errors.Join(signing, writing, json.Unmarshal(text, &read), verifier.VerifyCheckpoint(read), verifier.VerifySweep(sweep)); err != nil {
		t.Fatal(err)
	}
	if err := stranger.VerifyCheckpoint(signed); !errors.Is(err, record.ErrUnknownKey) {
		t.Errorf("with another key: %v", err)
	}
	for name, test := range map[string]struct {
		change func(*record.Checkpoint)
		want   error
	}{
		"namespace":         {func(c *record.Checkpoint) { c.Namespace = "till" }, record.ErrMismatch},
		"size":              {func(c *record.Checkpoint) { c.Size-- }, record.ErrMismatch},
		"root":              {func(c *record.Checkpoint) { c.Root[31]++ }, record.ErrMismatch},
		"time":              {func(c *record.Checkpoint) { c.Time = c.Time.Add(1) }, record.ErrMismatch},
		"a sweep's":         {func(c *record.Checkpoint) { c.Signature = sweep.Signature }, record.ErrMismatch},
		"no signature":      {func(c *record.Checkpoint) { c.Signature = "" }, record.ErrUnsigned},
		"not one":           {func(c *record.Checkpoint) { c.Signature = "a.b" }, record.ErrMalformedToken},
		"a wrong signature": {func(c *record.Checkpoint) { c.Signature = c.Signature[:len(c.Signature)-10] + "AAAAAAAAAA" }, record.ErrSignature},
	} {
		changed := signed
		test.change(&changed)
		if err := verifier.VerifyCheckpoint(changed); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
	if err := verifier.Verify(t.Context(), signed.Signature, record.Action{}); !errors.Is(err, record.ErrMalformedToken) {
		t.Errorf("as a verdict: %v", err)
	}

	signer, verifier = signerAndVerifier(t, record.WithIssuer("till"))
	if err := errors.Join(signed.Sign(signer), verifier.VerifyCheckpoint(signed)); !errors.Is(err, record.ErrIssuer) {
		t.Errorf("from another issuer: %v", err)
	}
}
