package ladder

import (
	"time"

	"github.com/rungs/rungs/ladder/internal/consent"
)

// A Review asks a person about one final action. It shows all that an answer is
// bound to, and what it shows never changes. Once it is closed, it keeps of the
// action only its name, session and principal.
type Review struct {
	ID      string       `json:"id"`
	Status  ReviewStatus `json:"status"`
	Opened  time.Time    `json:"opened"`
	Expires time.Time    `json:"expires"`
	// Closed is when it ended, and ClosedBy who ended it, if a person did.
	Closed   time.Time `json:"closed,omitzero"`
	ClosedBy string    `json:"closed_by,omitempty"`
	// Decision is the id of the decision that opened it.
	Decision string `json:"decision"`

	// Action is the final action, with the host's facts and without its reply.
	Action Action `json:"action"`
	// Resource is the action's, or the one that the policy worked out.
	Resource string `json:"resource,omitempty"`
	// Evidence has the facts from evidence that a condition read.
	Evidence map[string]any `json:"evidence,omitempty"`
	// Effects is what the Observer says that the action does.
	Effects []Effect `json:"effects,omitempty"`
	// Withheld lists the paths of values that are bound, but left out or masked
	// because they are sensitive. Volatile lists those that are shown, but not bound.
	Withheld []string `json:"withheld,omitempty"`
	Volatile []string `json:"volatile,omitempty"`
	// Changed lists the paths at which it differs from the action's last review.
	Changed []string `json:"changed,omitempty"`

	// Grounds lists the rules and guards that ask.
	Grounds []Ground `json:"grounds"`
	// Roles lists the roles that must each approve; Awaiting, those that have
	// not yet. With none, anyone but the actor may answer.
	Roles    []string `json:"roles,omitempty"`
	Awaiting []string `json:"awaiting,omitempty"`
	// Confirmer is the person acted for, if they must confirm the action.
	Confirmer string `json:"confirmer,omitempty"`
	// ApprovedBy lists the ids of those who have approved so far.
	ApprovedBy []string `json:"approved_by,omitempty"`
	// LetThrough means that the action has already been let through under it.
	LetThrough bool `json:"let_through,omitempty"`
}

// A ReviewStatus says whether a review is open, or how it ended.
type ReviewStatus string

// The statuses of a review.
const (
	ReviewOpen      ReviewStatus = consent.Open
	ReviewApproved  ReviewStatus = consent.Approved
	ReviewDenied    ReviewStatus = consent.Denied
	ReviewWithdrawn ReviewStatus = consent.Withdrawn // it, or its answer, was taken back
	ReviewReplaced  ReviewStatus = consent.Replaced  // a later attempt differed, and has its own
	ReviewMoot      ReviewStatus = consent.Moot      // the action ran, or was blocked, without it
)

// A Ground is one rule or guard that calls for a person.
type Ground struct {
	// Rule is the rule's id or the guard's name, and empty for the default.
	Rule string `json:"rule"`
	// Version is a hash of its content, less its wording.
	Version string `json:"version"`
	Reason  string `json:"reason"`
	Role    string `json:"role,omitempty"`
	// Hold is false for a fallback Ask, whose answer can stand.
	Hold bool `json:"hold"`
	// Confirm means that it is for the person acted for to answer.
	Confirm bool `json:"confirm,omitempty"`
}

// An Answer is a person's reply to a review.
type Answer struct {
	By      Principal `json:"by"`
	Approve bool      `json:"approve"`
	// Reason goes into the journal. That of a denial also reaches the agent.
	Reason string `json:"reason,omitempty"`
	// Reach is which actions the answer to a fallback Ask is for. Omitted: once
	// for an approval under the behaviour hold, and otherwise similar.
	Reach Reach `json:"reach,omitempty"`
	// For is how long an answer stands, 30 days if omitted. It can also shorten
	// the time in which the approval of one action must be used.
	For time.Duration `json:"for,omitempty"`
}

// A Reach is which actions the answer to a fallback Ask is for.
type Reach string

// The reaches.
const (
	ReachOnce    Reach = consent.Once    // this action, for one run
	ReachSimilar Reach = consent.Similar // the same principals, name, scope, cwd, subjects and resource
	ReachZone    Reach = consent.Zone    // every action that the rule asks about
)

// A Proposal is a policy whose agents have earned declarations_decide. Nothing
// applies it but the owner.
type Proposal struct {
	Policy string `json:"policy"`
	// Approved counts its latest fallback Asks that had usable declarations and
	// were approved, with none denied and no declaration contradicted.
	Approved int `json:"approved"`
	// Since is when the first of them was answered.
	Since time.Time `json:"since"`
}

// The ways in which an answer is turned down.
var (
	ErrReviewClosed = consent.ErrClosed
	ErrOwnAction    = consent.ErrOwnAction
	ErrRole         = consent.ErrRole
)

func reviewOf(r consent.Review) Review {
	review := Review{
		ID: r.ID, Status: ReviewStatus(r.Status), Opened: r.Opened, Expires: r.Expires, Closed: r.Closed, ClosedBy: r.ClosedBy, Decision: r.Decision,
		Action: Action(r.Action), Resource: r.Resource, Evidence: r.Evidence, Effects: r.Effects,
		Withheld: r.Withheld, Volatile: r.Volatile, Changed: r.Changed,
		Roles: r.Roles, Awaiting: r.Awaiting, Confirmer: r.Confirmer, ApprovedBy: r.ApprovedBy, LetThrough: r.LetThrough,
	}
	for _, g := range r.Grounds {
		review.Grounds = append(review.Grounds, Ground{g.Rule, g.Version, g.Reason, g.Role, g.Hold, g.Confirm})
	}
	return review
}
