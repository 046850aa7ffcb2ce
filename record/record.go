package record

import "time"

// Format is the version of the record format that this package writes.
const Format = 1

// A Record is the account of one decision. It holds no free text of the
// action's, unless the engine was told to keep whole actions.
type Record struct {
	Format        int       `json:"format"`
	ID            string    `json:"id"`
	Time          time.Time `json:"time"`
	Zone          string    `json:"zone"`
	PolicyVersion string    `json:"policy_version"`

	Principal  string `json:"principal"`
	OnBehalfOf string `json:"on_behalf_of,omitempty"`
	Agent      string `json:"agent,omitempty"`
	Session    string `json:"session,omitempty"`
	// Attempt is the caller's id for the attempt.
	Attempt  string `json:"attempt,omitempty"`
	Action   string `json:"action"`
	Playbook string `json:"playbook,omitempty"`
	// ActionDigest identifies the final action.
	ActionDigest      string            `json:"action_digest"`
	Effects           []Touch           `json:"effects"`
	ScopeUsed         map[string]string `json:"scope_used"`
	ResolvedTargetIDs []string          `json:"resolved_target_ids"`
	// Values are the numbers, booleans, times and declared values that the
	// evaluated conditions read, sorted by path.
	Values []Value `json:"values,omitempty"`
	// Evidence says where the facts that were drawn from earlier actions came from.
	Evidence []Evidence `json:"evidence,omitempty"`
	// WholeAction is the action less its sensitive values, where asked for.
	WholeAction *Action `json:"whole_action,omitempty"`
	// Withheld lists the paths that were taken out of WholeAction.
	Withheld []string `json:"withheld,omitempty"`
	// Unfetched names the facts with a source that WholeAction may lack, in whole
	// or in part, only because the source was not asked for them, or failed.
	Unfetched []string `json:"unfetched,omitempty"`

	Outcome

	// RulesEvaluated lists the rules that applied to the action, monitored
	// ones too. Those in no trace and not in Undecided were false.
	RulesEvaluated []string `json:"rules_evaluated"`
	// CitedEntryIDs lists the enforced rules that fired, by precedence.
	CitedEntryIDs       []string    `json:"cited_entry_ids"`
	CitedRuleVersionIDs []string    `json:"cited_rule_version_ids"`
	DominatingRuleID    string      `json:"dominating_rule_id"`
	PrecedenceTrace     []Citation  `json:"precedence_trace"`
	MonitoredTrace      []Citation  `json:"monitored_trace,omitempty"`
	Undecided           []Undecided `json:"undecided,omitempty"`

	Guards  []GuardStep `json:"guards,omitempty"`
	Charges []Charge    `json:"charges,omitempty"`
	// Identifiers names the session's identifiers, without their values.
	Identifiers []string `json:"identifiers,omitempty"`

	// Rungs lists what happened above the first rung, in order.
	Rungs        []RungStep    `json:"rungs,omitempty"`
	Declarations []Declaration `json:"declarations,omitempty"`
	Assessment   *Assessment   `json:"assessment,omitempty"`
	// Overrides lists the ids of the overrides that lifted a rule.
	Overrides []string  `json:"overrides,omitempty"`
	Answers   []Consent `json:"answers,omitempty"`

	NormativeHash string `json:"normative_hash"`
	SignedVerdict string `json:"signed_verdict"`
}

// A Touch is what a record keeps of an effect.
type Touch struct {
	Kind    string `json:"kind,omitempty"`
	Program string `json:"program,omitempty"`
	// Resource is only the scheme and host of an address, and empty if it was
	// only presumed.
	Resource string `json:"resource,omitempty"`
	// Harm and System are as in an Effect.
	Harm   string `json:"harm,omitempty"`
	System string `json:"system,omitempty"`
	// Guessed means that the Classifier named the kind.
	Guessed bool `json:"guessed,omitempty"`
	// Opaque means that some field was unreadable.
	Opaque bool `json:"opaque,omitempty"`
}

