package record

import "time"

// A Kind tells the entries of the journal apart.
type Kind string

// The kinds of journal entry. All but KindDecision are Events.
const (
	KindDecision   Kind = "decision"
	KindReport     Kind = "report"
	KindAnswer     Kind = "answer"
	KindOverride   Kind = "override"
	KindRevocation Kind = "revocation"
	KindSwap       Kind = "swap"
	KindRepeat     Kind = "repeat"
	KindWithdrawal Kind = "withdrawal"
)

// An Event is a journal entry for something other than a decision.
type Event struct {
	Format        int       `json:"format"`
	ID            string    `json:"id"`
	Kind          Kind      `json:"kind"`
	Time          time.Time `json:"time"`
	Zone          string    `json:"zone"`
	PolicyVersion string    `json:"policy_version"`
	By            string    `json:"by,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	// Subject is the id of the decision reported or repeated, the review answered,
	// withdrawn or revoked, the override granted or revoked, or the policy replaced.
	Subject string `json:"subject"`
	// Result is done, failed or cancelled for a report, and approved or
	// denied for an answer.
	Result string `json:"result,omitempty"`
	// Rules lists the rules and guards that an answer or override concerns.
	Rules []string `json:"rules,omitempty"`
	// Reach is similar or zone, for an answer that stands.
	Reach string `json:"reach,omitempty"`
	// Scope, Principal and Resource are an override's bound.
	Scope     map[string]string `json:"scope,omitempty"`
	Principal string            `json:"principal,omitempty"`
	Resource  string            `json:"resource,omitempty"`
	Expires   time.Time         `json:"expires,omitzero"`
	// Returned lists the charges that a cancellation gave back.
	Returned []Charge `json:"returned,omitempty"`
	// Removed lists the rules and guards that a swap took out of force.
	Removed []string `json:"removed,omitempty"`
	// Sweep says which entries a sweep removed.
	Sweep *Sweep `json:"sweep,omitempty"`

	NormativeHash string `json:"normative_hash"`
}
