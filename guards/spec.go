package guards

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// An Action declares an action's kind, arguments and guards.
type Action struct {
	// Kind is any word; read, write, delete, execute and network are built in.
	Kind string `json:"kind,omitempty"`
	// Default overrides the zone's for this action.
	Default severity.Default `json:"default,omitempty" validate:"omitempty,oneof=allow ask block"`
	// Resource is an expression, used when the action names no resource.
	Resource string `json:"resource,omitempty"`
	// Params are constants that conditions read under params.
	Params map[string]any `json:"params,omitempty"`
	// Args declares arguments. Others are accepted, untyped, unless Closed is set.
	Args map[string]Arg `json:"args,omitempty" validate:"dive"`
	// Closed refuses an action that has an argument which is not declared.
	Closed bool `json:"closed,omitempty"`
	// Guards run phase by phase, and within a phase in this order.
	Guards []Guard `json:"guards,omitempty" validate:"dive"`
}

// An Arg declares an argument, or a field of a form.
type Arg struct {
	// Type is what the value must be.
	Type record.Type `json:"type" validate:"required,oneof=string text int number bool timestamp date email phone path list map"`
	// Values lists the allowed values. Omitted: any of the type.
	Values []any `json:"values,omitempty" validate:"omitnil,min=1"`
	// Required refuses an action that leaves it out.
	Required bool `json:"required,omitempty"`
	// SetBy is who must have supplied it. In a form that is always the person.
	SetBy record.Source `json:"set_by,omitempty" validate:"omitempty,oneof=agent person host"`
	// Sensitive keeps the value out of records, reasons and reviews.
	Sensitive bool `json:"sensitive,omitempty"`
	// Volatile lets the value change without voiding an approval. Rules still judge it.
	Volatile bool `json:"volatile,omitempty"`
	// Identifies makes a form's value an identifier of the session.
	Identifies bool `json:"identifies,omitempty"`
}

// A Guard is one step of the pipeline. Exactly one of the first seven fields
// is set.
type Guard struct {
	// Permission requires a role of the principal, and of whom it acts for.
	Permission *Permission `json:"permission,omitempty"`
	// Form lists arguments that must come from the person.
	Form map[string]Arg `json:"form,omitempty" validate:"omitnil,min=1,dive"`
	// Require is a condition that must hold.
	Require string `json:"require,omitempty"`
	// Policy names a reusable condition, budget or model.
	Policy string `json:"policy,omitempty"`
	// Check names a host function that may refuse.
	Check string `json:"check,omitempty"`
	// Update maps arguments to the host functions that set them.
	Update Updates `json:"update,omitempty" validate:"omitnil,min=1"`
	// Approval holds the action for a person.
	Approval *Approval `json:"approval,omitempty"`

	// When is a condition under which the guard applies.
	When string `json:"when,omitempty"`
	// Name is what decisions call the guard. Omitted: the name of its reusable
	// policy or function, or else its kind.
	Name string `json:"name,omitempty"`
	// Reason is shown when the guard objects.
	Reason string `json:"reason,omitempty"`
	// Mode is the zone's if omitted.
	Mode severity.Mode `json:"mode,omitempty" validate:"omitempty,oneof=enforce monitor disabled"`
	// Effect is what follows when the guard objects. Omitted: block.
	Effect Effect `json:"effect,omitempty" validate:"omitempty,oneof=block ask warn"`
}

// Label returns what decisions call the guard: its Name, or what stands in for that.
func (g Guard) Label() string {
	kind := "require"
	switch {
	case g.Permission != nil:
		kind = "permission"
	case g.Form != nil:
		kind = "form"
	case g.Approval != nil:
		kind = "approval"
	case len(g.Update) > 0:
		kind = g.Update[0].Func
	}
	return cmp.Or(g.Name, g.Policy, g.Check, kind)
}

// An Effect is what follows when a guard objects.
type Effect string

// The effects of a guard.
const (
	Block Effect = "block"
	Ask   Effect = "ask"  // hold for a reviewer, and go on
	Warn  Effect = "warn" // flag a warning, and go on
)

// Permission lists the roles of which one is required.
type Permission struct {
	// Profiles lists the roles, of which any one will do.
	Profiles []string `json:"profiles" validate:"required,min=1,dive,required"`
}

