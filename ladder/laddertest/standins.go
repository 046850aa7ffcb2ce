package laddertest

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/ladder"
)

// The words that any stand-in may be given in place of an answer.
const (
	fails   = "fail"
	panics  = "panic"
	builtin = "builtin"
)

var errStandIn = errors.New("the stand-in was told to fail")

// A behavior is what a stand-in does: what its word says, or else answer.
type behavior[T any] struct {
	word   string
	answer T
}

func (b behavior[T]) act() (T, error) {
	switch b.word {
	case panics:
		panic(errStandIn)
	case fails:
		return b.answer, errStandIn
	}
	return b.answer, nil
}

// An interpreter stands in for an Observer or a Classifier.
type interpreter[T any] struct {
	// word is for every action that byAction does not name.
	word     string
	byAction map[string]behavior[T]
}

func (i *interpreter[T]) behavior(action string) behavior[T] {
	if b, named := i.byAction[action]; named {
		return b
	}
	return behavior[T]{word: i.word}
}

func (i *interpreter[T]) overlay(over *interpreter[T]) *interpreter[T] {
	switch {
	case over == nil:
		return i
	case i == nil || over.word != "":
		return over
	}
	return &interpreter[T]{i.word, union(i.byAction, over.byAction)}
}

// standIns is the value of a host key. It never changes.
type standIns struct {
	checks     map[string]behavior[error]
	updates    map[string]behavior[any]
	models     map[string]behavior[ladder.Opinion]
	facts      map[string]behavior[factSource]
	classifier *interpreter[string]
	observer   *interpreter[ladder.Observation]
	home       string
	agents     map[string]ladder.Abilities
}

func union[V any](under, over map[string]V) map[string]V {
	both := map[string]V{}
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}

func (s standIns) overlay(over standIns) standIns {
	if over.home != "" {
		s.home = over.home
	}
	s.checks, s.updates, s.models = union(s.checks, over.checks), union(s.updates, over.updates), union(s.models, over.models)
	s.classifier, s.observer = s.classifier.overlay(over.classifier), s.observer.overlay(over.observer)
	s.facts, s.agents = union(s.facts, over.facts), union(s.agents, over.agents)
	return s
}

func (r *reader) standIns(n *node) (s standIns) {
	r.object(n, "host", keys{
		"check":      func(n *node) { s.checks = behaviors(r, n, r.checkAnswer) },
		"update":     func(n *node) { s.updates = behaviors(r, n, r.givenValue) },
		"smart":      func(n *node) { s.models = behaviors(r, n, r.opinion) },
		"fact":       func(n *node) { s.facts = behaviors(r, n, r.factSource) },
		"classifier": func(n *node) { s.classifier = readInterpreter(r, n, r.text) },
		"observer":   func(n *node) { s.observer = readInterpreter(r, n, r.observation) },
		"home":       into(&s.home, r.text),
		"agents":     into(&s.agents, r.agents),
	})
	return s
}

func (r *reader) agents(n *node) map[string]ladder.Abilities {
	byName := map[string]ladder.Abilities{}
	for _, f := range r.mapping(n).fields {
		can := r.words(f.value, "prompt", "wait", "retry")
		byName[f.key.text] = ladder.Abilities{
			Prompt: slices.Contains(can, "prompt"), Wait: slices.Contains(can, "wait"), Retry: slices.Contains(can, "retry"),
		}
	}
	return byName
}

func behaviors[T any](r *reader, n *node, answer func(*node) T) map[string]behavior[T] {
	byName := map[string]behavior[T]{}
	for _, f := range r.mapping(n).fields {
		if word := strings.ToLower(f.value.text); word == fails || word == panics {
			byName[f.key.text] = behavior[T]{word: word}
		} else {
			byName[f.key.text] = behavior[T]{answer: answer(f.value)}
		}
	}
	return byName
}

func readInterpreter[T any](r *reader, n *node, answer func(*node) T) *interpreter[T] {
	if n.isScalar() {
		return &interpreter[T]{word: r.word(n, builtin, fails, panics)}
	}
	return &interpreter[T]{byAction: behaviors(r, n, answer)}
}

func (r *reader) checkAnswer(n *node) (refusal error) {
	if !strings.EqualFold(n.text, "pass") && r.oneKey(n, "pass, fail, panic or {refuse: reason}") {
		r.object(n, "a check", keys{"refuse": func(n *node) { refusal = ladder.Refusal(r.text(n)) }})
	}
	return refusal
}

func (r *reader) givenValue(n *node) (value any) {
	if r.oneKey(n, "{value: ...}, fail or panic") {
		r.object(n, "a stand-in", keys{"value": into(&value, r.value)})
	}
	return value
}

// A factSource gives a value, or if it is keyed the entries of a map.
type factSource struct {
	value   any
	entries map[string]behavior[any]
}

func (r *reader) factSource(n *node) (s factSource) {
	if !strings.EqualFold(n.text, "none") && r.oneKey(n, "{value: ...}, {keys: {...}}, none, fail or panic") {
		r.object(n, "a fact's source", keys{
			"value": into(&s.value, r.value),
			"keys":  func(n *node) { s.entries = behaviors(r, n, r.givenValue) },
		})
	}
	if s.value != nil && s.entries != nil {
		r.fault(n, "a fact's source has a value or keys, not both")
	}
	return s
}

func (r *reader) oneKey(n *node, expected string) bool {
	if n.kind == yaml.MappingNode && len(n.fields) == 0 {
		r.fault(n, "expected %s, but this is empty", expected)
	}
	return r.is(yaml.MappingNode, n, expected)
}

func (r *reader) opinion(n *node) ladder.Opinion {
	return ladder.Opinion(r.word(n, string(ladder.OpinionPass), string(ladder.OpinionAsk), string(ladder.OpinionRefuse), fails, panics))
}

func (r *reader) observation(n *node) (o ladder.Observation) {
	r.object(n, "an observation", keys{"effects": func(n *node) { r.decode(n, &o.Effects) }, "facts": into(&o.Facts, r.values)})
	return o
}
