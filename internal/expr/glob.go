package expr

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rungs/rungs/internal/typed"
)

// maxAlternatives bounds the ways through a glob's braces, which are tried one by one.
const maxAlternatives = 1024

var errHomePattern = errors.New("a ~ at the start is not expanded; write the folder in full, or start with **/")

func compileGlob(text string) (*pattern, error) {
	if !doublestar.ValidatePattern(text) {
		return nil, errors.New(`a [ or { is not closed, or a \ escapes nothing`)
	}
	// The path is clean when it is matched, so a pattern that is not would never match.
	if !isForAddress(text) {
		clean, err := typed.ResolvePath(text, "")
		if err != nil {
			return nil, fmt.Errorf("it %w; write the folder in full, or start with **/", err)
		}
		text = clean
	}
	crossed := crossing(text)
	ways := alternatives(crossed)
	if ways > maxAlternatives {
		return nil, errors.New("its braces give more than the limit of 1,024 alternatives")
	}
	starts := openBraces(text)
	if slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(start, "~/") }) {
		return nil, errHomePattern
	}
	return &pattern{
		match:    func(path string) bool { return doublestar.MatchUnvalidated(crossed, path) },
		weight:   product(ways, len(crossed)+1),
		relative: !slices.ContainsFunc(starts, isRooted),
	}, nil
}

// isForAddress is typed.IsAddress for a glob, whose scheme may be * or {http,https}.
func isForAddress(glob string) bool {
	scheme, _, hasScheme := strings.Cut(glob, "://")
	return hasScheme && !strings.Contains(scheme, "/") || typed.IsAddress(glob)
}

// isRooted reports whether a glob can match an absolute path, or is meant for an address.
func isRooted(glob string) bool {
	return isForAddress(glob) || strings.HasPrefix(glob, "**") || strings.HasPrefix(strings.TrimLeft(glob, `*\`), "/")
}

// openBraces returns the globs that a glob stands for, as far as it starts with a brace.
func openBraces(glob string) []string {
	if !strings.HasPrefix(glob, "{") {
		return []string{glob}
	}
	var choices, opened []string
	start, depth, rest := 1, 0, ""
	for i, c := range globSyntax(glob) {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 || depth == 1 && c == ',' {
			choices, start = append(choices, glob[start:i]), i+1
		}
		if depth == 0 {
			rest = glob[i+1:]
			break
		}
	}
	for _, choice := range choices {
		opened = append(opened, openBraces(choice+rest)...)
	}
	return opened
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

// globSyntax yields the bytes of a glob that are neither escaped nor in a class.
func globSyntax(glob string) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		inClass := false
		for i := 0; i < len(glob); i++ {
			switch c := glob[i]; {
			case c == '\\':
				i++
			case inClass || c == '[':
				inClass = c != ']'
			case !yield(i, c):
				return
			}
		}
	}
}

// alternatives returns no less than the number of ways through the braces.
func alternatives(glob string) int {
	ways := 1
	var open []int // the choices so far in each brace that is open
	for _, c := range globSyntax(glob) {
		switch {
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

func glob(r *run, n *node, args []value) value {
	if isSwapped(args[0], args[1]) {
		return r.fail("glob takes the pattern first and the path second, but %s is the pattern here", args[1].from)
	}
	p, doubt := r.pattern(n, args[0], args[1], compileGlob, builtByteCost)
	if doubt != nil {
		return value{v: doubt}
	}
	cwd := r.in.action().Cwd
	if p.relative && args[1].from.root().op == opLiteral {
		cwd = "" // a name that the policy wrote, and not a file that the action names
	}
	resolved := r.resolvePath(args[1].v.(string), cwd, args[1].from)
	path, ok := resolved.v.(string)
	switch {
	case !ok:
		return resolved
	case p.cannotMatch(path):
		return r.fail("%s is a relative pattern, and could never match %s as an absolute path; start it with / or **/", args[0].from, args[1].from)
	case !r.spend(p.cost(path)):
		return r.stopped()
	}
	return value{v: p.match(path)}
}

// isSwapped finds what the checker cannot: a param or a fact that is written
// like a glob stands in the place of the path, and the action gives the pattern.
func isSwapped(glob, path value) bool {
	first, second := glob.from.root(), path.from.root()
	return first.op == opVariable && slices.Contains([]string{"args", "resource", "effect", "effects"}, first.name) &&
		second.op == opVariable && (second.name == "params" || second.name == "facts") &&
		strings.Contains(path.v.(string), "*") && !strings.Contains(glob.v.(string), "*")
}

func (p *pattern) cannotMatch(path string) bool { return p.relative && strings.HasPrefix(path, "/") }