// A Value is something that a condition read.
type Value struct {
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// Evidence is a fact that a condition read from evidence.
type Evidence struct {
	Fact string `json:"fact"`
	// From lists the decisions whose actions gave it, the last ten at most.
	From []string `json:"from,omitempty"`
	// Value is kept only with the whole action, and unless it is sensitive.
	Value any `json:"value,omitempty"`
	// None means that there was no evidence. It too is kept only with the whole action.
	None bool `json:"none,omitempty"`
}

// A Citation is a rule that fired, with its text as it stood.
type Citation struct {
	Rule      string `json:"rule"`
	Severity  string `json:"severity"`
	Statement string `json:"statement"`
	Rationale string `json:"rationale,omitempty"`
	// LostBy is severity, scope, age or id, against the rule above it.
	LostBy string `json:"lost_by,omitempty"`
	// Lifted means that an override lifted it.
	Lifted bool `json:"lifted,omitempty"`
}

// Undecided is a rule that was neither true nor false.
type Undecided struct {
	Rule      string `json:"rule"`
	Version   string `json:"version"`
	Severity  string `json:"severity"`
	Statement string `json:"statement"`
	Rationale string `json:"rationale,omitempty"`
	// Cause is error, missing, unreadable or question; or deferred, when the
	// decision ended before the update that the rule was waiting for.
	Cause string `json:"cause"`
	// Detail is the error, or the paths or facts that were lacking.
	Detail    string `json:"detail,omitempty"`
	Lifted    bool   `json:"lifted,omitempty"`
	Monitored bool   `json:"monitored,omitempty"`
}

// A GuardStep is what one guard did.
type GuardStep struct {
	Name string `json:"name"`
	// Kind is the guard's key in the policy, or one of the built-in shape,
	// observer, step_open, required and set_by.
	Kind string `json:"kind"`
	// Place is where the policy writes it, such as actions.refund.guards[2].
	Place  string      `json:"place,omitempty"`
	Phase  int         `json:"phase"`
	Result GuardResult `json:"result"`
	// Undecided means that its condition was neither true nor false.
	Undecided bool `json:"undecided,omitempty"`
	// Reason is the policy's or the engine's wording, never the host's.
	Reason    string `json:"reason,omitempty"`
	Monitored bool   `json:"monitored,omitempty"`
}

// A GuardResult is how a guard ended.
type GuardResult string

// The results of a guard.
const (
	GuardPassed  GuardResult = "passed"
	GuardSkipped GuardResult = "skipped" // its when was false
	GuardWarned  GuardResult = "warned"
	GuardHeld    GuardResult = "held"
	GuardRefused GuardResult = "refused"
)

// A Charge is what a decision added to a budget.
type Charge struct {
	Budget string `json:"budget"`
	// Window is a calendar window such as 2027-01-15 or 2027-W02, a sliding span
	// such as 1m0s, session or forever.
	Window string `json:"window"`
	// Amount is a decimal. It is empty when it comes from a sensitive value.
	Amount    string `json:"amount,omitempty"`
	Monitored bool   `json:"monitored,omitempty"`
}

// A RungStep is one thing that happened on the ladder.
type RungStep struct {
	Rung Rung `json:"rung"`
	// Result is, on the classifier's rung, guessed or no_guess; on the
	// declaration's, asked, verified, contradicted, self_assessed or exhausted;
	// on the fallback's, ask, hold, block, fired, admitted, untriable,
	// unverified, exception or denied.
	Result string `json:"result"`
	Rule   string `json:"rule,omitempty"`
	// Detail is the guessed kind, or the facts concerned.
	Detail string `json:"detail,omitempty"`
}

// A Declaration is the agent's answer to a question of fact.
type Declaration struct {
	Fact string `json:"fact"`
	// Value is left out when it is free text or sensitive.
	Value any `json:"value,omitempty"`
	// Status is verified, contradicted or unverifiable.
	Status string `json:"status"`
}

// An Assessment is the agent's answer to the questions of meaning.
type Assessment struct {
	// Finding is complies or violates.
	Finding    string `json:"finding"`
	Confidence int    `json:"confidence"`
}

// A Consent is the answer to a review, as a later decision used it.
type Consent struct {
	// Review is empty for a confirmation that the host gave with the action.
	Review   string   `json:"review"`
	By       []string `json:"by"`
	Approved bool     `json:"approved"`
	// Rule is set for a standing answer.
	Rule string `json:"rule,omitempty"`
}
