package rules

// A Level is a rule's severity.
type Level string

// The words of a policy, which package severity documents.
const (
	AbsoluteBan     Level = "absolute_ban"
	HardBlock       Level = "hard_block"
	RequireApproval Level = "require_approval"
	Informative     Level = "informative"
	Allow           Level = "allow"

	Enforce  = "enforce"
	Monitor  = "monitor"
	Disabled = "disabled"

	DefaultAllow = "allow"
	DefaultAsk   = "ask"
	DefaultBlock = "block"

	FallbackAsk   = "ask"
	FallbackBlock = "block"

	PassAndReview = "pass_and_review"
	Hold          = "hold"

	ToPlatform = "platform"
	ToAgent    = "agent"
	ToBoth     = "both"
)

// Restricts reports whether a rule of this level can stop an action.
func (l Level) Restricts() bool { return l.Blocks() || l == RequireApproval }

// Blocks reports whether a rule of this level blocks when it fires.
func (l Level) Blocks() bool { return l == AbsoluteBan || l == HardBlock }

// Ask says how a person is asked.
type Ask struct{ Behavior, Delivery string }
