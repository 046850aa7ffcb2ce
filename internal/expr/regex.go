package expr

import (
	"errors"
	"regexp/syntax"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
)

// These functions are cel-go's and Kubernetes's by name and meaning. They are
// written here so that a pattern is compiled once, and its work is counted.
// Each takes the text first and the pattern second.

// regexpByteCost is high, since a few bytes can stand for a thousand instructions.
const regexpByteCost = 200 * stepCost

func compileRegexp(text string) (*pattern, error) {
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, err
	}
	compiled := lazyregexp.New(text) // it has just been seen to compile
	return &pattern{match: func(s string) bool { return compiled().MatchString(s) }, weight: 2 * len(program.Inst), regexp: compiled}, nil
}

// compileExtractor is compileRegexp for regex.extract and regex.extractAll.
func compileExtractor(text string) (*pattern, error) {
	p, err := compileRegexp(text)
	if err == nil && p.regexp().NumSubexp() > 1 {
		return nil, errors.New("it has more than one capturing group")
	}
	return p, err
}

func matches(r *run, n *node, args []value) value {
	p, doubt := r.pattern(n, args[1], args[0], compileRegexp, regexpByteCost)
	if doubt != nil {
		return value{v: doubt}
	}
	text := args[0].v.(string)
	if !r.spend(p.cost(text)) {
		return r.stopped()
	}
	return value{v: p.match(text)}
}

// A match holds the start and the end of each group, as package regexp gives them.
type match []int

func (m match) group(text string, i int) string {
	if m[2*i] < 0 {
		return ""
	}
	return text[m[2*i]:m[2*i+1]]
}

// findMatches returns up to limit matches, or all if limit is negative. Each
// search may scan to the end of the text, so each is charged for all of it.
func (r *run) findMatches(n *node, args []value, compile func(string) (*pattern, error), limit int) ([][]int, *Doubt) {
	p, doubt := r.pattern(n, args[1], args[0], compile, regexpByteCost)
	if doubt != nil {
		return nil, doubt
	}
	text := args[0].v.(string)
	each := p.cost(text) + builtItemCost
	if !r.spend(each) {
		return nil, r.stopped().doubt()
	}
	if tooMany := (r.maxCost-r.cost)/each + 1; limit < 0 || limit > tooMany {
		limit = tooMany
	}
	found := p.regexp().FindAllStringSubmatchIndex(text, limit)
	if !r.spend(product(len(found), each)) {
		return nil, r.stopped().doubt()
	}
	return found, nil
}

// limitAt returns the optional count of matches among args, or -1.
func limitAt(args []value, at int) int {
	if at < len(args) {
		if limit, ok := args[at].v.(number).index(); ok {
			return limit
		}
	}
	return -1
}

func findFirst(r *run, n *node, args []value) value {
	found, doubt := r.findMatches(n, args, compileRegexp, 1)
	if len(found) == 0 {
		return unlessDoubt("", doubt)
	}
	return value{v: match(found[0]).group(args[0].v.(string), 0)}
}

func findAll(r *run, n *node, args []value) value {
	found, doubt := r.findMatches(n, args, compileRegexp, limitAt(args, 2))
	texts := make([]any, len(found))
	for i, m := range found {
		texts[i] = match(m).group(args[0].v.(string), 0)
	}
	return unlessDoubt(texts, doubt)
}

// extracted returns each match, or its group if the pattern has one and it is not empty.
func (r *run) extracted(n *node, args []value, limit int) ([]any, *Doubt) {
	found, doubt := r.findMatches(n, args, compileExtractor, limit)
	texts := []any{}
	for _, m := range found {
		groups := len(m)/2 - 1
		if text := match(m).group(args[0].v.(string), groups); text != "" || groups == 0 {
			texts = append(texts, text)
		}
	}
	return texts, doubt
}

func extractFirst(r *run, n *node, args []value) value {
	texts, doubt := r.extracted(n, args, 1)
	if doubt != nil {
		return value{v: doubt}
	}
	return r.optionalItem(value{v: texts, from: &n.origin}, 0)
}

func extractAll(r *run, n *node, args []value) value { return unlessDoubt(r.extracted(n, args, -1)) }

func replaceMatches(r *run, n *node, args []value) value {
	found, doubt := r.findMatches(n, args, compileRegexp, limitAt(args, 3))
	if doubt != nil {
		return value{v: doubt}
	}
	text, replacement := args[0].v.(string), args[2].v.(string)
	references := strings.Count(replacement, `\`)
	var out strings.Builder
	done := 0
	for _, m := range found {
		if !r.spend(product(len(replacement)+product(references, m[1]-m[0]), builtByteCost)) {
			return r.stopped()
		}
		out.WriteString(text[done:m[0]])
		if !match(m).expand(&out, text, replacement) {
			return r.unusable(n, args)
		}
		done = m[1]
	}
	return value{v: out.String() + text[done:]}
}

// expand writes a replacement in which \0 to \9 are groups, and \\ is a
// backslash. It reports false for any other escape.
func (m match) expand(out *strings.Builder, text, replacement string) bool {
	for {
		plain, rest, escaped := strings.Cut(replacement, `\`)
		out.WriteString(plain)
		switch {
		case !escaped:
			return true
		case strings.HasPrefix(rest, `\`):
			out.WriteByte('\\')
		case rest != "" && isDigit(rest[0]) && int(rest[0]-'0') < len(m)/2:
			out.WriteString(m.group(text, int(rest[0]-'0')))
		default:
			return false
		}
		replacement = rest[1:]
	}
}
