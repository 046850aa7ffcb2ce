package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// The kinds of event that concern the store itself.
const (
	KindSweep     Kind = "sweep"
	KindDigestKey Kind = "digest_key"
)

// A Tree is the state of a namespace's log: the Merkle tree, as in RFC 6962,
// over the [Leaf] of each record and event in the order of their commits.
type Tree struct {
	Namespace string `json:"namespace"`
	// Size is the number of entries. Their positions start at 0.
	Size int64 `json:"size"`
	Root Hash  `json:"root"`
}

// A Checkpoint is an engine's signed word of what its log held at some time.
// Kept outside the store, it shows any later change to those entries.
type Checkpoint struct {
	Tree
	Time time.Time `json:"time"`
	// Signature is a compact ES256 JWS, which repeats the other fields.
	Signature string `json:"signature,omitempty"`
}

// A Sweep says which entries retention removed from a journal: those in Tree
// that were older than Before, other than the events of earlier sweeps.
type Sweep struct {
	Before time.Time `json:"before"`
	// Tree, Entries and Signature are set only where the store keeps the
	// hashes of what it removes.
	Tree      Tree   `json:"tree,omitzero"`
	Entries   int64  `json:"entries,omitempty"`
	Signature string `json:"signature,omitempty"`
}

// A statement is the payload of a signature on anything but a verdict. Its
// keys keep one kind from being taken for another.
type statement struct {
	Issuer     string      `json:"iss"`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	Sweep      *Sweep      `json:"sweep,omitempty"`
}

func (c Checkpoint) statement() statement {
	c.Time, c.Signature = c.Time.UTC(), ""
	return statement{Checkpoint: &c}
}

func (s Sweep) statement() statement {
	s.Before, s.Signature = s.Before.UTC(), ""
	return statement{Sweep: &s}
}

// Sign sets the checkpoint's Signature.
func (c *Checkpoint) Sign(signer *Signer) (err error) {
	c.Signature, err = signer.signStatement(c.statement())
	return err
}

// Sign sets the sweep's Signature.
func (s *Sweep) Sign(signer *Signer) (err error) {
	s.Signature, err = signer.signStatement(s.statement())
	return err
}

func (s *Signer) signStatement(st statement) (string, error) {
	if s == nil {
		return "", errors.New("there is no signing key")
	}
	st.Issuer = s.issuer
	payload, err := json.Marshal(st)
	if err != nil {
		return "", err
	}
	token := s.header + base64url.EncodeToString(payload)
	signature, err := s.sign([]byte(token), !s.inMemory())
	if err != nil {
		return "", fmt.Errorf("signing: %w", err)
	}
	return token + "." + base64url.EncodeToString(signature[:]), nil
}

// VerifyCheckpoint checks that a trusted key signed c. Its error wraps a [Refusal].
func (v *Verifier) VerifyCheckpoint(c Checkpoint) error {
	return v.verifyStatement(c.Signature, c.statement())
}

// VerifySweep checks that a trusted key signed s. Its error wraps a [Refusal].
func (v *Verifier) VerifySweep(s Sweep) error {
	return v.verifyStatement(s.Signature, s.statement())
}

func (v *Verifier) verifyStatement(token string, want statement) error {
	payload, err := readPayload(token, *v.keys.Load())
	if err != nil {
		return err
	}
	var signed statement
	if json.Unmarshal(payload, &signed) != nil {
		return ErrMalformedToken.because("its claims cannot be read")
	}
	if v.issuer != "" && signed.Issuer != v.issuer {
		return ErrIssuer.because("it is from %q, not %q", signed.Issuer, v.issuer)
	}
	want.Issuer = signed.Issuer
	text, err := json.Marshal(want)
	if err != nil || !bytes.Equal(text, payload) {
		return ErrMismatch.because("the signature is for something else, or a field has been changed")
	}
	return nil
}

func readPayload(token string, keys keySet) ([]byte, error) {
	if token == "" {
		return nil, ErrUnsigned.because("there is no signature")
	}
	signed, err := jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{jose.ES256})
	if err != nil {
		return nil, ErrMalformedToken.because("it is not a compact ES256 signature")
	}
	id := signed.Signatures[0].Header.KeyID
	if keys[id] == nil {
		return nil, ErrUnknownKey.because("the key set has no key %.50q", id)
	}
	payload, err := signed.Verify(keys[id])
	if err != nil {
		return nil, ErrSignature.because("its signature is not that of the key %q", id)
	}
	return payload, nil
}
