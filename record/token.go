package record

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/go-jose/go-jose/v4"
)

// claims are what [Signer.appendToken] writes.
type claims struct {
	Issuer        string   `json:"iss"`
	IssuedAt      int64    `json:"iat"`
	Expires       int64    `json:"exp"`
	ID            string   `json:"jti"`
	Principal     string   `json:"sub"`
	OnBehalfOf    string   `json:"on_behalf_of"`
	Action        string   `json:"action"`
	Resource      string   `json:"resource"`
	CallDigest    string   `json:"call_digest"`
	Verdict       Verdict  `json:"verdict"`
	Next          Next     `json:"next"`
	RuleVersions  []string `json:"cited_rule_version_ids"`
	NormativeHash string   `json:"normative_hash"`
}

// readToken returns the claims of a token that one of the keys signed.
func readToken(token string, keys keySet) (*claims, error) {
	if token == "" {
		return nil, ErrUnsigned.because("there is no token")
	}
	if !isCompact(token) {
		return nil, ErrMalformedToken.because("it is not three parts in base64url")
	}
	signed, err := jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{jose.ES256})
	if wrong, ok := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err); ok && wrong.Got != "" {
		return nil, ErrAlgorithm.because("its algorithm is %.20q, not ES256", wrong.Got)
	}
	if err != nil {
		return nil, ErrMalformedToken.because("its header cannot be read")
	}
	id := signed.Signatures[0].Header.KeyID
	key, known := keys[id]
	if !known {
		return nil, ErrUnknownKey.because("the key set has no key %.50q", id)
	}
	payload, err := signed.Verify(key)
	if err != nil {
		return nil, ErrSignature.because("the key %q did not sign it", id)
	}
	var c claims
	if json.Unmarshal(payload, &c) != nil || c.ID == "" || c.NormativeHash == "" {
		return nil, ErrMalformedToken.because("its claims are not those of a verdict")
	}
	return &c, nil
}

// isCompact is stricter than go-jose, which skips line breaks and the unused
// bits of a part's last character, and so takes several texts for one token.
func isCompact(token string) bool {
	if strings.Count(token, ".") != 2 || strings.ContainsAny(token, "\r\n") {
		return false
	}
	for part := range strings.SplitSeq(token, ".") {
		if _, err := base64url.DecodeString(part); err != nil {
			return false
		}
	}
	return true
}
