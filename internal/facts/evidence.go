package facts

import (
	"fmt"
	"maps"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
)

// A Topic is one fact about one subject. Its fields are what it is kept under.
type Topic struct {
	// Fact changes whenever the fact's declaration does.
	Fact    string
	Subject any
}

// An Observation is what is kept of a result, on one Topic.
type Observation struct {
	Topic Topic `json:"-"`
	// Value is nil, and Fault empty, where an earlier observation is erased.
	Value any `json:"value,omitempty"`
	// Fault says why the result gave no value of the fact's type.
	Fault string `json:"fault,omitempty"`
	// MaxAge is how long it counts, or zero for as long as the session.
	MaxAge time.Duration `json:"-"`
}

// evidence returns what is observed of a fact, or nil: first in the action
// itself, and then by recall, which gives what was kept of earlier results.
func (f *Facts) evidence(name string, in expr.Input, recall Recaller) (any, *expr.Doubt) {
	fact := f.byName[name]
	if fact == nil {
		return nil, nil
	}
	in.Absent = nil // evidence rests on the host's facts alone
	var topic Topic
	if fact.hasResults {
		var doubt *expr.Doubt
		if topic, doubt = fact.topic(fact.About, &in); doubt != nil {
			return nil, doubt
		}
	}
	var seen Observation
	for _, s := range fact.fromAction {
		if seen, _ = s.observe(&in); seen.Value != nil || seen.Fault != "" {
			break
		}
	}
	if seen.Value == nil && seen.Fault == "" && fact.hasResults && recall != nil {
		seen = recall.Recall(topic)
	}
	if seen.Fault != "" {
		return nil, &expr.Doubt{Error: fmt.Sprintf("the evidence for facts.%s is unusable: %s", name, seen.Fault)}
	}
	return seen.Value, nil
}

// Topic returns the fact and its subject in this action, if that can be told.
func (f *Facts) Topic(name string, in expr.Input) (Topic, bool) {
	in.Absent = nil
	fact := f.byName[name]
	topic, doubt := fact.topic(fact.About, &in)
	return topic, doubt == nil
}

func (f *Fact) topic(about *expr.Expr, in *expr.Input) (Topic, *expr.Doubt) {
	var subject any = in.Effect.Resource
	doubt, path := in.Effect.NoResource, "resource"
	if about != nil {
		subject, doubt = about.Value(in)
		if paths := about.Paths(); len(paths) > 0 {
			path = paths[0].Text
		}
	} else if resource := soleResource(in.Effects); subject == "" && resource != "" {
		subject, doubt = resource, nil
	}
	if doubt == nil && subject == "" {
		doubt = &expr.Doubt{Missing: []string{path}}
	}
	return Topic{f.Version, subject}, doubt
}

// soleResource is the resource of an action that names none, where its effects
// leave no doubt of it.
func soleResource(effects []expr.Effect) (resource string) {
	for _, e := range effects {
		if e.Unreadable != 0 || resource != "" && e.Resource != "" && e.Resource != resource {
			return ""
		}
		if e.Resource != "" {
			resource = e.Resource
		}
	}
	return resource
}

// observe reads one entry. It does not apply if its condition is false.
func (s *Evidence) observe(in *expr.Input) (seen Observation, applies bool) {
	var doubt *expr.Doubt
	if s.When != nil {
		result := s.When.Test(in)
		if result.False() {
			return seen, false
		}
		doubt = result.Doubt
	}
	var value any
	if doubt == nil {
		value, doubt = s.Value.Value(in)
	}
	if t, ok := value.(time.Time); ok {
		value = s.fact.Shape.Format(t)
	}
	seen.MaxAge = s.MaxAge
	switch {
	case doubt.Cause() == expr.Error:
		seen.Fault = doubt.Error
	case doubt != nil:
	case !s.fact.Shape.Fits(value):
		seen.Fault = "it must be " + s.fact.Shape.String()
	default:
		seen.Value = value
	}
	return seen, true
}

// Draw returns what to keep of in.Result, in order: a later observation on a
// topic replaces an earlier one.
func (f *Facts) Draw(in expr.Input) (kept []Observation) {
	in.Absent = nil
	for _, s := range f.fromResults {
		if !star.Match(s.From, in.Action.Name) {
			continue
		}
		topic, doubt := s.fact.topic(s.About, &in)
		if seen, applies := s.observe(&in); applies && doubt == nil {
			seen.Topic = topic
			kept = append(kept, seen)
		}
	}
	return kept
}

// Draws reports whether any evidence comes from the result of this action.
func (f *Facts) Draws(action string) bool {
	for _, s := range f.fromResults {
		if star.Match(s.From, action) {
			return true
		}
	}
	return false
}

// Needed returns those of an action's values under root, args or facts, that
// Draw will read, so that no more is kept until the result comes.
func (f *Facts) Needed(action, root string, values map[string]any) map[string]any {
	needed := maps.Clone(values)
	maps.DeleteFunc(needed, func(name string, _ any) bool {
		for _, s := range f.fromResults {
			if star.Match(s.From, action) && s.reads(root, name) {
				return false
			}
		}
		return true
	})
	return needed
}
