// Package observe works out what a coding agent's tool call does: the
// programs that it runs, the files and addresses that it touches, and what it
// destroys, overwrites, publishes or reveals beyond those.
//
// Give the result of [New] to ladder.WithObserver. The Observer reads only the
// call itself: it runs nothing and opens nothing. What depends on run time is
// marked unreadable, so that a rule which needs it holds the call.
package observe

import (
	"context"
	"path"

	"github.com/rungs/rungs/record"
)

// None is the kind of the one effect of a call that touches nothing, such as
// a to-do list's update or a command line that is only a comment.
const None = "none"

// An Observer gives the effects of tool calls. It is safe for concurrent use.
type Observer struct {
	home     string
	services map[string]*service
}

// New returns an Observer for which ~ and $HOME are home. Unless home is an
// absolute path, paths that start with them are unreadable.
func New(home string) *Observer {
	return &Observer{home: folder(home), services: services}
}

// Observe gives at least one effect and at most 1,000. Input that it cannot
// read is an unreadable effect: the only error is that of a context that ended.
func (o *Observer) Observe(ctx context.Context, action record.Action) (record.Observation, error) {
	r := &reader{ctx: ctx, home: o.home, services: o.services}
	r.tool(action)
	if err := ctx.Err(); err != nil {
		return record.Observation{}, err
	}
	return record.Observation{Effects: r.result()}, nil
}

// folder gives name clean if it is absolute, and otherwise a hole.
func folder(name string) string {
	if !path.IsAbs(name) {
		return hole
	}
	return path.Clean(name)
}
