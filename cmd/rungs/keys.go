package main

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/x509"
	"encoding/pem"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/rungs/rungs/record"
)

var jwksCommand = command{
	name: "jwks", operands: "KEY...",
	summary: "print the public key set of signing keys",
	help: `Jwks prints the JSON Web Key Set that verifies what decide -key signs. Each KEY
is a PEM file with a P-256 key in PKCS #8. To make one:

  ` + makeKey,
	define: func(*flag.FlagSet) runFunc { return printKeySet },
}

const makeKey = "openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out key.pem"

func printKeySet(_ context.Context, c *console, files []string) error {
	if len(files) == 0 {
		return usageError("name a key")
	}
	var public []crypto.PublicKey
	for _, file := range files {
		key, err := readSigningKey(file)
		if err != nil {
			return err
		}
		public = append(public, key.Public())
	}
	set, err := record.JWKS(public...)
	if err == nil {
		c.say("%s", set)
	}
	return err
}

func readSigningKey(file string) (crypto.Signer, error) {
	text, err := readKeyFile(file)
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(text); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(*ecdsa.PrivateKey); ok && key.Curve == elliptic.P256() {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s is not an unencrypted P-256 key in PKCS #8, which starts with BEGIN PRIVATE KEY; make one with: %s", file, makeKey)
}

func readKeyFile(name string) ([]byte, error) {
	const limit = 1 << 20
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(asUTF8(file), limit+1))
	if len(text) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB for a key", name)
	}
	return text, err
}
