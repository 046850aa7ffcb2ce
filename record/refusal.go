package record

import "fmt"

// A Refusal is why a [Verifier] refused. Every error of Verify wraps one: test
// for it with errors.Is, or get it with errors.As. Its value is a stable code.
type Refusal string

// The causes of a refusal.
const (
	ErrUnsigned       Refusal = "unsigned"        // there is no token
	ErrMalformedToken Refusal = "malformed_token" // it is not a signed verdict
	ErrAlgorithm      Refusal = "algorithm"       // it is not ES256
	ErrUnknownKey     Refusal = "unknown_key"     // its kid is not in the key set
	ErrSignature      Refusal = "signature"       // that key did not sign it
	ErrIssuer         Refusal = "issuer"          // it is from another issuer
	ErrNotAllowed     Refusal = "not_allowed"     // its next is not run
	ErrExpired        Refusal = "expired"         // its 60 seconds are over
	ErrNotYetValid    Refusal = "not_yet_valid"   // it was issued in the future
	ErrMismatch       Refusal = "mismatch"        // it is for another call or record
	ErrSpent          Refusal = "spent"           // it was used before
	ErrUnavailable    Refusal = "unavailable"     // SpentIDs failed, or the context ended
)

func (r Refusal) Error() string { return "signed verdict refused (" + string(r) + ")" }

func (r Refusal) because(format string, args ...any) error {
	return fmt.Errorf("%w: %w", r, fmt.Errorf(format, args...))
}
