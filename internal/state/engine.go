// Package state gives the programs an engine on what they keep between runs: a
// store and its keys. Only the user can read the files and folders that it creates.
package state

import (
	"context"
	"crypto/ecdsa"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
)

// The files of the hook's state folder.
const (
	HookDatabase = "hook.db"
	HookKey      = "digest.key"
)

// Home returns the path of a name in ~/.rungs, or "" if there is no home folder.
func Home(name string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".rungs", name)
}

// ProxyStore returns the address of the MCP proxy's default store.
func ProxyStore() (string, error) {
	folder, err := os.UserConfigDir()
	return "sqlite:" + filepath.Join(folder, "rungs", "mcp.db"), err
}

// A Config says where an engine's state is, and what it is given.
type Config struct {
	// Store is sqlite:PATH or postgres://...
	Store string
	// A key's file that is named must exist, or a mistyped path would give one
	// replica keys of its own. The others are made beside the SQLite file.
	DigestKey, SigningKey string
	Sign, Classify        bool
	// Observer may be nil.
	Observer ladder.Observer
}

// InFolder returns the Config of the hook's state folder, and makes its key.
func InFolder(folder string) (Config, error) {
	c := Config{Store: "sqlite:" + filepath.Join(folder, HookDatabase), DigestKey: filepath.Join(folder, HookKey)}
	return c, createOnce(c.DigestKey, newDigestKey)
}

// An Engine owns its Store, which the caller must close.
type Engine struct {
	*ladder.Engine
	Store      *Store
	DigestKey  []byte
	SigningKey *ecdsa.PrivateKey
	options    []ladder.Option
}

// Twin returns another engine on the same store, keys and policy. A swap on
// one of them leaves the other as it is.
func (e *Engine) Twin() (*Engine, error) {
	twin := *e
	var err error
	twin.Engine, err = ladder.New(e.Policy(), e.options...)
	return &twin, err
}

// Start opens the store and the keys, and puts the policy in force on them.
func Start(ctx context.Context, policy *ladder.Policy, c Config, options ...ladder.Option) (*Engine, error) {
	store, err := open(ctx, c.Store)
	if err != nil {
		return nil, fmt.Errorf("cannot open the store: %w", err)
	}
	e := &Engine{Store: store}
	if err := e.start(policy, c, options); err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return e, nil
}

func (e *Engine) start(policy *ladder.Policy, c Config, options []ladder.Option) (err error) {
	e.DigestKey, err = key(e.Store, "digest-key", c.DigestKey, newDigestKey, ReadDigestKey)
	if err == nil && c.Sign {
		e.SigningKey, err = key(e.Store, "signing-key", c.SigningKey, newSigningKey, ReadSigningKey)
		options = append(options, ladder.WithSigner(e.SigningKey))
	}
	if err != nil {
		return err
	}
	if c.Observer != nil {
		options = append(options, ladder.WithObserver(c.Observer))
	}
	if c.Classify {
		options = append(options, ladder.WithClassifier(classify.New()))
	}
	options = append(options, ladder.WithStore(e.Store), ladder.WithDigestKey(e.DigestKey))
	e.options = options
	e.Engine, err = ladder.New(policy, options...)
	if err != nil {
		return fmt.Errorf("%w\nThis program has no check, update or smart functions, and a server has an Observer only with -observe", err)
	}
	return nil
}

// key reads the file that a flag names, or else the one beside the SQLite file.
func key[Key any](s *Store, flag, file string, create func() ([]byte, error), read func(string) (Key, error)) (none Key, _ error) {
	if file == "" && s.Path == "" {
		return none, fmt.Errorf("with PostgreSQL, give -%s: all who share a store need the same key", flag)
	}
	if file == "" {
		file = s.Path + "." + flag
		if err := createOnce(file, create); err != nil {
			return none, err
		}
	}
	return read(file)
}
