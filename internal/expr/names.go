package expr

import (
	"strings"

	"github.com/rungs/rungs/internal/star"
)

// A name is that of the action, or a principal's id or role. What restricts
// matches a name in any letter case, and what allows matches it as written. A
// condition may serve either, so where only the case differs it is undecided.

func (t *trail) isName() bool {
	return t != nil && (t.isVariable("action") || t.isOfPrincipal("id") || t.parent.isOfPrincipal("roles"))
}

// isOfPrincipal reports whether t is that field of the principal, or of one whom it acts for.
func (t *trail) isOfPrincipal(field string) bool {
	return t != nil && t.parent != nil && t.key == field &&
		(t.parent.isVariable("principal") || t.parent.isOfPrincipal("on_behalf_of"))
}

// isInPolicy reports whether the policy's author wrote the value.
func (t *trail) isInPolicy() bool {
	return t != nil && (t.root().op == opLiteral || t.root().origin.isVariable("params"))
}

func isSameText(a, b string) bool { return a == b }

// matchTexts compares two strings, or looks for one in the other.
func (r *run) matchTexts(a, b value, match func(a, b string) bool) Result {
	first, second := r.texts(a, b)
	if match(first, second) {
		return Result{True: true}
	}
	name, other := a.from, b.from
	if !name.isName() {
		name, other = other, name
	}
	if !name.isName() || !other.isInPolicy() {
		return Result{}
	}
	r.cost += len(first) + len(second)
	if match(star.Fold(first), star.Fold(second)) {
		return Result{Doubt: r.fail("%s differs only in letter case from %s", name, other).doubt()}
	}
	return Result{}
}

// fastNameTest is the fast path of ==, !=, in and the searches, if they read a name.
func (e *Env) fastNameTest(n *node) fastTest {
	search := searches[n.name]
	if search == nil && n.name != "==" && n.name != "!=" && n.name != "in" {
		return nil
	}
	readsName := false
	e.eachPath(n, true, func(p *Path, _ bool) {
		readsName = readsName || p.Root == "action" || p.Root == "principal" && (p.Name == "id" || p.Name == "roles")
	})
	if !readsName {
		return nil
	}
	text, other := e.fastText(n.args[0]), n.args[1]
	switch {
	case search != nil:
		return combined(text, e.fastText(other), func(text, part string) (bool, bool) {
			found := search(text, part)
			return found, found || !search(star.Fold(text), star.Fold(part))
		})
	case n.name != "in":
		wantsSame := n.name == "=="
		return combined(text, e.fastText(other), func(a, b string) (bool, bool) {
			return (a == b) == wantsSame, a == b || !strings.EqualFold(a, b)
		})
	}
	if names, ok := literals[string](other); ok {
		return mapped(text, func(name string) (bool, bool) { return holdsName(name, names) })
	}
	if names := fastWords(other); names != nil {
		return combined(text, names, holdsName[string])
	}
	return combined(text, asserted[[]any](e.fastJSON(other)), holdsName[any])
}

// holdsName answers only while the items are strings, and none is name in another case.
func holdsName[T any](name string, items []T) (holds, ok bool) {
	for _, item := range items {
		if text, isText := any(item).(string); !isText || strings.EqualFold(text, name) {
			return isText && text == name, isText && text == name
		}
	}
	return false, true
}
