// Package load is what the rules, guards and facts of one policy share while
// they are compiled.
package load

import (
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/spelling"
)

// A Context belongs to one policy.
type Context struct {
	Env       *expr.Env
	Spellings *spelling.Index
}

// New returns a Context whose conditions are compiled by env.
func New(env *expr.Env) *Context { return &Context{Env: env, Spellings: new(spelling.Index)} }
