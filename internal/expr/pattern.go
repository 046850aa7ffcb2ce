package expr

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// A pattern is a compiled glob or regular expression.
type pattern struct {
	match func(string) bool
	// weight is the most that it can cost to match one byte.
	weight int
}

func (p *pattern) cost(text string) int { return product(len(text)+1, p.weight) }

// maxAlternatives bounds the ways through a glob's braces, which are tried one by one.
const maxAlternatives = 1024

func compileGlob(text string) (*pattern, error) {
	if !doublestar.ValidatePattern(text) {
		return nil, errors.New(`a [ or { is not closed, or a \ escapes nothing`)
	}
	text = crossing(text)
	ways := alternatives(text)
	if ways > maxAlternatives {
		return nil, errors.New("its braces give more than the limit of 1,024 alternatives")
	}
	match := func(path string) bool { return doublestar.MatchUnvalidated(text, path) }
	return &pattern{match, product(ways, len(text)+1)}, nil
}

// globPart finds the runs of stars, and what hides a star: an escape or a class.
var globPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\\.|\[(?:\\.|[^\]])*\]|\*\*+`) })

// crossing makes ** cross segments wherever it stands. For doublestar it does so
// only as a whole segment, which would leave **.pem matching too little, in silence.
func crossing(glob string) string {
	if !strings.Contains(glob, "**") {
		return glob
	}
	var out strings.Builder
	done := 0
	for _, at := range globPart().FindAllStringIndex(glob, -1) {
		start, end := at[0], at[1]
		whole := end-start == 2 && (start == 0 || glob[start-1] == '/') && (end == len(glob) || glob[end] == '/')
		if glob[start] == '*' && !whole {
			out.WriteString(glob[done:start] + "{**,*/**/*}")
			done = end
		}
	}
	return out.String() + glob[done:]
}

// alternatives returns no less than the number of ways through the braces.
func alternatives(glob string) int {
	ways := 1
	var open []int // the choices so far in each brace that is open
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '[':
			for i++; i < len(glob) && glob[i] != ']'; i++ {
				if glob[i] == '\\' {
					i++
				}
			}
		case c == '{':
			open = append(open, 1)
		case c == ',' && len(open) > 0:
			open[len(open)-1]++
		case c == '}' && len(open) > 0:
			ways, open = product(ways, max(open[len(open)-1], 2)), open[:len(open)-1]
		}
	}
	return ways
}

func compileRegexp(text string) (*pattern, error) {
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, err
	}
	compiled, err := regexp.Compile(text)
	if err != nil {
		return nil, err
	}
	return &pattern{compiled.MatchString, 2 * len(program.Inst)}, nil
}

func glob(r *run, n *node, args []value) value {
	return r.match(n, args[0], args[1], compileGlob, builtByteCost)
}

func matches(r *run, n *node, args []value) value {
	// A few bytes of a pattern can stand for a thousand instructions.
	return r.match(n, args[1], args[0], compileRegexp, 200*stepCost)
}

func (r *run) match(n *node, source, text value, compile func(string) (*pattern, error), byteCost int) value {
	p := n.pattern
	if p == nil {
		if p = r.patterns[patternKey{n, source.v.(string)}]; !r.spend(textLength(source)) {
			return r.stopped()
		}
	}
	if p == nil {
		if !r.spend(product(textLength(source), byteCost)) {
			return r.stopped()
		}
		var err error
		if p, err = compile(source.v.(string)); err != nil { // err may quote the pattern
			return r.fail("%s is not a pattern that %s can use", source.from, n.name)
		}
		if r.patterns == nil {
			r.patterns = map[patternKey]*pattern{}
		}
		r.patterns[patternKey{n, source.v.(string)}] = p
	}
	if !r.spend(p.cost(text.v.(string))) {
		return r.stopped()
	}
	return value{v: p.match(text.v.(string))}
}

// A patternKey finds a pattern that a loop has already compiled.
type patternKey struct {
	call   *node
	source string
}
