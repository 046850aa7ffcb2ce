package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// An Attached is a store on which another program decides, opened so that a
// person can read it and answer its reviews. It is safe for concurrent use.
type Attached struct {
	*Store
	// hasKey is false for a store that is used without a digest key.
	hasKey  bool
	options []ladder.Option
	host    func(*ladder.Policy) []ladder.Option

	mu      sync.Mutex
	engines map[string]*ladder.Engine
}

// Attach makes no key, since the store would refuse a new one. Host returns
// stand-ins for the functions that a policy needs, which are never called.
func Attach(ctx context.Context, address, digestKey string, host func(*ladder.Policy) []ladder.Option) (*Attached, error) {
	store, err := open(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("cannot open the store: %w", err)
	}
	// With the outbox, the program's webhook hears of answers that are given here.
	a := &Attached{Store: store, options: []ladder.Option{ladder.WithStore(store), ladder.WithOutbox()}, host: host, engines: map[string]*ladder.Engine{}}
	file := digestKey
	if file == "" && store.Path != "" {
		file = store.Path + ".digest-key"
	}
	key, err := ReadDigestKey(file)
	if err == nil {
		a.hasKey, a.options = true, append(a.options, ladder.WithDigestKey(key))
	} else if digestKey != "" || !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(err, store.Close())
	}
	return a, nil
}

// Engine returns an engine for a namespace, under the given policy.
func (a *Attached) Engine(namespace string, policy *ladder.Policy) (*ladder.Engine, error) {
	if ladder.Needs(policy).DigestKey && !a.hasKey {
		return nil, errors.New("the policy has a sensitive argument, so give the program's digest key with -digest-key")
	}
	return ladder.New(policy, slices.Concat(a.options, a.host(policy), []ladder.Option{ladder.WithNamespace(namespace)})...)
}

// Latest returns an engine under the policy of a namespace's latest decision,
// whose text the store keeps.
func (a *Attached) Latest(ctx context.Context, namespace string) (*ladder.Engine, error) {
	version, err := a.latestVersion(ctx, namespace)
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if known := a.engines[namespace]; known != nil && known.Policy().Version() == version {
		return known, nil
	}
	text, err := a.policyText(ctx, namespace, version)
	if err != nil {
		return nil, err
	}
	policy, err := ladder.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("the policy that it last used no longer loads, so give -policy: %w", err)
	}
	a.engines[namespace], err = a.Engine(namespace, policy)
	return a.engines[namespace], err
}

func (a *Attached) latestVersion(ctx context.Context, namespace string) (string, error) {
	page, err := a.Records(ctx, namespace, ladder.Query{Kind: record.KindDecision, Limit: 1})
	if err == nil && len(page.Records) > 0 {
		r, err := page.Records[0].Open()
		if err != nil {
			return "", err
		}
		return r.PolicyVersion, nil
	}
	// A review can outlast the records, and the sweep that removed them left an event.
	if err == nil {
		page, err = a.Records(ctx, namespace, ladder.Query{Limit: 1})
	}
	if err != nil {
		return "", err
	}
	if len(page.Records) == 0 {
		return "", errors.New("its journal does not say which policy it uses, so give -policy")
	}
	e, err := page.Records[0].Event()
	if err != nil {
		return "", err
	}
	return e.PolicyVersion, nil
}

// policyText needs an engine to read with, and any policy will do for that.
func (a *Attached) policyText(ctx context.Context, namespace, version string) (string, error) {
	blank, err := ladder.Parse([]byte("zone: blank"))
	if err != nil {
		return "", err
	}
	reader, err := a.Engine(namespace, blank)
	if err != nil {
		return "", err
	}
	return reader.PolicyText(ctx, version)
}
