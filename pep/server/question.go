package server

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/directory"
	"github.com/rungs/rungs/ladder"
)

// A question is AuthZEN's Access Evaluation request.
type question struct {
	Subject  *entity        `json:"subject"`
	Action   *verb          `json:"action"`
	Resource *entity        `json:"resource"`
	Context  map[string]any `json:"context"`
}

type entity struct {
	Type       string         `json:"type"`
	ID         string         `json:"id"`
	Properties map[string]any `json:"properties"`
}

type verb struct {
	Name       string         `json:"name"`
	Properties map[string]any `json:"properties"`
}

// or fills what q leaves out. A part that q has replaces the default whole.
func (q question) or(defaults question) question {
	q.Subject, q.Action, q.Resource = cmp.Or(q.Subject, defaults.Subject), cmp.Or(q.Action, defaults.Action), cmp.Or(q.Resource, defaults.Resource)
	if q.Context == nil {
		q.Context = defaults.Context
	}
	return q
}

// lacks names the first required attribute that is absent or empty.
func (q question) lacks() string {
	switch {
	case q.Subject == nil:
		return "subject"
	case q.Subject.Type == "":
		return "subject.type"
	case q.Subject.ID == "":
		return "subject.id"
	case q.Action == nil:
		return "action"
	case q.Action.Name == "":
		return "action.name"
	case q.Resource == nil:
		return "resource"
	case q.Resource.Type == "":
		return "resource.type"
	case q.Resource.ID == "":
		return "resource.id"
	}
	return ""
}

// actionUnder passes on only the facts and the scope that the policy declares.
// The engine refuses any others, and AuthZEN's callers may send what they like.
func (q question) actionUnder(policy *ladder.Policy) (ladder.Action, error) {
	principal, err := directory.Principal(q.Subject.principalID(), q.Subject.Properties)
	if err != nil {
		return ladder.Action{}, fmt.Errorf("subject.properties.%w", err)
	}
	action := ladder.Action{
		Principal: principal, Name: q.Action.Name, Args: q.Action.Properties, Resource: q.Resource.ID,
		Facts: map[string]any{}, Scope: map[string]string{},
	}
	declared := compiled.Of(policy)
	for name := range declared.Facts.Shapes() {
		if name == "resource" {
			action.Facts[name] = map[string]any{"type": q.Resource.Type, "id": q.Resource.ID, "properties": q.Resource.properties()}
		} else if value := q.Context[name]; value != nil {
			action.Facts[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(declared.Scope)) {
		if value, isText := q.Context[name].(string); isText {
			action.Scope[name] = value
		} else if q.Context[name] != nil {
			return ladder.Action{}, fmt.Errorf("context.%s must be a string", name)
		}
	}
	return action, nil
}

// principalID keeps the types apart, since a subject's id is unique only within
// its type: the service "ana" must not get the roles of the user "ana".
func (e entity) principalID() string {
	if e.Type == "user" && !strings.Contains(e.ID, "::") {
		return e.ID
	}
	return e.Type + "::" + e.ID
}

// properties is never nil, so that has() can always look inside it.
func (e entity) properties() map[string]any {
	if e.Properties == nil {
		return map[string]any{}
	}
	return e.Properties
}
