// Package lazyregexp compiles a package's regular expressions when they are
// first used. The hook is a new process for every call, and uses few of them.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that compiles the pattern once. It is safe for concurrent use.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
