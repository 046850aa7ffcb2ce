package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/inbox"
)

// stores finds the zones in several stores, for the commands that show reviews.
type stores struct {
	places []place
	// usual means that no place was named, so some of them may not exist yet.
	usual bool
	// policy is nil where each zone is under the one that it last used.
	policy *ladder.Policy

	mu       sync.Mutex
	attached map[place]*state.Attached
}

// onStores declares the flags that say which stores, and runs do on them.
func onStores(flags *flag.FlagSet, do func(context.Context, *console, *stores, []string) error) runFunc {
	var folders, addresses []string
	listVar(flags, &folders, "state", "a hook's state `folder`")
	listVar(flags, &addresses, "store", "the `address` of the store of rungs mcp, rungs serve or your own program")
	key := flags.String("digest-key", "", "with -store, "+digestKeyUsage)
	file := flags.String("policy", "", "show only the zone of this policy `file`")
	return func(ctx context.Context, c *console, operands []string) (err error) {
		s := &stores{attached: map[place]*state.Attached{}}
		defer s.close()
		for _, folder := range folders {
			s.places = append(s.places, hookPlace(folder))
		}
		for _, address := range addresses {
			name := "PostgreSQL" // its address may hold a password
			if path, isFile := strings.CutPrefix(address, "sqlite:"); isFile {
				name = filepath.Base(path)
			}
			s.places = append(s.places, place{name, address, *key})
		}
		if s.places == nil {
			s.usual, s.places = true, []place{hookPlace(state.Home("state"))}
			if address, err := state.ProxyStore(); err == nil {
				s.places = append(s.places, place{"proxy", address, ""})
			}
		}
		if *file != "" {
			s.policy, err = c.loadPolicy(ctx, *file)
		}
		if err != nil {
			return err
		}
		return do(ctx, c, s, operands)
	}
}

func (s *stores) close() {
	for _, store := range s.attached {
		store.Close()
	}
}

// zones looks again at each call, so that a page that is left open finds new
// stores, zones and policies. One that fails does not hide the others.
func (s *stores) zones(ctx context.Context) (zones []inbox.Zone, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var faults, absent []error
	for _, at := range s.places {
		found, err := s.zonesAt(ctx, at)
		if s.usual && errors.Is(err, errNoState) {
			absent = append(absent, err)
		} else {
			faults = append(faults, err)
		}
		for _, zone := range found {
			if len(s.places) > 1 {
				zone.Name += " (" + at.name + ")"
			}
			for slices.ContainsFunc(zones, func(z inbox.Zone) bool { return z.Name == zone.Name }) {
				zone.Name += "′"
			}
			zones = append(zones, zone)
		}
	}
	if len(absent) == len(s.places) {
		return nil, absent[0]
	}
	return zones, errors.Join(faults...)
}

func (s *stores) zonesAt(ctx context.Context, at place) (zones []inbox.Zone, err error) {
	store := s.attached[at]
	if store == nil {
		store, err = at.attach(ctx)
		if err != nil {
			return nil, err
		}
		s.attached[at] = store
	}
	namespaces, err := store.Namespaces(ctx)
	faults := []error{err}
	for _, name := range namespaces {
		var engine *ladder.Engine
		switch {
		case s.policy == nil:
			engine, err = store.Latest(ctx, name)
		case s.policy.Zone() == name:
			engine, err = store.Engine(name, s.policy)
		default:
			continue
		}
		if err == nil {
			err = engine.CheckDigestKey(ctx)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("the zone %s (%s): %w", name, at.name, err))
		} else {
			zones = append(zones, inbox.Zone{Name: name, Engine: engine})
		}
	}
	return zones, errors.Join(faults...)
}
