package severity

import "github.com/rungs/rungs/internal/rules"

// A Level is a rule's severity.
type Level string

// The levels, strongest first. The first three restrict.
const (
	AbsoluteBan     Level = "absolute_ban"     // blocked; nothing lifts it
	HardBlock       Level = "hard_block"       // blocked; an override may lift it
	RequireApproval Level = "require_approval" // held for a person
	Informative     Level = "informative"      // allowed, with a warning
	Allow           Level = "allow"
)

// Restricts reports whether a rule of this level can stop an action.
func (l Level) Restricts() bool { return rules.Level(l).Restricts() }

// Blocks reports whether a rule of this level blocks when it fires. The other
// levels cover the effect that they fire on.
func (l Level) Blocks() bool { return rules.Level(l).Blocks() }

// A Mode says whether a rule or guard takes effect.
type Mode string

// The modes.
const (
	Enforce  Mode = "enforce"
	Monitor  Mode = "monitor"  // evaluated and recorded, and nothing more
	Disabled Mode = "disabled" // not evaluated
)

// A Default is what happens to an effect that no rule covers.
type Default string

// The defaults.
const (
	DefaultAllow Default = "allow"
	DefaultAsk   Default = "ask"
	DefaultBlock Default = "block"
)

// A Fallback is what happens when a rule stays undecided.
type Fallback string

// The fallbacks.
const (
	FallbackAsk   Fallback = "ask"
	FallbackBlock Fallback = "block"
)

// A Behavior is what an action does while a fallback Ask is unanswered.
type Behavior string

// The Ask behaviours.
const (
	PassAndReview Behavior = "pass_and_review"
	Hold          Behavior = "hold"
)

// A Delivery is where a person is asked.
type Delivery string

// The deliveries.
const (
	ToPlatform Delivery = "platform" // in a review
	ToAgent    Delivery = "agent"    // in the agent's own dialog
	ToBoth     Delivery = "both"
)

// Ask says how a person is asked.
type Ask struct {
	// Behavior is required as soon as an enforced rule can end in a fallback Ask.
	Behavior Behavior `json:"behavior,omitempty" validate:"omitempty,oneof=pass_and_review hold"`
	// Delivery is platform if omitted.
	Delivery Delivery `json:"delivery,omitempty" validate:"omitempty,oneof=platform agent both"`
}

// A Target is a group of principals: a member by id, or by any of the roles.
type Target struct {
	// Members lists the ids of principals.
	Members []string `json:"members,omitempty" validate:"dive,required"`
	// Roles lists roles, of which any one makes a principal a member.
	Roles []string `json:"roles,omitempty" validate:"dive,required"`
}

// A Policy is a group of rules that share their settings.
type Policy struct {
	// ID is unique among the policies of the zone.
	ID string `json:"id" validate:"required"`
	// Mode is the zone's if omitted.
	Mode Mode `json:"mode,omitempty" validate:"omitempty,oneof=enforce monitor disabled"`
	// Fallback is ask if omitted.
	Fallback Fallback `json:"fallback,omitempty" validate:"omitempty,oneof=ask block"`
	// DeclarationsDecide lets the agent's unverified answers clear a rule.
	DeclarationsDecide bool `json:"declarations_decide,omitempty"`
	// AskBehavior overrides the zone's.
	AskBehavior Behavior `json:"ask_behavior,omitempty" validate:"omitempty,oneof=pass_and_review hold"`
	// AskDelivery overrides the zone's.
	AskDelivery Delivery `json:"ask_delivery,omitempty" validate:"omitempty,oneof=platform agent both"`
	// Rules may stand in any order.
	Rules []Rule `json:"rules,omitempty" validate:"dive"`
}

// A Rule says what follows when its condition holds.
type Rule struct {
	// ID is unique among the rules of the zone.
	ID string `json:"id" validate:"required"`
	// Statement is the reason that is shown.
	Statement string `json:"statement" validate:"required"`
	// Rationale appears only in prose about a record.
	Rationale string `json:"rationale,omitempty"`
	// Severity says what follows when the rule fires.
	Severity Level `json:"severity" validate:"required,oneof=absolute_ban hard_block require_approval informative allow"`
	// DerogationAllowed lets an override lift the rule.
	DerogationAllowed bool `json:"derogation_allowed,omitempty"`
	// Adopted is a date, such as 2026-03-01. The later rule wins a tie.
	Adopted string `json:"adopted,omitempty" validate:"omitempty,datetime=2006-01-02"`
	// Role is who must approve when the rule asks a person.
	Role string `json:"role,omitempty"`
	// Fallback overrides the policy's.
	Fallback Fallback `json:"fallback,omitempty" validate:"omitempty,oneof=ask block"`

	// Targets limits the rule to these groups. Omitted: everyone.
	Targets []string `json:"targets,omitempty" validate:"omitnil,min=1,dive,required"`
	// Actions limits the rule to these names; * matches any run of characters.
	Actions []string `json:"actions,omitempty" validate:"omitnil,min=1,dive,required"`
	// Kinds limits the rule to effects of these kinds.
	Kinds []string `json:"kinds,omitempty" validate:"omitnil,min=1,dive,required"`

	// Scope limits the rule to these values of the zone's dimensions.
	Scope map[string]OneOf `json:"scope,omitempty" validate:"omitnil,min=1,dive,min=1,dive,required"`
	// When is a condition. Omitted: always.
	When string `json:"when,omitempty"`
	// Rows takes the place of Scope and When. The rule fires if any row matches.
	Rows []Row `json:"rows,omitempty" validate:"omitnil,min=1,dive"`
	// Assess is a question of meaning, put to the agent when the rule
	// otherwise fires.
	Assess string `json:"assess,omitempty"`
}

// A Row is a condition and the scope in which it counts.
type Row struct {
	// Scope limits the row to these values of the zone's dimensions.
	Scope map[string]OneOf `json:"scope,omitempty" validate:"omitnil,min=1,dive,min=1,dive,required"`
	// When is a condition. Omitted: always.
	When string `json:"when,omitempty"`
}

// OneOf is the values of a dimension that a row matches. A policy file may
// give a single value in place of the list.
type OneOf []string

// A Spec is all that a Set is compiled from. Its fields are those of a policy file.
type Spec struct {
	// Default is for an action that no rule covers. Omitted: block.
	Default Default `json:"default,omitempty" validate:"omitempty,oneof=allow ask block"`
	// Mode and Ask are inherited by policies.
	Mode Mode `json:"mode,omitempty" validate:"omitempty,oneof=enforce monitor"`
	Ask  Ask  `json:"ask,omitzero"`
	// Scope lists the dimensions and their values. An empty list takes any string.
	Scope   map[string][]string `json:"scope,omitempty" validate:"dive,dive,required"`
	Targets map[string]Target   `json:"targets,omitempty" validate:"dive"`
	// Let names expressions, which conditions then read by name.
	Let      map[string]string `json:"let,omitempty" validate:"dive,required"`
	Policies []Policy          `json:"policies,omitempty" validate:"dive"`

	loading //nolint:unused // compiled.Get reaches it
}
