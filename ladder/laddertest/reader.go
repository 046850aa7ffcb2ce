package laddertest

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const maxFaults = 100

// A reader takes values from nodes. After a fault it goes on with a zero
// value, so that one run reports them all.
type reader struct{ faults []Failure }

func (r *reader) fault(n *node, format string, args ...any) {
	// An anchor's fault is met again at each alias.
	if f := n.failure(format, args...); len(r.faults) < maxFaults && !slices.Contains(r.faults, f) {
		r.faults = append(r.faults, f)
	}
}

func (r *reader) sortedFaults() []Failure {
	slices.SortStableFunc(r.faults, func(a, b Failure) int { return a.Line - b.Line })
	return r.faults
}

func (r *reader) is(kind yaml.Kind, n *node, expected string) bool {
	if n.kind != kind || n.isNull() {
		r.fault(n, "expected %s, but this is %s", expected, n.describe())
		return false
	}
	return true
}

// keys holds what to do with the value of each key that a map may have.
type keys map[string]func(*node)

func (r *reader) object(n *node, what string, known keys) {
	for _, f := range r.mapping(n).fields {
		if read := known[f.key.text]; read != nil {
			read(f.value)
		} else {
			r.fault(f.key, "unknown key %s; %s takes %s", f.key.describe(), what, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
}

// into returns the reading of a key whose value is kept in one variable.
func into[T any](variable *T, read func(*node) T) func(*node) {
	return func(n *node) { *variable = read(n) }
}

func (r *reader) mapping(n *node) *node {
	r.is(yaml.MappingNode, n, "a map")
	lines := map[string]int{}
	for _, f := range n.fields {
		if first, repeated := lines[f.key.text]; repeated {
			r.fault(f.key, "the key %s is repeated; it is first on line %d", f.key.describe(), first)
		} else {
			lines[f.key.text] = f.key.line
		}
	}
	return n
}

func (r *reader) list(n *node) []*node {
	r.is(yaml.SequenceNode, n, "a list")
	return n.items
}

func (r *reader) text(n *node) string {
	r.is(yaml.ScalarNode, n, "text")
	return n.text
}

// texts reads a list, or one text as a list of one.
func (r *reader) texts(n *node) []string {
	if n.isScalar() {
		return []string{r.text(n)}
	}
	texts := []string{}
	for _, item := range r.list(n) {
		texts = append(texts, r.text(item))
	}
	return texts
}

func (r *reader) word(n *node, words ...string) string {
	word := strings.ToLower(n.text)
	if !slices.Contains(words, word) {
		r.fault(n, "expected one of %s, but this is %s", strings.Join(words, ", "), n.describe())
	}
	return word
}

func (r *reader) boolean(n *node) bool {
	return slices.Contains([]string{"true", "yes", "on"}, r.word(n, "true", "false", "yes", "no", "on", "off"))
}

func (r *reader) duration(n *node) time.Duration {
	text := n.text
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		if days, err := strconv.ParseInt(count, 10, 32); err == nil {
			text = fmt.Sprintf("%dh", 24*days)
		}
	}
	d, err := time.ParseDuration(text)
	if err != nil {
		r.fault(n, "expected a duration such as 90s, 25h or 31d, but this is %s", n.describe())
	}
	return d
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)

// value reads a JSON value. Numbers keep every digit, and dates stay strings.
func (r *reader) value(n *node) any {
	switch {
	case n.kind == yaml.MappingNode:
		return r.values(n)
	case n.kind == yaml.SequenceNode:
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = r.value(item)
		}
		return list
	case n.isNull():
		return nil
	case n.tag == "!!bool":
		return strings.EqualFold(n.text, "true")
	case n.plain && jsonNumber.MatchString(n.text):
		return json.Number(n.text)
	case n.tag == "!!int" || n.tag == "!!float":
		r.fault(n, "%s is not a plain number: write it as JSON does, or in quotes if it is text", n.describe())
	}
	return n.text
}

func (r *reader) values(n *node) map[string]any {
	object := map[string]any{}
	for _, f := range r.mapping(n).fields {
		object[f.key.text] = r.value(f.value)
	}
	return object
}

// decode reads n as encoding/json would read it into target, strictly.
func (r *reader) decode(n *node, target any) {
	text, err := json.Marshal(r.value(n))
	if err == nil {
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		decoder.DisallowUnknownFields()
		decoder.UseNumber()
		err = decoder.Decode(target)
	}
	if err != nil {
		r.fault(n, "%s", strings.TrimPrefix(err.Error(), "json: "))
	}
}
