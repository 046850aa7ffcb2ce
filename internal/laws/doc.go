// Package laws has only tests. They hold the engine to its five laws:
//
//  1. No failure loosens.
//  2. What is unproved only narrows.
//  3. The verdict binds the final action.
//  4. The same policy, action, state and time give the same decision.
//  5. The core does no I/O: here, all that it knows comes from stand-ins.
//
// Start with the files named model_*: a naive second engine, which shares no
// logic with the real one. TestEngineAgreesWithModel compares the two on
// generated policies and histories, and prints a difference, shrunk, as its
// policy and steps. The other tests are properties of the engine's own outputs,
// and exceptions_test.go says exactly where the first law ends.
//
// The runs are seeded, and short unless RUNGS_WALKTHROUGH is set. A long one
// also checks that it has reached every behaviour. For a longer or another one:
//
//	go test ./internal/laws -run Model -v -steps 1000000 -seed 7
package laws
