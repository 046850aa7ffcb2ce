package expr

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/typed"
)

// A fastOperand computes a value without allocating. It reports false for
// anything unusual, such as an absent value or a wrong type, and the plain path
// then explains it. The functions that build one return nil for a node that
// they do not handle.
type fastOperand[T any] func(*Input) (T, bool)

type fastTest = fastOperand[bool]

// maxFastWeight bounds the lets that the fast path uses, since it evaluates one
// each time that it is named.
const maxFastWeight = 256

func (e *Env) fastTest(n *node) fastTest {
	switch n.op {
	case opLiteral:
		return constant[bool](n)
	case opLet:
		return n.let.fast.test
	case opAnd, opOr:
		return fastLogic(e.fastTest(n.args[0]), e.fastTest(n.args[1]), n.op == opOr)
	case opHas:
		return e.fastHas(n.args[0])
	case opCall:
		if test := e.fastCall(n); test != nil {
			return test
		}
	}
	if f := effectFieldOf(n); f != nil && f.flag != nil {
		return func(in *Input) (bool, bool) { return f.flag(in.effect()), f.readable(in.effect()) }
	}
	return asserted[bool](e.fastJSON(n))
}

// fastLogic is && or ||: either side can settle it by giving settles.
func fastLogic(left, right fastTest, settles bool) fastTest {
	if left == nil {
		return nil
	}
	if right == nil { // the left often spares the plain path, as in `action == "pay" && ...`
		return func(in *Input) (bool, bool) {
			a, ok := left(in)
			return settles, ok && a == settles
		}
	}
	return func(in *Input) (bool, bool) {
		a, leftOK := left(in)
		if leftOK && a == settles {
			return settles, true
		}
		b, ok := right(in)
		return b, ok && (leftOK || b == settles)
	}
}

func (e *Env) fastCall(n *node) fastTest {
	if test := e.fastNameTest(n); test != nil {
		return e.unlessRespelt(n, test)
	}
	switch n.name {
	case "!":
		return mapped(e.fastTest(n.args[0]), func(holds bool) (bool, bool) { return !holds, true })
	case "==", "!=", "<", "<=", ">", ">=":
		return e.fastComparison(n)
	case "in":
		return e.unlessRespelt(n, e.fastIn(n.args[0], n.args[1]))
	case "contains", "startsWith", "endsWith":
		return e.unlessRespelt(n, e.fastSearch(n.args[0], n.args[1], searches[n.name]))
	case "glob":
		return e.unlessRespelt(n, fastMatch(fastPath(e.fastText(n.args[1]), n.pattern), n.pattern))
	case "matches":
		return e.unlessRespelt(n, fastMatch(e.fastText(n.args[0]), n.pattern))
	}
	return nil
}

func (e *Env) fastSearch(text, part *node, search func(text, part string) bool) fastTest {
	literal, isLiteral := part.literal.(string)
	if isLiteral && fieldOf(text, "args") != "" {
		return searchArg(e.path(text), search, literal)
	}
	read := e.fastText(text)
	if isLiteral && read != nil {
		return func(in *Input) (bool, bool) {
			s, ok := read(in)
			return ok && search(s, literal), ok
		}
	}
	return combined(read, e.fastText(part), func(text, part string) (bool, bool) { return search(text, part), true })
}

// fastPath resolves the path that a glob is to match.
func fastPath(text fastOperand[string], glob *pattern) fastOperand[string] {
	if text == nil || glob == nil {
		return nil
	}
	return func(in *Input) (string, bool) {
		written, ok := text(in)
		cwd := in.action().Cwd
		if !ok || glob.relative && cwd != "" {
			return "", false
		}
		path, err := typed.ResolvePath(written, cwd)
		return path, err == nil && !glob.cannotMatch(path)
	}
}

func fastMatch(text fastOperand[string], p *pattern) fastTest {
	if p == nil {
		return nil
	}
	return mapped(text, func(s string) (bool, bool) {
		cheap := p.cost(s) <= maxCost/2
		return cheap && p.match(s), cheap
	})
}

func (e *Env) fastComparison(n *node) fastTest {
	a, b, o := n.args[0], n.args[1], orderings[n.name]
	switch literal := b.literal.(type) {
	case number:
		if fieldOf(a, "args") != "" {
			return compareArg(e.path(a), o, literal)
		}
		return mapped(e.fastNumber(a), func(n number) (bool, bool) { return o.holds(n.compare(literal)), true })
	case string:
		if !o.isEquality() {
			return nil
		}
		return e.unlessRespelt(n, mapped(e.fastText(a), func(s string) (bool, bool) { return (s == literal) == (o == same), true }))
	}
	var texts fastTest
	if o.isEquality() { // their order depends on what they read as
		texts = e.unlessRespelt(n, compared(e.fastText(a), e.fastText(b), o, strings.Compare))
	}
	tests := slices.DeleteFunc([]fastTest{
		compared(e.fastNumber(a), e.fastNumber(b), o, number.compare),
		texts,
		compared(e.fastTest(a), e.fastTest(b), o, func(x, y bool) int { return rank(x) - rank(y) }),
	}, func(test fastTest) bool { return test == nil })
	if len(tests) == 0 {
		return nil
	}
	return func(in *Input) (bool, bool) {
		for _, test := range tests {
			if holds, ok := test(in); ok {
				return holds, true
			}
		}
		return false, false
	}
}

func compared[T any](a, b fastOperand[T], o ordering, compare func(T, T) int) fastTest {
	return combined(a, b, func(x, y T) (bool, bool) { return o.holds(compare(x, y)), true })
}

func (e *Env) fastIn(item, list *node) fastTest {
	if texts, ok := literals[string](list); ok {
		if text := e.fastText(item); text != nil {
			return func(in *Input) (bool, bool) {
				s, ok := text(in)
				return ok && slices.Contains(texts, s), ok
			}
		}
		return nil
	}
	if numbers, ok := literals[number](list); ok {
		return mapped(e.fastNumber(item), func(n number) (bool, bool) {
			return slices.ContainsFunc(numbers, func(other number) bool { return n.compare(other) == 0 }), true
		})
	}
	if words := fastWords(list); words != nil {
		return combined(e.fastText(item), words, func(s string, words []string) (bool, bool) { return slices.Contains(words, s), true })
	}
	return combined(e.fastText(item), asserted[[]any](e.fastJSON(list)), holdsText)
}

// holdsText answers only while the items are strings.
func holdsText(text string, items []any) (holds, ok bool) {
	for _, item := range items {
		if s, ok := item.(string); !ok || s == text {
			return ok, ok
		}
	}
	return false, true
}

// literals returns the items of a literal list, if they are all of one type.
func literals[T any](n *node) ([]T, bool) {
	items, ok := n.literal.([]any)
	values := make([]T, len(items))
	for i := 0; ok && i < len(items); i++ {
		values[i], ok = items[i].(T)
	}
	return values, ok
}

func (e *Env) fastHas(n *node) fastTest {
	if !isPlainPath(n) {
		return nil
	}
	return mapped(e.fastJSON(n), func(v any) (bool, bool) {
		if v == nil || kindOf(v) != nullKind {
			return v != nil, true
		}
		return true, isFinite(v)
	})
}

func isFinite(v any) bool {
	_, ok := numberOf(v)
	return ok
}
