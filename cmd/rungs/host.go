package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"os"
	"path"
	"path/filepath"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/ladder/observe"
)

// builtins is the flags that install the built-in Observer and Classifier.
type builtins struct {
	on   bool
	home string
}

func (b *builtins) define(flags *flag.FlagSet) {
	flags.BoolVar(&b.on, "builtin", false, "install the built-in Observer and Classifier")
	flags.StringVar(&b.home, "home", "", "with -builtin, the `folder` that ~ and $HOME stand for (default: your own)")
}

func (b *builtins) options() ([]ladder.Option, error) {
	switch {
	case b.home != "" && !b.on:
		return nil, usageError("-home does nothing without -builtin")
	case b.home != "" && !path.IsAbs(b.home):
		return nil, usageError("-home must be an absolute path")
	case !b.on:
		return nil, nil
	}
	return []ladder.Option{ladder.WithObserver(observe.New(cmp.Or(b.home, homeFolder()))), ladder.WithClassifier(classify.New())}, nil
}

// homeFolder is empty if there is none, and the Observer then takes ~ for unreadable.
func homeFolder() string {
	home, _ := os.UserHomeDir()
	return filepath.ToSlash(home)
}

var errNoHost = errors.New("rungs has no host to ask")

// failingHost stands in for what the policy needs from a host. Each stand-in
// fails, since any answer might let through what the real one would stop.
func failingHost(c *console, p *ladder.Policy, observed bool) (options []ladder.Option) {
	needs := ladder.Needs(p)
	for _, name := range needs.Checks {
		c.note("the check %q is the host's: here it fails, so its guard objects", name)
		options = append(options, ladder.WithCheck(name, func(context.Context, ladder.Call) error { return errNoHost }))
	}
	for _, name := range needs.Updates {
		c.note("the update %q is the host's: here it fails, so its guard objects", name)
		options = append(options, ladder.WithUpdate(name, fail[ladder.Call, any]))
	}
	for _, name := range needs.Models {
		c.note("the smart function %q is the host's: here it fails, so its guard objects", name)
		options = append(options, ladder.WithSmart(name, fail[ladder.Call, ladder.Opinion]))
	}
	if needs.Observer && !observed {
		c.note("the policy reads effects, and without -builtin its Observer fails, which blocks every action")
		options = append(options, ladder.WithObserver(ladder.ObserverFunc(fail[ladder.Action, ladder.Observation])))
	}
	return options
}

func fail[In, Out any](context.Context, In) (none Out, err error) { return none, errNoHost }
