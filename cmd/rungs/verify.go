package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/record"
)

var verifyCommand = command{
	name: "verify", operands: "[FILE...]",
	summary: "check the hashes and signatures of records",
	help: `Verify reads records, events or whole decisions, one a line or indented, from the
files or standard input. It checks that each record is as it was sealed, and that
a key of the set signed it, however long ago. It exits with 1 if any fails.

Events are not signed, so only their hashes are checked. Nor is a record that was
left out noticed, or a change to the args that a decision has beside its record.`,
	define: func(flags *flag.FlagSet) runFunc {
		keys := flags.String("jwks", "", "the `file` with the trusted JSON Web Key Set; see rungs jwks")
		issuer := flags.String("issuer", "", "accept only what this `zone` signed")
		hashOnly := flags.Bool("hash-only", false, "check no signature: this catches damage, not forgery")
		return func(_ context.Context, c *console, files []string) error {
			switch {
			case *hashOnly && *keys == "" && *issuer == "":
				return verify(c, files, record.Sealed.Open, "intact (no signature was checked)")
			case *hashOnly || *keys == "":
				return usageError("give either -jwks, or -hash-only for records that are not signed")
			}
			verifier, err := readVerifier(*keys, *issuer)
			if err != nil {
				return err
			}
			return verify(c, files, verifier.VerifyRecord, "verified")
		}
	},
}

func readVerifier(file, issuer string) (*record.Verifier, error) {
	keys, err := state.ReadKeyFile(file)
	if err != nil {
		return nil, err
	}
	var options []record.VerifierOption
	if issuer != "" {
		options = append(options, record.WithIssuer(issuer))
	}
	verifier, err := record.NewVerifier(keys, options...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return verifier, nil
}

func verify(c *console, files []string, open func(record.Sealed) (*record.Record, error), passed string) error {
	var records, events, failed int
	err := eachEntry(c, files, func(e entry) {
		tally := &records
		if e.isEvent() {
			tally = &events
			_, e.err = e.sealed.Event()
		} else if e.err == nil {
			_, e.err = open(e.sealed)
		}
		if e.err != nil {
			tally = &failed
			c.say("%s: %v", e.place, e.err)
		}
		*tally++
	})
	if err != nil {
		return err
	}
	if events > 0 {
		c.say("%s intact, which nobody signs", count(events, "event"))
	}
	c.say("%d %s, %d failed", records, passed, failed)
	if failed > 0 {
		return errFound
	}
	return nil
}
