// Package classify guesses whether a tool reads, writes or deletes, from its
// name, its description and the names of its arguments. Install [New] as an
// engine's Classifier, and rules on kinds reach tools that the policy does
// not list.
//
// It is a small linear model with embedded weights. It makes no guess when it
// is unsure or the tool runs whatever it is given, and it is slower to say
// read than anything else. docs/classifier.md has its scores and its limits.
package classify

import (
	"context"
	_ "embed"

	"github.com/rungs/rungs/ladder/classify/internal/model"
	"github.com/rungs/rungs/record"
)

//go:embed weights.txt
var weights string

// A Classifier guesses the kind of an action. It is safe for concurrent use,
// and gives the same answer on every platform.
type Classifier struct{}

// New returns the built-in Classifier. It has nothing to load.
func New() *Classifier { return &Classifier{} }

// Classify returns [record.Read], [record.Write], [record.Delete], or "" for
// no guess. It fails only when ctx is already done.
//
// The agent chooses the arguments, so their names can only withdraw a guess
// of read, and their values are never looked at. The work is bounded whatever
// the size of the action.
func (c *Classifier) Classify(ctx context.Context, action record.Action) (kind string, err error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	kind = model.Weights(weights).Guess(action)
	if kind == record.Read && ctx.Value(changesKey{}) != nil {
		return "", nil
	}
	return kind, nil
}

type changesKey struct{}

// KnownToChange returns a context under which a [Classifier] never guesses read.
// Decide under it when a tool's own author says that the tool changes things.
func KnownToChange(ctx context.Context) context.Context {
	return context.WithValue(ctx, changesKey{}, true)
}
