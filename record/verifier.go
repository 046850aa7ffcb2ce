package record

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"
)

// clockSkew is how far the engine's clock may be ahead of a verifier's.
const clockSkew = 5 * time.Second

// A Verifier stands at a tool's boundary, and lets a call run only with a
// signed verdict for that very call, once. It is safe for concurrent use.
type Verifier struct {
	keys      atomic.Pointer[keySet]
	digestKey []byte
	issuer    string
	now       func() time.Time
	spent     SpentIDs
}

// A VerifierOption configures [NewVerifier].
type VerifierOption func(*Verifier)

// WithDigestKey gives the key that the engine digests actions with.
func WithDigestKey(key []byte) VerifierOption {
	return func(v *Verifier) { v.digestKey = bytes.Clone(key) }
}

// WithIssuer refuses tokens from any other issuer. Use it where one key signs
// for several engines.
func WithIssuer(issuer string) VerifierOption {
	return func(v *Verifier) { v.issuer = issuer }
}

// WithClock replaces time.Now.
func WithClock(now func() time.Time) VerifierOption {
	return func(v *Verifier) { v.now = now }
}

// WithSpentIDs replaces the Verifier's own memory of used tokens, which other
// processes do not share and a restart loses.
func WithSpentIDs(spent SpentIDs) VerifierOption {
	return func(v *Verifier) { v.spent = spent }
}

// NewVerifier returns a Verifier that trusts the keys of a JSON Web Key Set.
func NewVerifier(jwks []byte, options ...VerifierOption) (*Verifier, error) {
	v := &Verifier{now: time.Now, spent: new(spentInMemory)}
	for _, option := range options {
		option(v)
	}
	if v.now == nil || v.spent == nil {
		return nil, errors.New("a verifier's clock and SpentIDs cannot be nil")
	}
	if err := v.SetKeys(jwks); err != nil {
		return nil, err
	}
	return v, nil
}

// SetKeys replaces the trusted keys, also while calls are being verified. Used
// tokens stay used. If it fails, the old keys stay.
func (v *Verifier) SetKeys(jwks []byte) error {
	keys, err := readJWKS(jwks)
	if err == nil {
		v.keys.Store(&keys)
	}
	return err
}

// Verify returns nil if token lets the call run now, and spends the token.
// Otherwise its error wraps a [Refusal], and the token is not spent, unless a
// failing [SpentIDs] spent it.
//
// The call must have the Name, Args, Scope and Resource that were decided on,
// and the ids of the Principal and of its OnBehalfOf. The rest is ignored.
func (v *Verifier) Verify(ctx context.Context, token string, call Action) error {
	c, err := v.read(token)
	if err != nil {
		return err
	}
	now, issued, expires := v.now(), time.Unix(c.IssuedAt, 0), time.Unix(c.Expires, 0)
	switch {
	case c.Next != Run:
		return ErrNotAllowed.because("the verdict is %q and next is %q", c.Verdict, c.Next)
	case !now.Before(expires):
		return ErrExpired.because("it expired %v ago", now.Sub(expires).Round(time.Second))
	case issued.After(now.Add(clockSkew)):
		return ErrNotYetValid.because("it was issued %v from now: check the clocks", issued.Sub(now).Round(time.Second))
	}
	if err := v.checkCall(c, &call); err != nil {
		return err
	}
	return v.spend(ctx, c.ID, now, expires)
}

// VerifyRecord opens a stored record and checks that a trusted key signed it,
// whatever its age and verdict. It spends nothing.
//
// Its error is that of [Sealed.Open], or wraps a [Refusal]. [ErrUnsigned] means
// that the hash is right and there is no signature: anyone could have made it.
func (v *Verifier) VerifyRecord(s Sealed) (*Record, error) {
	r, err := s.Open()
	if err != nil {
		return nil, err
	}
	c, err := v.read(r.SignedVerdict)
	if err != nil {
		return nil, err
	}
	if c.NormativeHash != r.NormativeHash || c.ID != r.ID {
		return nil, ErrMismatch.because("it was signed for another record, or this one has been rewritten")
	}
	return r, nil
}

func (v *Verifier) read(token string) (*claims, error) {
	c, err := readToken(token, *v.keys.Load())
	if err == nil && v.issuer != "" && c.Issuer != v.issuer {
		return nil, ErrIssuer.because("it is from %q, not %q", c.Issuer, v.issuer)
	}
	return c, err
}

func (v *Verifier) checkCall(c *claims, call *Action) error {
	bound := Action{
		Name: call.Name, Principal: Principal{ID: call.Principal.ID},
		Args: call.Args, Scope: call.Scope, Resource: call.Resource,
	}
	bound, err := bound.Normalized()
	if err != nil {
		return ErrMismatch.because("%w", err)
	}
	var onBehalfOf string
	if p := call.Principal.OnBehalfOf; p != nil {
		onBehalfOf = p.ID
	}
	switch {
	case c.Principal != call.Principal.ID:
		return ErrMismatch.because("it is for another principal")
	case c.OnBehalfOf != onBehalfOf:
		return ErrMismatch.because("it is for another on_behalf_of")
	case c.Action != call.Name:
		return ErrMismatch.because("it is for another action, %q", c.Action)
	case c.CallDigest == Digest(&bound, v.digestKey).Call:
		return nil // the digest covers the whole resource; the claim only helps to explain
	case strings.HasPrefix(c.CallDigest, keyedPrefix) != (len(v.digestKey) > 0):
		return ErrMismatch.because("only one of the engine and this verifier has a digest key")
	case c.Resource != "" && call.Resource != "" && c.Resource != Redact(call.Resource):
		return ErrMismatch.because("it is for another resource")
	case len(v.digestKey) > 0:
		return ErrMismatch.because("it is for other args, scope or resource, or under another digest key")
	}
	return ErrMismatch.because("it is for other args, scope or resource")
}

func (v *Verifier) spend(ctx context.Context, id string, now, expires time.Time) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = ErrUnavailable.because("SpentIDs panicked: %v", cause)
		}
	}()
	if err := ctx.Err(); err != nil {
		return ErrUnavailable.because("%w", err)
	}
	first, err := v.spent.Spend(ctx, id, now, expires)
	switch {
	case err != nil:
		return ErrUnavailable.because("cannot tell whether it was used before: %w", err)
	case !first:
		return ErrSpent.because("it was used before")
	}
	return nil
}
