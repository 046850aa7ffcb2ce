package laws

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

// A cond is a condition in a small grammar: Path Op Value with ==, != or >;
// has(Path); Value in Path; glob(Value, Path); and !, && or || over Of.
type cond struct {
	Op    string
	Path  string
	Value any
	Of    []*cond
}

// MarshalText writes the condition in CEL.
func (c *cond) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

func (c *cond) String() string {
	switch c.Op {
	case "&&", "||":
		return fmt.Sprintf("(%s %s %s)", c.Of[0], c.Op, c.Of[1])
	case "!":
		return fmt.Sprintf("!(%s)", c.Of[0])
	case "has":
		return "has(" + c.Path + ")"
	case "glob":
		return "glob(" + text(c.Value) + ", " + c.Path + ")"
	case "in":
		return text(c.Value) + " in " + c.Path
	}
	return c.Path + " " + c.Op + " " + text(c.Value)
}

func (c *cond) reads(path string) bool {
	return c != nil && (c.Path == path || slices.ContainsFunc(c.Of, func(part *cond) bool { return part.reads(path) }))
}

// A cause is why a condition is undecided. The greater is the stronger.
type cause int

const (
	decided cause = iota
	question
	unreadable
	missing
	erred
)

// A truth is true, false, or undecided with all that it lacks.
type truth struct {
	holds        bool
	cause        cause
	needs, facts []string
	onKind       bool // it lacks the kind
	assess       bool // it is a question of meaning
	absent       bool // it lacks a fact of which there is none
	misshapen    bool // it is false, for a value of the wrong type
}

var yes, no = truth{holds: true}, truth{}

func (t truth) isFalse() bool { return t.cause == decided && !t.holds }

// excusable is true of a rule that, when tried, neither fires nor fails.
func (t truth) excusable() bool { return !t.holds && t.cause <= question }

func not(t truth) truth {
	t.holds = t.isFalse()
	return t
}

func and(a, b truth) truth {
	if a.isFalse() || b.isFalse() {
		return no
	}
	return truth{
		holds: a.holds && b.holds, cause: max(a.cause, b.cause),
		needs: union(a.needs, b.needs), facts: union(a.facts, b.facts), onKind: a.onKind || b.onKind,
	}
}

func or(a, b truth) truth { return not(and(not(a), not(b))) }

func lacks(path string) truth { return truth{cause: missing, needs: []string{path}} }

// A view is all that a condition can read.
type view struct {
	*model
	action  record.Action
	effects []record.Effect
	effect  record.Effect
	result  map[string]any
	// stopgap means that the Observer gave the effect and knew no kind for it.
	stopgap bool
	// observed means that the Observer gave the effects.
	observed bool
	// blind means that it sees only the facts that the action carries.
	blind bool
	// monitoring means that what is read binds no review.
	monitoring  bool
	reading     *reading
	identifiers map[string]any
}

// eval looks for no fact if the action's own values settle the condition.
func (v view) eval(c *cond) truth {
	blind := v
	blind.blind = true
	if t := blind.test(c); t.cause == decided {
		return t
	}
	return v.test(c)
}

func (v view) test(c *cond) truth {
	switch {
	case c == nil:
		return yes
	case c.Op == "!":
		return not(v.test(c.Of[0]))
	case c.Op == "has":
		return v.has(c.Path)
	case c.Of != nil:
		// What the left side settles, the right side is not read for.
		left := v.test(c.Of[0])
		if c.Op == "&&" && left.isFalse() || c.Op == "||" && left.holds {
			return left
		}
		return map[string]func(a, b truth) truth{"&&": and, "||": or}[c.Op](left, v.test(c.Of[1]))
	}
	value, doubt := v.read(c.Path)
	switch {
	case value == nil:
		return doubt
	case c.Op == "in":
		roles, wanted := value.([]string), c.Value.(string)
		if !slices.Contains(roles, wanted) && slices.ContainsFunc(roles, func(role string) bool { return strings.EqualFold(role, wanted) }) {
			return truth{cause: erred} // it would restrict in that letter case, and not allow
		}
		return truth{holds: slices.Contains(roles, wanted)}
	case reflect.TypeOf(value) != reflect.TypeOf(c.Value):
		return truth{cause: erred}
	case c.Op == "glob":
		return under(strings.TrimSuffix(c.Value.(string), "**"), value.(string), v.action.Cwd)
	case c.Op == ">":
		return truth{holds: value.(int) > c.Value.(int)}
	}
	return truth{holds: (value == c.Value) == (c.Op == "==")}
}

// under says whether a file lies in a folder, once its path is resolved.
func under(folder, file, cwd string) truth {
	if path.IsAbs(file) {
		cwd = ""
	}
	resolved := path.Join(cwd, file) + "/"
	if strings.HasPrefix(resolved, "../") {
		return truth{cause: erred}
	}
	return truth{holds: strings.HasPrefix(resolved, folder)}
}

// read returns the value at a path, or nil and why there is none.
func (v view) read(path string) (value any, doubt truth) {
	switch root, name, _ := strings.Cut(path, "."); {
	case root == "facts":
		return v.fact(name)
	case root == "args":
		value = v.action.Args[name]
	case root == "identifiers" && v.identifiers[name] != nil:
		value = strings.ToLower(v.identifiers[name].(string)) // each is an email
	case path == "session" && v.action.Session != "":
		value = v.action.Session
	case path == "1":
		value = 1
	case path == "false":
		value = false
	case root == "result":
		value = v.result[name]
	case root == "scope" && v.action.Scope[name] != "":
		value = v.action.Scope[name]
	case path == "principal.id":
		value = v.action.Principal.ID
	case path == "principal.roles":
		value = v.action.Principal.Roles
	case path == "principal.attrs.level":
		value = v.action.Principal.Attrs["level"]
	case path == "kind" && v.effect.Kind == "":
		return nil, truth{cause: unreadable, onKind: true}
	case path == "kind":
		value = v.effect.Kind
	case path == "effect.program" && v.effect.Unreadable&record.FieldProgram != 0:
		return nil, truth{cause: unreadable, onKind: v.effect.Kind == "" && !v.observed}
	case path == "effect.program":
		value = v.effect.Program
	case path == "resource" && v.stopgap && v.zone.entry(v.action.Name).Resource != "":
		if own, doubt := (view{model: v.model, action: v.action}).resource(); own == nil {
			return nil, doubt
		}
		return v.resource()
	case path == "resource":
		return v.resource()
	}
	if value == nil {
		return nil, lacks(path)
	}
	return value, yes
}

// resource is the effect's. An effect that no Observer gave, which the model
// marks by an empty resource, is on the action's.
func (v view) resource() (any, truth) {
	switch from := v.zone.entry(v.action.Name).Resource; {
	case v.effect.Unreadable&record.FieldResource != 0:
		return nil, truth{cause: unreadable}
	case v.effect.Resource != "":
		return v.effect.Resource, yes
	case v.action.Resource != "":
		return v.action.Resource, yes
	case from == "":
		return nil, lacks("resource")
	default:
		value, doubt := v.subject(from)
		if value == nil {
			return nil, doubt
		}
		return fmt.Sprint(value), yes
	}
}

// fits reports whether a value is absent or as declared.
func (s shape) fits(value any) bool {
	if value != nil && s.Values != nil {
		return slices.Contains(s.Values, value)
	}
	switch value := value.(type) {
	case bool:
		return s.Type == "bool"
	case []string:
		return s.Type == "list"
	case int:
		return s.Type == "number"
	case string:
		return s.Type == "string" || s.Type == "email" && strings.Contains(value, "@")
	}
	return value == nil
}
