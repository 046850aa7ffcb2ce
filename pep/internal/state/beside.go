package state

import (
	"crypto/ecdsa"
	"errors"
)

// DigestKey returns the key in the file that a flag names, which must exist.
// Given no file, it keeps one beside the SQLite file.
func (s *Store) DigestKey(named string) ([]byte, error) {
	switch {
	case named != "":
		return ReadDigestKey(named)
	case s.Path == "":
		return nil, errors.New("with PostgreSQL, give -digest-key: all who share a store need the same key")
	}
	return DigestKey(s.Path + ".digest-key")
}

// SigningKey is DigestKey for the key that signs verdicts.
func (s *Store) SigningKey(named string) (*ecdsa.PrivateKey, error) {
	switch {
	case named != "":
		return ReadSigningKey(named)
	case s.Path == "":
		return nil, errors.New("with PostgreSQL, give -signing-key: all who share a store need the same key")
	}
	return SigningKey(s.Path + ".signing-key")
}
