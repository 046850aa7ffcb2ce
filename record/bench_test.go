package record

import (
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/gowebpki/jcs"
)

func bench(b *testing.B, name string, f func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			f()
		}
	})
}

func BenchmarkSeal(b *testing.B) {
	r, wide := typical(), typical()
	for i := range 97 {
		wide.RulesEvaluated = append(wide.RulesEvaluated, fmt.Sprintf("rule-%d", i))
	}
	text := []byte(must(r.Seal(nil, Call{})))
	bench(b, "typical", func() { must(r.Seal(nil, Call{})) })
	bench(b, "100 rules", func() { must(wide.Seal(nil, Call{})) })
	bench(b, fmt.Sprintf("bare SHA-256 of %d bytes", len(text)), func() { sha256.Sum256(text) })
	bench(b, "Marshal and jcs", func() { must(jcs.Transform(must(json.Marshal(r)))) })
}

func BenchmarkSign(b *testing.B) {
	engine, r := newIssuer(), typical()
	call, sum := Call{Digest(new(refund()), nil).Call, "order-42"}, sha256.Sum256(nil)
	payload := must(base64url.DecodeString(strings.Split(engine.token(), ".")[1]))
	library := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: jose.JSONWebKey{Key: engine.key, KeyID: must(publicJWK(engine.key.Public())).KeyID}}, nil))
	bench(b, "bare ES256", func() { must(engine.key.Sign(rand.Reader, sum[:], crypto.SHA256)) })
	bench(b, "Seal unsigned", func() { must(r.Seal(nil, call)) })
	bench(b, "Seal signed", func() { must(r.Seal(engine.signer, call)) })
	bench(b, "go-jose", func() { must(must(library.Sign(payload)).CompactSerialize()) })
}

func BenchmarkDigest(b *testing.B) {
	small, large, key := refund(), refund(), []byte("digest key")
	file := strings.Repeat("a \"quoted\" line é\n", 10_000_000/19)
	large.Args["file"] = file
	raw := []byte(file)
	bench(b, "typical", func() { Digest(&small, nil) })
	bench(b, "keyed", func() { Digest(&small, key) })
	bench(b, "10 MB", func() { Digest(&large, nil) })
	bench(b, "bare SHA-256 of 10 MB", func() { sha256.Sum256(raw) })
}

func BenchmarkAction(b *testing.B) {
	a := refund()
	text := []byte(plainForm(a))
	bench(b, "Normalized", func() { must(a.Normalized()) })
	bench(b, "UnmarshalJSON", func() { must(0, new(Action).UnmarshalJSON(text)) })
	bench(b, "Redact a path", func() { Redact("/home/me/app/main.go") })
	bench(b, "Redact an address", func() { Redact("https://kim:x@example.com/a?b=c") })
}

func BenchmarkVerify(b *testing.B) {
	engine, r, call := newIssuer(), typical(), refund()
	sealed := engine.seal(r, call)
	verifier := engine.verifier(WithSpentIDs(spendFunc(func(string, time.Time, time.Time) (bool, error) { return true, nil })))
	bench(b, "Verify", func() { must(0, verifier.Verify(b.Context(), r.SignedVerdict, call)) })
	bench(b, "Open", func() { must(sealed.Open()) })
}
