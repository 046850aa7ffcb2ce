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
	"os"
	"path/filepath"
)

// DigestKey returns the key in the file at path, which it first fills with a
// random one if there is no such file.
func DigestKey(path string) ([]byte, error) {
	if err := createOnce(path, func() ([]byte, error) { return []byte(rand.Text() + rand.Text() + "\n"), nil }); err != nil {
		return nil, fmt.Errorf("cannot create the digest key: %w", err)
	}
	return ReadDigestKey(path)
}

// ReadDigestKey returns a file's text, less the white space around it.
func ReadDigestKey(path string) ([]byte, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the digest key: %w", err)
	}
	if len(text) < 16 {
		return nil, fmt.Errorf("the digest key in %s is shorter than 16 bytes", path)
	}
	return text, nil
}

// SigningKey returns the key in the file at path, which it first fills with a
// new one if there is no such file.
func SigningKey(path string) (*ecdsa.PrivateKey, error) {
	if err := createOnce(path, newSigningKey); err != nil {
		return nil, fmt.Errorf("cannot create the signing key: %w", err)
	}
	return ReadSigningKey(path)
}

// ReadSigningKey returns the P-256 private key in a PEM file.
func ReadSigningKey(path string) (*ecdsa.PrivateKey, error) {
	key, err := readPEM(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the signing key: %w", err)
	}
	if private, ok := key.(*ecdsa.PrivateKey); ok && private.Curve == elliptic.P256() {
		return private, nil
	}
	return nil, fmt.Errorf("%s does not hold a P-256 private key", path)
}

// ReadPublicKey returns the P-256 public key in a PEM file, which may hold
// the private key instead.
func ReadPublicKey(path string) (*ecdsa.PublicKey, error) {
	key, err := readPEM(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read a public key: %w", err)
	}
	if private, ok := key.(*ecdsa.PrivateKey); ok {
		key = &private.PublicKey
	}
	if public, ok := key.(*ecdsa.PublicKey); ok && public.Curve == elliptic.P256() {
		return public, nil
	}
	return nil, fmt.Errorf("%s does not hold a P-256 key", path)
}

func readPEM(path string) (key any, err error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	// openssl ecparam writes a block of parameters before the key.
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		switch block.Type {
		case "PRIVATE KEY":
			key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
		case "EC PRIVATE KEY":
			key, err = x509.ParseECPrivateKey(block.Bytes)
		case "PUBLIC KEY":
			key, err = x509.ParsePKIXPublicKey(block.Bytes)
		default:
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return key, nil
	}
	return nil, fmt.Errorf("%s holds no unencrypted key in PEM form", path)
}

func readText(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))), err
}

func newSigningKey() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), err
}

// createOnce links a finished file into place, so that of several processes
// that start together all read the same content, and none reads half of it.
func createOnce(path string, content func() ([]byte, error)) error {
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	text, err := content()
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(text)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}
