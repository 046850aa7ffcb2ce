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
	// Subject is the id of the decision reported, the review answered, the
	// override granted or revoked, or the policy version replaced.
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

	NormativeHash string `json:"normative_hash"`
}
