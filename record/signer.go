package record

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"encoding/asn1"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// tokenLifetime is how long after its decision a signed verdict can be used.
const tokenLifetime = 60 * time.Second

var base64url = base64.RawURLEncoding.Strict()

// A Signer signs verdicts as compact ES256 tokens. It is safe for concurrent
// use if its key is.
type Signer struct {
	key    crypto.Signer
	public *ecdsa.PublicKey
	issuer string
	header string // encoded, with the dot that follows it
}

// NewSigner returns a Signer for a P-256 key, which may be in a KMS or an HSM.
// Its tokens name the key by its RFC 7638 thumbprint, as [JWKS] does.
func NewSigner(key crypto.Signer, issuer string) (_ *Signer, err error) {
	if key == nil {
		return nil, errors.New("the signing key is nil")
	}
	defer recoverKey(&err)
	public, err := publicJWK(key.Public())
	if err != nil {
		return nil, err
	}
	header := fmt.Appendf(nil, `{"alg":%q,"kid":%q,"typ":"JWT"}`, jose.ES256, public.KeyID)
	s := &Signer{key, public.Key.(*ecdsa.PublicKey), issuer, base64url.EncodeToString(header) + "."}
	if s.inMemory() {
		if _, err := s.sign(nil, true); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// inMemory tells a key that need be checked only once from one whose every
// signature is checked. That costs two signatures, which is little beside a
// call to a KMS, and catches one that has begun to sign with another key.
func (s *Signer) inMemory() bool {
	_, ok := s.key.(*ecdsa.PrivateKey)
	return ok
}

func recoverKey(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the signing key panicked: %v", cause)
	}
}

// appendToken writes the compact form itself, which go-jose reads back.
func (s *Signer) appendToken(dst []byte, r *Record, hash []byte, call Call) ([]byte, error) {
	w := newWriter()
	defer w.release()
	w.text(`{"iss":`, s.issuer)
	w.int(`,"iat":`, r.Time.Unix())
	w.int(`,"exp":`, r.Time.Add(tokenLifetime).Unix())
	w.text(`,"jti":`, r.ID)
	w.text(`,"sub":`, r.Principal)
	w.textIfAny(`,"on_behalf_of":`, r.OnBehalfOf)
	w.text(`,"action":`, r.Action)
	w.textIfAny(`,"resource":`, call.Resource)
	w.text(`,"call_digest":`, call.Digest)
	w.text(`,"verdict":`, string(r.Verdict))
	w.text(`,"next":`, string(r.Next))
	w.texts(`,"cited_rule_version_ids":`, r.CitedRuleVersionIDs)
	w.text(`,"normative_hash":`, string(hash))
	w.raw("}")

	start := len(dst)
	dst = base64url.AppendEncode(append(dst, s.header...), w.buf)
	signature, err := s.sign(dst[start:], !s.inMemory())
	return base64url.AppendEncode(append(dst, '.'), signature[:]), err
}

// sign returns r and s side by side, as JWS wants them.
func (s *Signer) sign(message []byte, check bool) (signature [64]byte, err error) {
	defer recoverKey(&err)
	sum := sha256.Sum256(message)
	der, err := s.key.Sign(rand.Reader, sum[:], crypto.SHA256)
	if err != nil {
		return signature, err
	}
	var parts struct{ R, S *big.Int }
	if _, err := asn1.Unmarshal(der, &parts); err != nil || check && !ecdsa.VerifyASN1(s.public, sum[:], der) {
		return signature, errors.New("the signing key did not return an ASN.1 signature that its public key verifies")
	}
	parts.R.FillBytes(signature[:32])
	parts.S.FillBytes(signature[32:])
	return signature, nil
}
