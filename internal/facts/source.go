package facts

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
)

// A Source gives conditions the facts that the action does not carry, for one
// decision: from the host's sources, then from evidence where a fact has no
// question, and otherwise as a question until an answer is verified. Set it as
// the Input's Absent.
type Source struct {
	Facts *Facts
	// Input is the action's own, which evidence and subjects are read from. Its
	// Absent is nil, or Hosted.
	Input expr.Input
	// Recall and Host may be nil.
	Recall Recaller
	Host   Host
	// Monitoring is set while what reads the facts is only monitored.
	Monitoring bool

	readings map[string]*Reading
}

// A Recaller returns what was kept of earlier actions.
type Recaller interface {
	Recall(Topic) Recalled
}

// Recalled is what is kept on a Topic.
type Recalled struct {
	Value any
	Fault string
	// Withdrawn means that there was a value, which no longer counts.
	Withdrawn bool
	// From lists the latest decisions that gave the value.
	From []string
}

// A Host has sources of facts. It asks each at most once for a key.
type Host interface {
	// Keyed reports whether the fact's source gives one entry at a time.
	Keyed(name string) bool
	// Fetch returns a fact, or its entry. With no value and no Doubt there is
	// none, or no source.
	Fetch(name, key string) (any, *expr.Doubt)
}

// A Reading is what a decision has found of one fact.
type Reading struct {
	Value any
	// Fetched means that the host's source gave it. From is as in Recalled.
	Fetched bool
	From    []string
	// Enforced means that an enforced condition read it.
	Enforced bool

	doubt                      *expr.Doubt
	topic                      Topic
	drawn, withdrawn, verified bool
}

// Fact returns the fact's value, or why there is none. With neither, it is missing.
func (s *Source) Fact(name string) (any, *expr.Doubt) {
	if value, doubt := s.Hosted().Fact(name); value != nil || doubt != nil {
		return value, doubt
	}
	r := s.drawn(name)
	switch {
	case r.doubt != nil:
		return nil, r.doubt
	case s.Facts.Asks(name) && !r.verified:
		return nil, &expr.Doubt{Questions: []string{name}}
	case r.withdrawn:
		return nil, &expr.Doubt{Missing: []string{"facts." + name}}
	}
	return s.Facts.shapes[name].ForConditions(r.Value), nil
}

// Keyed implements expr.Fetcher.
func (s *Source) Keyed(name string) bool { return s.Host != nil && s.Host.Keyed(name) }

// Entry implements expr.Fetcher.
func (s *Source) Entry(name, key string) (any, *expr.Doubt) {
	value, doubt := s.Host.Fetch(name, key)
	if value != nil {
		r := s.reading(name)
		if !r.Fetched {
			r.Value, r.Fetched = map[string]any{}, true
		}
		// An entry that only a monitored rule read must not be bound with the others.
		if !s.Monitoring {
			r.Value.(map[string]any)[key] = value
		}
	}
	return value, doubt
}

// Fetched implements expr.Fetcher.
func (s *Source) Fetched(name string) any {
	r := s.readings[name]
	if r == nil || !r.Fetched && s.Facts.Asks(name) && !r.verified {
		return nil
	}
	return s.Facts.shapes[name].ForConditions(r.Value)
}

// Hosted returns the facts of the host's sources alone, on which evidence,
// subjects and resources rest.
func (s *Source) Hosted() expr.Fetcher { return hosted{s} }

type hosted struct{ *Source }

func (h hosted) Fact(name string) (any, *expr.Doubt) {
	if h.Host == nil {
		return nil, nil
	}
	value, doubt := h.Host.Fetch(name, "")
	if value == nil {
		return nil, doubt
	}
	r := h.reading(name)
	r.Value, r.Fetched = value, true
	return h.Facts.shapes[name].ForConditions(value), nil
}

// Evidence returns what is observed of the fact, or nil.
func (s *Source) Evidence(name string) any { return s.drawn(name).Value }

// Verify makes these answers facts.
func (s *Source) Verify(names []string) {
	for _, name := range names {
		s.drawn(name).verified = true
	}
}

// Redraw draws the evidence again, from an action that was updated. An answer
// stays verified only if its subject and its evidence are unchanged.
func (s *Source) Redraw(in expr.Input) {
	s.Input = in
	for name, old := range s.readings {
		if !old.drawn {
			continue
		}
		was := *old
		*old = Reading{}
		r := s.drawn(name)
		r.Enforced = was.Enforced
		r.verified = was.verified && jsonvalue.Equal(r.Value, was.Value) && jsonvalue.Sum(nil, r.topic.Subject) == jsonvalue.Sum(nil, was.topic.Subject)
	}
}

// Readings yields the facts that were found, in order of name.
func (s *Source) Readings() iter.Seq2[string, *Reading] {
	return func(yield func(string, *Reading) bool) {
		if len(s.readings) == 0 {
			return
		}
		for _, name := range slices.Sorted(maps.Keys(s.readings)) {
			if r := s.readings[name]; r.Value != nil && !yield(name, r) {
				return
			}
		}
	}
}

// WithoutEvidence names the facts that were read, and had none.
func (s *Source) WithoutEvidence() (names []string) {
	for name, r := range s.readings {
		if r.drawn && r.Value == nil && r.doubt == nil && !r.withdrawn && len(s.Facts.byName[name].Evidence) > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// AboutResource returns a fact that was read, has no about, and so lacks its
// subject where the action has no resource.
func (s *Source) AboutResource() string {
	for _, name := range slices.Sorted(maps.Keys(s.readings)) {
		if r := s.readings[name]; r.Enforced && r.doubt.Cause() == expr.Missing && s.Facts.byName[name].About == nil {
			return name
		}
	}
	return ""
}

func (s *Source) reading(name string) *Reading {
	if s.readings == nil {
		s.readings = map[string]*Reading{}
	}
	if s.readings[name] == nil {
		s.readings[name] = new(Reading)
	}
	r := s.readings[name]
	r.Enforced = r.Enforced || !s.Monitoring
	return r
}

// drawn looks for evidence once: first in the action itself, and then in what
// was kept of earlier ones.
func (s *Source) drawn(name string) *Reading {
	r, fact := s.reading(name), s.Facts.byName[name]
	if r.drawn || r.Fetched || fact == nil {
		return r
	}
	r.drawn = true
	in := s.Input
	if fact.hasResults {
		r.topic, r.doubt = fact.topic(fact.About, &in)
		if r.doubt != nil {
			return r
		}
	}
	var found Recalled
	for _, entry := range fact.fromAction {
		seen, _ := entry.observe(&in)
		found.Value, found.Fault = seen.Value, seen.Fault
		if seen.Value != nil || seen.Fault != "" {
			break
		}
	}
	if found.Value == nil && found.Fault == "" && fact.hasResults && s.Recall != nil {
		found = s.Recall.Recall(r.topic)
	}
	if found.Fault != "" {
		r.doubt = &expr.Doubt{Error: fmt.Sprintf("the evidence for facts.%s is unusable: %s", name, found.Fault)}
		return r
	}
	r.Value, r.From, r.withdrawn = found.Value, found.From, found.Withdrawn
	return r
}
