package main

import (
	"context"
	"crypto"
	"flag"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/record"
)

var jwksCommand = command{
	name: "jwks", operands: "KEY...",
	summary: "print the public key set of signing keys",
	help: `Jwks prints the JSON Web Key Set that verifies what decide -key signs. Each KEY
is a PEM file with a P-256 key, private or public. To make one:

  ` + state.MakeKey,
	define: func(*flag.FlagSet) runFunc { return printKeySet },
}

func printKeySet(_ context.Context, c *console, files []string) error {
	if len(files) == 0 {
		return usageError("name a key")
	}
	var public []crypto.PublicKey
	for _, file := range files {
		_, key, err := state.ReadKeyPair(file)
		if err != nil {
			return err
		}
		public = append(public, key)
	}
	set, err := record.JWKS(public...)
	if err == nil {
		c.say("%s", set)
	}
	return err
}
