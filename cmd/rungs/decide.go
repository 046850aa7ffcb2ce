package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

var decideCommand = command{
	name: "decide", operands: "POLICY < ACTIONS",
	summary: "decide actions, one JSON object a line",
	help: `Decide reads one JSON action a line, and writes one JSON decision a line, with
its record, as each arrives. It runs none of them.

  echo '{"name":"refund","principal":{"id":"me"},"args":{"amount":80}}' | rungs decide shop.yaml

A bad line gets a blocked decision that names the fault, and the rest go on. The
exit code says that every line was answered, not what the verdicts were.

State, such as budgets, is kept in memory until the input ends. The host's own
functions are not here, so each fails. To stand in for them, use rungs test.`,
	define: func(flags *flag.FlagSet) runFunc {
		var d decider
		d.builtins.define(flags)
		flags.StringVar(&d.now, "now", "", "decide at this RFC 3339 `time`, such as 2027-01-15T10:00:00Z (default: the clock's)")
		flags.StringVar(&d.key, "key", "", "sign verdicts with the P-256 key in this PEM `file`; see rungs jwks")
		flags.StringVar(&d.digestKey, "digest-key", "", "key the digests with the text of this `file` (default: random, if an argument is sensitive)")
		flags.BoolVar(&d.whole, "whole", false, "keep whole actions in the records, for rungs replay")
		return d.run
	},
}

type decider struct {
	builtins            builtins
	now, key, digestKey string
	whole               bool
}

func (d *decider) run(ctx context.Context, c *console, operands []string) error {
	if len(operands) != 1 {
		return usageError("name one policy, and give the actions on standard input")
	}
	options, err := d.options()
	if err != nil {
		return err
	}
	p, err := c.loadPolicy(ctx, operands[0])
	if err != nil {
		return err
	}
	// Only where it must, since nobody else could check a digest under that key.
	if d.digestKey == "" && ladder.Needs(p).DigestKey {
		c.note("the policy has sensitive arguments, so digests have a random key; -digest-key chooses one")
		options = append(options, ladder.WithDigestKey([]byte(rand.Text())))
	}
	engine, err := ladder.New(p, append(options, failingHost(c, p, d.builtins.on)...)...)
	if err != nil {
		return err
	}
	return eachLine(c.stdin, func(l line) error {
		decision, err := decideLine(ctx, engine, l)
		if err != nil {
			decision = refusal(l, err)
			c.note("%s", decision.Reason)
		}
		c.say("%s", jsonText(decision))
		return errors.Join(c.writeErr, ctx.Err())
	})
}

func (d *decider) options() ([]ladder.Option, error) {
	options, err := d.builtins.options()
	if err != nil {
		return nil, err
	}
	// The records are written out, so the store need not keep them.
	options = append(options, ladder.WithStore(store.NewMemory(store.KeepEntries(1))))
	if d.whole {
		options = append(options, ladder.WithWholeActions())
	}
	if d.now != "" {
		now, err := time.Parse(time.RFC3339, d.now)
		if err != nil {
			return nil, usageError(fmt.Sprintf("-now needs a time with its zone, such as 2027-01-15T10:00:00Z, and was given %q", d.now))
		}
		options = append(options, ladder.WithClock(laddertest.NewClock(now)))
	}
	if d.key != "" {
		key, err := state.ReadSigningKey(d.key)
		if err != nil {
			return nil, err
		}
		options = append(options, ladder.WithSigner(key))
	}
	if d.digestKey != "" {
		key, err := state.ReadDigestKey(d.digestKey)
		if err != nil {
			return nil, err
		}
		options = append(options, ladder.WithDigestKey(key))
	}
	return options, nil
}

func decideLine(ctx context.Context, engine *ladder.Engine, l line) (ladder.Decision, error) {
	if l.tooLong {
		return ladder.Decision{}, errTooLong
	}
	var action ladder.Action
	switch err := action.UnmarshalJSON(l.text); {
	case err == nil:
		return engine.Decide(ctx, action)
	case json.Valid(l.text) && bytes.TrimSpace(l.text)[0] == '{':
		return ladder.Decision{}, err
	default:
		return ladder.Decision{}, fmt.Errorf("%w; give one JSON object on each line, ended by LF or CRLF", err)
	}
}

func refusal(l line, fault error) ladder.Decision {
	reason := fmt.Sprintf("line %d: %v", l.number, fault)
	return ladder.Decision{Outcome: record.Outcome{Verdict: ladder.Blocked, Next: ladder.Refuse, Reason: reason, Rung: record.RungRule}}
}
