// Package record is what goes on record: the [Action], the [Record] of its
// decision, and that record's hash, signature and prose. It links no CEL, so a
// program that only verifies stays small.
//
// At a tool's boundary, give [NewVerifier] the engine's [JWKS] and call
// [Verifier.Verify] before each call runs. To audit, take a [Sealed] record and
// use [Sealed.Open], [Verifier.VerifyRecord] or [Explain].
package record