// Approval names who must approve.
type Approval struct {
	// Role may be omitted: then anyone but the actor may answer.
	Role string `json:"role,omitempty"`
	// By is on_behalf_of where only the person acted for may answer. It takes
	// the place of Role.
	By string `json:"by,omitempty" validate:"omitempty,oneof=on_behalf_of"`
	// For is how long an approval lasts, such as 10m. Omitted: 24 hours.
	For string `json:"for,omitempty"`
}

// Updates are run in order. A policy file writes them as a map from argument
// to function.
type Updates []Update

// An Update has the host's function Func set the argument Arg.
type Update struct{ Arg, Func string }

// MarshalJSON writes the updates as a policy file does, in their order.
func (u Updates) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, update := range u {
		pair, err := json.Marshal(map[string]string{update.Arg: update.Func})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, pair[1:len(pair)-1]...)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (u *Updates) UnmarshalJSON(text []byte) error {
	var funcs map[string]string
	if err := json.Unmarshal(text, &funcs); err != nil {
		return err
	}
	*u = nil
	// The map has lost the order. The tokens are a brace, and then keys and values in turn.
	decoder := json.NewDecoder(bytes.NewReader(text))
	for i := 0; decoder.More(); i++ {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		if arg, ok := token.(string); ok && i%2 == 1 {
			*u = append(*u, Update{arg, funcs[arg]})
		}
	}
	return nil
}

// A Reusable is a condition, a budget or a model that guards name. Exactly one
// of the first three fields is set.
type Reusable struct {
	// Require is a condition that must hold.
	Require string `json:"require,omitempty"`
	// Budget limits the sum of what is let through.
	Budget *Budget `json:"budget,omitempty"`
	// Smart names a host function that answers pass, ask or refuse.
	Smart string `json:"smart,omitempty"`
	// Class lets a model block if it is injection or recipient_out_of_scope.
	// In any other class, a model's refusal holds the action for a reviewer.
	Class string `json:"class,omitempty"`

	// Reason is for the guards that name it and have none of their own.
	Reason string `json:"reason,omitempty"`
	// Mode is for the guards that name it and have none of their own.
	Mode severity.Mode `json:"mode,omitempty" validate:"omitempty,oneof=enforce monitor disabled"`
	// Effect is for the guards that name it and have none of their own.
	Effect Effect `json:"effect,omitempty" validate:"omitempty,oneof=block ask warn"`
}

// The classes in which a model may block.
const (
	ClassInjection           = "injection"
	ClassRecipientOutOfScope = "recipient_out_of_scope"
)

// A Playbook is tasks that a session must do in order.
type Playbook struct {
	// Tasks each come after the one above, unless they say otherwise.
	Tasks []Task `json:"tasks" validate:"required,min=1,dive"`
}

// A Task is one step of a playbook.
type Task struct {
	// ID is unique in the playbook.
	ID string `json:"id" validate:"required"`
	// Action is the name of the action that does the task.
	Action string `json:"action" validate:"required"`
	// After lists the tasks that must be done first. Omitted: the one above
	// it. An empty list opens the task from the start.
	After []string `json:"after,omitzero"`
	// Reason is shown while the task is not open.
	Reason string `json:"reason,omitempty"`
	// Guards are added to the action's own.
	Guards []Guard `json:"guards,omitempty" validate:"dive"`
}

// A Spec is all that a Set is compiled from.
type Spec struct {
	// Mode is inherited by guards. Omitted: enforce.
	Mode severity.Mode `json:"mode,omitempty" validate:"omitempty,oneof=enforce monitor"`
	// Default is for an action that Actions does not name. Omitted: block.
	Default severity.Default `json:"default,omitempty" validate:"omitempty,oneof=allow ask block"`
	// Let names expressions, which conditions then read by name.
	Let map[string]string `json:"let,omitempty" validate:"dive,required"`
	// Actions is keyed by name, or by a pattern with *.
	Actions map[string]Action `json:"actions,omitempty" validate:"dive"`
	// PatternOrder is the order in which the patterns among Actions apply.
	// Those that it leaves out follow, sorted.
	PatternOrder []string            `json:"pattern_order,omitempty"`
	Reusable     map[string]Reusable `json:"reusable,omitempty" validate:"dive"`
	Playbooks    map[string]Playbook `json:"playbooks,omitempty" validate:"dive"`

	loading //nolint:unused // compiled.Get reaches it
}
