package state

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rungs/rungs/internal/disk"
)

// MakeKey is a command that makes a signing key.
const MakeKey = "openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out key.pem"

// ReadKeyFile returns a file's text, less the white space around it.
func ReadKeyFile(path string) ([]byte, error) {
	const limit = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read a key: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limit+1))
	if len(text) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB for a key", path)
	}
	return bytes.TrimSpace(text), err
}

// ReadDigestKey is [ReadKeyFile] for a key that must be hard to guess.
func ReadDigestKey(path string) ([]byte, error) {
	text, err := ReadKeyFile(path)
	if err == nil && len(text) < 16 {
		return nil, fmt.Errorf("the digest key in %s is shorter than 16 bytes", path)
	}
	return text, err
}

// ReadSigningKey returns the P-256 private key in a PEM file.
func ReadSigningKey(path string) (*ecdsa.PrivateKey, error) {
	private, _, err := ReadKeyPair(path)
	if err == nil && private == nil {
		return nil, fmt.Errorf("%s holds a public key, which cannot sign", path)
	}
	return private, err
}

// ReadKeyPair returns the P-256 key in a PEM file, which may lack the private half.
func ReadKeyPair(path string) (private *ecdsa.PrivateKey, public *ecdsa.PublicKey, err error) {
	text, err := ReadKeyFile(path)
	if err != nil {
		return nil, nil, err
	}
	var key any
	// openssl ecparam writes a block of parameters before the key.
	for block, rest := pem.Decode(text); block != nil && key == nil && err == nil; block, rest = pem.Decode(rest) {
		switch block.Type {
		case "PRIVATE KEY":
			key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
		case "EC PRIVATE KEY":
			key, err = x509.ParseECPrivateKey(block.Bytes)
		case "PUBLIC KEY":
			key, err = x509.ParsePKIXPublicKey(block.Bytes)
		}
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	private, _ = key.(*ecdsa.PrivateKey)
	public, _ = key.(*ecdsa.PublicKey)
	if private != nil {
		public = &private.PublicKey
	}
	if public == nil || public.Curve != elliptic.P256() {
		return nil, nil, fmt.Errorf("%s holds no unencrypted P-256 key in PEM form; make one with: %s", path, MakeKey)
	}
	return private, public, nil
}

// MakeDigestKey writes a new key to the file, unless it exists.
func MakeDigestKey(path string) error { return createOnce(path, newDigestKey) }

func newDigestKey() ([]byte, error) { return []byte(rand.Text() + rand.Text() + "\n"), nil }

func newSigningKey() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), err
}

// createOnce gives processes that start together the same key.
func createOnce(path string, newKey func() ([]byte, error)) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := newKey()
	if err == nil {
		err = disk.Create(path, text)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot create a key: %w", err)
	}
	return nil
}
