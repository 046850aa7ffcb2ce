package facts

import (
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
)

// A Topic is one fact about one subject.
type Topic struct {
	Fact    *Fact
	Subject any
}

// An Observation is what one entry of evidence gives.
type Observation struct {
	// Topic has no Subject where that could not be told.
	Topic  Topic
	Source *Evidence
	// Value is nil, and Fault empty, where the value is absent.
	Value any
	// Fault says why there is no value of the fact's type.
	Fault string
}

// Topic returns the fact and its subject in this action, if that can be told.
func (f *Facts) Topic(name string, in expr.Input) (Topic, bool) {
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
	return Topic{f, subject}, doubt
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
	shape := s.fact.Shape
	if t, ok := value.(time.Time); ok {
		value = shape.Format(t)
	}
	if _, isList := value.([]any); s.fact.Keep == All && doubt == nil && !isList {
		value = []any{value}
	}
	seen.Source = s
	switch {
	case doubt.Cause() == expr.Error:
		seen.Fault = doubt.Error
	case doubt != nil && (s.fact.Keep == Sum || s.AtStart && s.fact.Keep == All):
		seen.Fault = doubt.String() // to add nothing would count too little
	case doubt != nil:
	case !shape.Fits(value):
		seen.Fault = "it must be " + shape.String()
	default:
		seen.Value = value
	}
	return seen, true
}

// Draw returns what an action gives, in order: as it starts, or else from in.Result.
func (f *Facts) Draw(in expr.Input, atStart bool) (drawn []Observation) {
	for s := range f.from(in.Action.Name) {
		// In another letter case, an action may be its source or not. It adds to a
		// sum and unsettles what is drawn at its start, but it vouches for nothing.
		doubtful := s.fact.Keep != Sum && !star.Match(s.From, in.Action.Name)
		if s.AtStart != atStart || doubtful && !atStart {
			continue
		}
		topic, doubt := s.fact.topic(s.About, &in)
		seen, applies := s.observe(&in)
		if doubtful {
			seen.Value, seen.Fault = nil, "an action was named as its source is, in another letter case"
		}
		switch {
		case !applies:
		case doubt == nil:
			seen.Topic = topic
			drawn = append(drawn, seen)
		case atStart || s.fact.Keep == Sum:
			// To draw nothing would leave the fact as if the action had never run.
			drawn = append(drawn, Observation{Topic: Topic{Fact: s.fact}, Source: s})
		}
	}
	return drawn
}

// Awaited returns the topics on which the action's result may replace the latest
// evidence, as far as they can be told without it.
func (f *Facts) Awaited(in expr.Input) (topics []Topic) {
	in.NoResult = noResult
	for s := range f.replacing(&in) {
		if topic, doubt := s.fact.topic(s.About, &in); doubt == nil {
			topics = append(topics, topic)
		}
	}
	return topics
}

// Failed returns the topics whose subject a result was to give, for an action
// that failed. They have no Subject unless in.Result gives it all the same.
func (f *Facts) Failed(in expr.Input) (topics []Topic) {
	before := in
	before.NoResult = noResult
	for s := range f.replacing(&before) {
		if s.About == nil || !s.About.Reads("result", "") {
			continue
		}
		topic, doubt := s.fact.topic(s.About, &in)
		if doubt != nil {
			topic.Subject = nil
		}
		topics = append(topics, topic)
	}
	return topics
}

var noResult = &expr.Doubt{Missing: []string{"result"}}

// MayLoseSubject reports whether an action can bear on the fact without its
// subject being known.
func (f *Fact) MayLoseSubject() bool {
	return slices.ContainsFunc(f.Evidence, func(s *Evidence) bool {
		return s.About != nil && s.About.Reads("result", "") || (s.AtStart || f.Keep == Sum) && (!f.AboutSession || s.About != f.About)
	})
}

// replacing yields the entries by which the action's result may become the latest evidence.
func (f *Facts) replacing(in *expr.Input) func(func(*Evidence) bool) {
	return func(yield func(*Evidence) bool) {
		for s := range f.from(in.Action.Name) {
			if !s.AtStart && s.fact.Keep == Latest && (s.When == nil || !s.When.Test(in).False()) && !yield(s) {
				return
			}
		}
	}
}

// from yields the entries that name the action, in any letter case.
func (f *Facts) from(action string) func(func(*Evidence) bool) {
	return func(yield func(*Evidence) bool) {
		for _, s := range f.fromResults {
			if star.Match(s.folded, star.Fold(action)) && !yield(s) {
				return
			}
		}
	}
}

// Draws reports whether any evidence comes from this action as it starts, and
// whether any comes from its result.
func (f *Facts) Draws(action string) (atStart, fromResult bool) {
	for s := range f.from(action) {
		atStart, fromResult = atStart || s.AtStart, fromResult || !s.AtStart
	}
	return atStart, fromResult
}

// Needs reports whether drawing on the action's result will read root.name.
func (f *Facts) Needs(action, root, name string) bool {
	for s := range f.from(action) {
		if !s.AtStart && s.reads(root, name) {
			return true
		}
	}
	return false
}

// Needed returns those of an action's values under root, args or facts, that it
// Needs, so that no more is kept until the result comes.
func (f *Facts) Needed(action, root string, values map[string]any) map[string]any {
	needed := maps.Clone(values)
	maps.DeleteFunc(needed, func(name string, _ any) bool { return !f.Needs(action, root, name) })
	return needed
}
