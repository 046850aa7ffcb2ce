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

	Enforce, Monitor, Disabled             = "enforce", "monitor", "disabled"
	DefaultAllow, DefaultAsk, DefaultBlock = "allow", "ask", "block"
	FallbackAsk, FallbackBlock             = "ask", "block"
	PassAndReview, Hold                    = "pass_and_review", "hold"
	ToPlatform, ToAgent, ToBoth            = "platform", "agent", "both"
)

// Restricts reports whether a rule of this level can stop an action.
func (l Level) Restricts() bool { return l.Blocks() || l == RequireApproval }

// Blocks reports whether a rule of this level blocks when it fires.
func (l Level) Blocks() bool { return l == AbsoluteBan || l == HardBlock }

// Ask says how a person is asked.
type Ask struct{ Behavior, Delivery string }
