package expr

import (
	"regexp"

	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// A pattern is a compiled glob or regular expression.
type pattern struct {
	match func(string) bool
	// weight is the most that it can cost to match one byte.
	weight int
	// relative means that it is a glob that no absolute path matches.
	relative bool
	regexp   func() *regexp.Regexp // nil for a glob
}

func (p *pattern) cost(text string) int { return product(len(text)+1, p.weight) }

// A patternKey finds a pattern that a loop has already compiled.
type patternKey struct {
	call   *node
	source string
}

// pattern returns the pattern of a call, and compiles it if it is no literal.
func (r *run) pattern(n *node, source, subject value, compile func(string) (*pattern, error), byteCost int) (*pattern, *Doubt) {
	key := patternKey{n, source.v.(string)}
	// An email is read in lower case, so a pattern with capitals would never match it.
	switch hasCapitals := r.declaredType(subject) == record.TypeEmail && key.source != typed.LowerEmail(key.source); {
	case hasCapitals && n.name == "glob":
		key.source = typed.LowerEmail(key.source)
	case hasCapitals:
		key.source = "(?i)" + key.source
	case n.pattern != nil:
		return n.pattern, nil
	}
	if !r.spend(len(key.source)) {
		return nil, r.stopped().doubt()
	}
	if p := r.patterns[key]; p != nil {
		return p, nil
	}
	if !r.spend(product(len(key.source), byteCost)) {
		return nil, r.stopped().doubt()
	}
	p, err := compile(key.source)
	if err != nil { // err may quote the pattern
		return nil, r.fail("%s is not a pattern that %s can use", source.from, n.name).doubt()
	}
	if r.patterns == nil {
		r.patterns = map[patternKey]*pattern{}
	}
	r.patterns[key] = p
	return p, nil
}
