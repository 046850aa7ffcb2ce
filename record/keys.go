package record

import (
	"bytes"
	"cmp"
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

// A keySet holds public keys by kid. It never changes once it is built.
type keySet map[string]*ecdsa.PublicKey

// readJWKS passes over keys that are for something else, as RFC 7517 asks.
func readJWKS(jwks []byte) (keySet, error) {
	var set struct{ Keys []json.RawMessage }
	if err := json.Unmarshal(bytes.TrimPrefix(jwks, []byte("\ufeff")), &set); err != nil {
		return nil, fmt.Errorf("the key set is not a JWKS in UTF-8: %w", err)
	}
	keys := keySet{}
	for i, text := range set.Keys {
		var meant struct{ Crv, Use, Alg string }
		var jwk jose.JSONWebKey
		err := json.Unmarshal(text, &meant)
		if err == nil && (meant.Crv != "P-256" || cmp.Or(meant.Use, "sig") != "sig" || cmp.Or(meant.Alg, "ES256") != "ES256") {
			continue
		}
		if err == nil {
			err = jwk.UnmarshalJSON(text)
		}
		if err == nil {
			err = keys.add(jwk)
		}
		if err != nil {
			return nil, fmt.Errorf("key %d of the key set: %w", i+1, err)
		}
	}
	if len(keys) == 0 {
		return nil, errors.New(`the key set has no P-256 signing key under "keys"`)
	}
	return keys, nil
}

// add files a key under its thumbprint, whatever kid the set gives it, since
// that is the kid in a Signer's tokens.
func (keys keySet) add(jwk jose.JSONWebKey) error {
	if !jwk.IsPublic() {
		return errors.New("it is a private key, and a verifier must have only the public one")
	}
	public, err := publicJWK(jwk.Key)
	if err == nil {
		keys[public.KeyID] = public.Key.(*ecdsa.PublicKey)
	}
	return err
}
