package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

const literalPattern = `(?:"[^"'\\]*"|'[^"'\\]*')`

var (
	// comparedAfter matches the rest of `x == "a"`, `x in ["a", "b"]` or
	// `x.endsWith("a")`, where nothing more is done to the strings.
	comparedAfter = lazyRegexp(`^(?:\s*[=!]=\s*` + literalPattern + `|\s*in\s*\[(?:\s*` + literalPattern + `\s*,?)+\s*\]` +
		`|\.(?:startsWith|endsWith|contains)\(` + literalPattern + `\))\s*(?:$|[&|)?]|\nlet )`)
	// comparedBefore matches the start of `"a" == x`.
	comparedBefore = lazyRegexp(`(?:^|[(&|?:,=])\s*(` + literalPattern + `)\s*[=!]=\s*$`)
	operandEnd     = lazyRegexp(`^\s*(?:$|[&|)?]|\nlet )`)
	effectLoop     = lazyRegexp(`\beffects\.\w+\(\s*(\w+)\s*,`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A comparison is a string that a condition compares a value with.
type comparison struct {
	text string
	// partial means that the string is only looked for in the value.
	partial bool
	at      *check.Place
}

// comparisons lists the strings that r, or a let that it reads, compares name with.
func (r *reading) comparisons(name string) (found []comparison) {
	source := r.Text()
	add := func(text string, partial bool, offset int) {
		if offset >= len(r.source) {
			offset = -1
		}
		found = append(found, comparison{text, partial, r.at.Inside(offset)})
	}
	for end := 0; strings.Contains(source[end:], name); {
		start := end + strings.Index(source[end:], name)
		end = start + len(name)
		from := max(0, start-200)
		before, after := source[from:start], source[end:]
		if m := comparedBefore().FindStringSubmatchIndex(before); m != nil && operandEnd().MatchString(after) {
			add(before[m[2]+1:m[3]-1], false, from+m[2])
		}
		before = strings.TrimRight(before, " \t\r\n!")
		if before != "" && !strings.ContainsAny(before[len(before)-1:], "(&|?:,") && !strings.HasSuffix(before, " =") {
			continue // it is part of something larger
		}
		offset := end
		for i, piece := range strings.Split(strings.ReplaceAll(comparedAfter().FindString(after), "'", `"`), `"`) {
			if i%2 == 1 {
				add(piece, after[0] == '.', offset-1)
			}
			offset += len(piece) + 1
		}
	}
	return found
}

// lintAllowed reports a comparison with a string that path never is. Whether
// that opens or closes depends on all that stands around it, so it is a fault.
func (c *checker) lintAllowed(r *reading, path *expr.Path, allowed func(string) bool) {
	name := path.Root + "." + path.Name
	for _, compared := range r.comparisons(name) {
		if !compared.partial && !allowed(compared.text) {
			compared.at.Fault("%s is never %s, which is not among its values", name, check.Quote(compared.text))
		}
	}
}

// lintShapes checks the comparisons of a fact, or of an argument, which has a
// shape for each action.
func (c *checker) lintShapes(r *reading, path *expr.Path, shapes ...typed.Shape) {
	all := func(holds func(typed.Shape) bool) bool {
		return len(shapes) > 0 && !slices.ContainsFunc(shapes, func(s typed.Shape) bool { return !holds(s) })
	}
	if all(func(s typed.Shape) bool { return s.Type == record.TypeEmail }) {
		c.lintSpelling(r, path.Root+"."+path.Name, "conditions read an email in lower case", strings.ToLower)
	}
	if all(func(s typed.Shape) bool {
		return len(s.Values) > 0 && isPlainText(s.Type)
	}) {
		c.lintAllowed(r, path, func(text string) bool {
			return slices.ContainsFunc(shapes, func(s typed.Shape) bool { return textsOf(c, s.Values)[text] })
		})
	}
}

// isPlainText reports whether conditions read a type's strings as they are
// written, and not in a normal form.
func isPlainText(t record.Type) bool { return t == record.TypeString || t == record.TypeText }

// textsOf returns a list of allowed values, which is not empty, as a set.
func textsOf[T any](c *checker, values []T) nameSet {
	texts := c.allowed[&values[0]]
	if texts == nil {
		texts = nameSet{}
		for _, value := range values {
			texts[fmt.Sprint(value)] = true
		}
		c.allowed[&values[0]] = texts
	}
	return texts
}

// lintKinds reports a condition that spells a built-in kind in another letter case.
func (c *checker) lintKinds(r *reading) {
	if !r.Reads("kind", "") && !r.Reads("effect", "kind") && !r.Reads("effects", "") {
		return
	}
	names := []string{"kind", "effect.kind"}
	for _, loop := range effectLoop().FindAllStringSubmatch(r.Text(), -1) {
		names = append(names, loop[1]+".kind")
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		c.lintSpelling(r, name, "the built-in kinds are in lower case", func(kind string) string {
			if isBuiltIn(kind) {
				return check.Squash(kind)
			}
			return kind
		})
	}
}

func (c *checker) lintSpelling(r *reading, name, why string, respell func(string) string) {
	for _, compared := range r.comparisons(name) {
		if right := respell(compared.text); right != compared.text {
			compared.at.Fault("%s never matches %s, since %s%s", name, check.Quote(compared.text), why, check.DidYouMean(right))
		}
	}
}
