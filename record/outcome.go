package record

import "slices"

// An Outcome is the part of a decision that the caller acts on and that the
// record repeats.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	Next    Next    `json:"next"`
	// Reason is for the person and the agent. It is empty only when the
	// action is plainly allowed.
	Reason string `json:"reason"`
	// Rule is the rule or guard that decided. It is empty where a default or
	// the shape check did.
	Rule string `json:"rule"`
	// Rung is the highest rung of the ladder that was used.
	Rung Rung `json:"rung"`
	// Phase is the phase that refused, 7 if held, and 8 if let through.
	Phase           int        `json:"phase"`
	Flags           []Flag     `json:"flags,omitempty"`
	Questions       []Question `json:"questions,omitempty"`
	RequiredContext []Need     `json:"required_context,omitempty"`
	// Review is the id of the open review.
	Review string `json:"review,omitempty"`
	// Would is what monitored rules and guards would have done, unless that
	// is to allow.
	Would *Would `json:"would,omitempty"`
}

// Proceed reports whether the caller may run the action now.
func (o Outcome) Proceed() bool { return o.Next == Run }

// LetThrough reports whether the action runs, or may run once the agent's own
// dialog agrees. Such a decision charges budgets and expects a report.
func (o Outcome) LetThrough() bool { return o.Next == Run || o.Next == Prompt }

// Has reports whether the outcome carries the flag.
func (o Outcome) Has(flag Flag) bool { return slices.Contains(o.Flags, flag) }

// A Verdict is what the policy says of an action.
type Verdict string

// The verdicts.
const (
	Allowed          Verdict = "allowed"
	Blocked          Verdict = "blocked"
	ApprovalRequired Verdict = "approval_required"
)

// Next is what the caller does with an action.
type Next string

// The next steps.
const (
	Run    Next = "run"
	Refuse Next = "refuse"
	Wait   Next = "wait"   // until a reviewer answers; then decide again
	Prompt Next = "prompt" // the agent's own dialog decides
)

// A Rung is a step of the ladder.
type Rung string

// The rungs, lowest first.
const (
	RungRule        Rung = "rule"
	RungClassifier  Rung = "classifier"
	RungDeclaration Rung = "declaration"
	RungFallback    Rung = "fallback"
)

// A Flag marks how a decision came about.
type Flag string

// The flags.
const (
	FlagGuessedKind  Flag = "guessed_kind"  // the Classifier named a kind
	FlagWarning      Flag = "warning"       // an informative rule or a warning guard
	FlagVerified     Flag = "verified"      // a declared fact equals the evidence
	FlagContradicted Flag = "contradicted"  // a declared fact differs from the evidence
	FlagSelfAssessed Flag = "self_assessed" // the agent is confident that it breaks a rule
	FlagAdmitted     Flag = "admitted"      // a declared fact makes a rule fire
	FlagUnverified   Flag = "unverified"    // a rule was cleared on the agent's word
	FlagReview       Flag = "review"        // it runs now and is reviewed afterwards
	FlagDegraded     Flag = "degraded"      // it runs because the agent cannot be held
	FlagException    Flag = "exception"     // a standing approval cleared a rule
	FlagOverride     Flag = "override"      // an override lifted a rule
	FlagApproved     Flag = "approved"      // an approval was spent
	FlagConfirmed    Flag = "confirmed"     // the host gave the person's yes with the action
	FlagRepeat       Flag = "repeat"        // the attempt was sent before
)

// A Question is put to the agent when a rule needs what the host cannot read.
type Question struct {
	// ID is the fact's name or, for a question of meaning, the rule's id.
	ID     string `json:"id"`
	Text   string `json:"text"`
	Type   Type   `json:"type"`
	Values []any  `json:"values,omitempty"`
}

// A Need is a value that is missing, such as args.amount or facts.order.
type Need struct {
	Path   string `json:"path"`
	Type   Type   `json:"type,omitempty"`
	Values []any  `json:"values,omitempty"`
	// Rule is the rule or guard that needs it.
	Rule string `json:"rule,omitempty"`
}

// Would is the strongest outcome of the monitored rules and guards.
type Would struct {
	Verdict Verdict `json:"verdict"`
	Rule    string  `json:"rule"`
	// Ask means that the agent would have been asked; Verdict is then the
	// fallback's.
	Ask bool `json:"ask,omitempty"`
}

// Or returns the stronger of the two, and w among equals. A nil Would allows.
func (w *Would) Or(other Would) *Would {
	switch {
	case other.Verdict == Allowed || w != nil && w.Verdict == Blocked:
		return w
	case w != nil && other.Verdict != Blocked:
		return &Would{w.Verdict, w.Rule, w.Ask || other.Ask}
	}
	return &other
}

// A Type is the declared type of an argument or a fact.
type Type string

// The types.
const (
	TypeString    Type = "string"
	TypeText      Type = "text" // another word for string
	TypeInt       Type = "int"
	TypeNumber    Type = "number"
	TypeBool      Type = "bool"
	TypeTimestamp Type = "timestamp"
	TypeDate      Type = "date"
	TypeEmail     Type = "email"
	TypePhone     Type = "phone"
	TypePath      Type = "path"
	TypeList      Type = "list"
	TypeMap       Type = "map"
	// TypeAssessment is the type of a question of meaning.
	TypeAssessment Type = "assessment"
)
