package record

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-jose/go-jose/v4"
)

// JWKS returns the JSON Web Key Set of P-256 public keys, for verifiers. While
// a key is being replaced, list the old one and the new one.
func JWKS(keys ...crypto.PublicKey) ([]byte, error) {
	if len(keys) == 0 {
		return nil, errors.New("a key set needs at least one key")
	}
	var set jose.JSONWebKeySet
	for _, key := range keys {
		jwk, err := publicJWK(key)
		if err != nil {
			return nil, err
		}
		set.Keys = append(set.Keys, jwk)
	}
	return json.Marshal(set)
}

func publicJWK(key crypto.PublicKey) (jose.JSONWebKey, error) {
	public, ok := key.(*ecdsa.PublicKey)
	if !ok || public == nil {
		return jose.JSONWebKey{}, fmt.Errorf("ES256 needs an ECDSA public key on P-256, not a %T", key)
	}
	jwk := jose.JSONWebKey{Key: public, Algorithm: string(jose.ES256), Use: "sig"}
	if public.Curve != elliptic.P256() || !jwk.Valid() {
		return jose.JSONWebKey{}, errors.New("ES256 needs an ECDSA key on P-256, and this one is not on that curve")
	}
	thumbprint, err := jwk.Thumbprint(crypto.SHA256)
	jwk.KeyID = base64url.EncodeToString(thumbprint)
	return jwk, err
}
