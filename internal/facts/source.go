package facts

import "github.com/rungs/rungs/internal/expr"

// A Source gives conditions the facts that the host left out, for one decision:
// from evidence where a fact has no question, and otherwise as a question until
// an answer is verified. Set it as the Input's Absent.
type Source struct {
	Facts *Facts
	// Input is the action's own, which evidence and subjects are read from.
	Input expr.Input
	// Recall may be nil.
	Recall Recaller

	seen map[string]*sighting
}

// A Recaller returns what was kept of earlier results, or the zero Observation.
type Recaller interface {
	Recall(Topic) Observation
}

type sighting struct {
	value    any
	doubt    *expr.Doubt
	verified bool
}

// Fact returns the fact's value, or why there is none. With neither, it is missing.
func (s *Source) Fact(name string) (any, *expr.Doubt) {
	seen := s.look(name)
	switch {
	case seen.doubt != nil:
		return nil, seen.doubt
	case s.Facts.Asks(name) && !seen.verified:
		return nil, &expr.Doubt{Questions: []string{name}}
	}
	return s.Facts.shapes[name].ForConditions(seen.value), nil
}

// Evidence returns what is observed of the fact, or nil.
func (s *Source) Evidence(name string) any { return s.look(name).value }

// Verify makes these answers facts.
func (s *Source) Verify(names []string) {
	for _, name := range names {
		s.look(name).verified = true
	}
}

func (s *Source) look(name string) *sighting {
	if s.seen[name] == nil {
		if s.seen == nil {
			s.seen = map[string]*sighting{}
		}
		value, doubt := s.Facts.evidence(name, s.Input, s.Recall)
		s.seen[name] = &sighting{value: value, doubt: doubt}
	}
	return s.seen[name]
}
