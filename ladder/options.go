package ladder

import (
	"bytes"
	"crypto"
	"errors"
	"fmt"
)

// An Option configures an Engine.
type Option func(*config) error

type config struct {
	store        Store
	namespace    string
	clock        Clock
	observer     Observer
	classifier   Classifier
	key          crypto.Signer
	digestKey    []byte
	wholeActions bool
	checks       map[string]CheckFunc
	updates      map[string]UpdateFunc
	models       map[string]SmartFunc
	sources      map[string]source
	agents       map[string]Abilities
	listeners    []*queue
	outbox       bool
	// storeChosen and namespaceChosen are false where the default is in use.
	storeChosen, namespaceChosen bool
	closings                     closings
}

// option refuses a nil argument, which would otherwise turn something off in silence.
func option(name string, isNil bool, set func(*config)) Option {
	return func(c *config) error {
		if isNil {
			return fmt.Errorf("%s was given nil", name)
		}
		set(c)
		return nil
	}
}

// WithStore keeps state and records in s. The default is a new store in memory.
func WithStore(s Store) Option {
	return option("WithStore", s == nil, func(c *config) { c.store = s })
}

// WithNamespace keeps the engine's state apart from that of others in the same
// store. The default is the zone's name.
func WithNamespace(namespace string) Option {
	return func(c *config) error {
		if namespace == "" {
			return errors.New("WithNamespace was given an empty name")
		}
		c.namespace = namespace
		return nil
	}
}

// WithClock replaces the system's clock.
func WithClock(clock Clock) Option {
	return option("WithClock", clock == nil, func(c *config) { c.clock = clock })
}

// WithObserver gives actions their effects.
func WithObserver(o Observer) Option {
	return option("WithObserver", o == nil, func(c *config) { c.observer = o })
}

// WithClassifier lets rules decide on a guessed kind, where they would otherwise
// hold or block the action.
func WithClassifier(classifier Classifier) Option {
	return option("WithClassifier", classifier == nil, func(c *config) { c.classifier = classifier })
}

// WithSigner signs every verdict with a P-256 key. The issuer is the zone's name.
func WithSigner(key crypto.Signer) Option {
	return option("WithSigner", key == nil, func(c *config) { c.key = key })
}

// WithDigestKey makes the digests of actions keyed, so that a short value cannot
// be guessed from one. A policy with a sensitive argument needs it. The key has
// at least 16 bytes, and is the same for all the engines and verifiers of a zone.
func WithDigestKey(key []byte) Option {
	return func(c *config) error {
		if len(key) < 16 {
			return fmt.Errorf("WithDigestKey needs at least 16 bytes, and was given %d", len(key))
		}
		c.digestKey = bytes.Clone(key)
		return nil
	}
}

// WithWholeActions keeps each action in its record, less its sensitive values,
// so that it can be replayed. Records then hold free text.
func WithWholeActions() Option {
	return option("WithWholeActions", false, func(c *config) { c.wholeActions = true })
}

// WithCheck registers the function of check guards that give this name.
func WithCheck(name string, f CheckFunc) Option {
	return option("WithCheck", f == nil, func(c *config) { put(&c.checks, name, f) })
}

// WithUpdate registers the function of update guards that give this name.
func WithUpdate(name string, f UpdateFunc) Option {
	return option("WithUpdate", f == nil, func(c *config) { put(&c.updates, name, f) })
}

// WithSmart registers the function of smart policies that give this name.
func WithSmart(name string, f SmartFunc) Option {
	return option("WithSmart", f == nil, func(c *config) { put(&c.models, name, f) })
}

// WithAgent states what the agent of that name can do, in place of any preset.
func WithAgent(name string, abilities Abilities) Option {
	return option("WithAgent", false, func(c *config) { put(&c.agents, name, abilities) })
}

// Abilities is how an agent can be kept from acting until a person has spoken.
// An agent with neither Wait nor Retry cannot be held by a fallback Ask.
type Abilities struct {
	// Prompt means that it can ask its own user.
	Prompt bool
	// Wait means that its call can stay pending.
	Wait bool
	// Retry means that it can be refused now and try again later.
	Retry bool
}

func (c *config) abilities(agent string) Abilities {
	if stated, ok := c.agents[agent]; ok {
		return stated
	}
	switch agent {
	case "":
		return Abilities{Wait: true, Retry: true}
	case "claude-code":
		return Abilities{Prompt: true, Wait: true, Retry: true}
	}
	return Abilities{Retry: true}
}
