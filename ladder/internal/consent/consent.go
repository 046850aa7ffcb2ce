// Package consent keeps what people were asked and what they answered: reviews,
// approvals and denials of one action, standing answers on a rule, and the
// tallies behind proposals. Its keys and JSON are part of the stored format.
package consent

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// The ways in which an answer is turned down.
var (
	ErrClosed    = errors.New("the review is closed, or never existed")
	ErrOwnAction = errors.New("nobody answers for their own action")
	ErrRole      = errors.New("the answer is not by one whom the review requires")
)

const (
	reviewLife   = 30 * 24 * time.Hour
	verdictLife  = 24 * time.Hour // also how long a closed review is remembered
	standingLife = 30 * 24 * time.Hour
)

// A Ledger reads and changes consent inside one transaction.
type Ledger struct {
	Txn       *state.Txn
	DigestKey []byte
	// Changed lists the reviews that were opened or closed, as they then stood.
	Changed []Review
}

// A Ground is one rule or guard that calls for a person.
type Ground struct {
	Rule string `json:"rule"`
	// Version is a hash of its content, less its wording.
	Version string `json:"version"`
	Reason  string `json:"reason"`
	Role    string `json:"role,omitempty"`
	// Hold is false for a fallback Ask.
	Hold bool `json:"hold"`
	// Confirm means that only the person acted for may answer.
	Confirm bool `json:"confirm,omitempty"`
	// For is how long an approval lasts, if the policy says.
	For time.Duration `json:"for,omitempty"`
	// Format1 is the Version that format 1 stored, which covered the wording.
	Format1 string `json:"-"`
}

// A groundID is equal for two grounds that are the same reason to ask.
type groundID struct {
	rule, version, role string
	hold                bool
}

func (g Ground) id() groundID { return groundID{g.Rule, g.Version, g.Role, g.Hold} }

// among returns a test of whether a ground is one of those that were stored.
func among(stored []Ground) func(Ground) bool {
	ids := make(map[groundID]bool, len(stored))
	for _, g := range stored {
		ids[g.id()] = true
	}
	return func(g Ground) bool { return ids[g.id()] || ids[groundID{g.Rule, g.Format1, g.Role, g.Hold}] }
}

// A Binding is what a review, and its answer, is for.
type Binding struct {
	// Slot is the key under which attempts at one action meet.
	Slot string `json:"slot"`
	// Values has a digest of each further value that is bound, by its path.
	Values map[string]string `json:"values,omitempty"`
}

// differences lists the paths at which two sets of bound values differ.
func differences(a, b map[string]string) (paths []string) {
	for _, path := range slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b))) {
		if a[path] != b[path] {
			whole, _, _ := strings.Cut(path, entryMark)
			paths = append(paths, whole)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A slot is the state of one action.
type slot struct {
	Review  string    `json:"review,omitempty"`
	Grant   *Verdict  `json:"grant,omitempty"`
	Denials []Verdict `json:"denials,omitempty"`
}

// A Verdict is the approval or the denial of one action.
type Verdict struct {
	Consent record.Consent `json:"consent"`
	Binding Binding        `json:"binding"`
	Grounds []Ground       `json:"holds"`
	Until   time.Time      `json:"until"`
	// Reason is the reviewer's, for a denial.
	Reason string `json:"reason,omitempty"`
	// Once means that a denial blocks only the next try.
	Once bool `json:"once,omitempty"`
	// Final is all that format 1 bound: the digest of the final action.
	Final string `json:"final,omitempty"`
}

// slot returns what is live in a slot. An approval of format 1 is not: it does
// not say which session or facts its reviewer saw.
func (l *Ledger) slot(key string) slot {
	s, _ := state.Get[slot](l.Txn, key)
	over := func(v Verdict) bool { return !l.Txn.Now().Before(v.Until) }
	s.Denials = slices.DeleteFunc(s.Denials, over)
	if s.Grant != nil && (over(*s.Grant) || s.Grant.Final != "") {
		s.Grant = nil
	}
	return s
}

func (l *Ledger) putSlot(key string, s slot) {
	var ends []time.Time
	if s.Review != "" {
		ends = append(ends, l.Txn.Now().Add(reviewLife))
	}
	if s.Grant != nil {
		ends = append(ends, s.Grant.Until)
	}
	for _, denial := range s.Denials {
		ends = append(ends, denial.Until)
	}
	if len(ends) == 0 {
		l.Txn.Delete(key)
		return
	}
	state.Put(l.Txn, key, s, slices.MaxFunc(ends, time.Time.Compare))
}

// GiveBack restores an approval whose run was cancelled, unless a person has
// answered for that action since.
func (l *Ledger) GiveBack(approval Verdict) {
	s := l.slot(approval.Binding.Slot)
	if s.Grant == nil && l.Txn.Now().Before(approval.Until) && !l.retracted(approval.Consent.Review) {
		s.Grant = &approval
		l.putSlot(approval.Binding.Slot, s)
	}
}
