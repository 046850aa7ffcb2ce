package review

import (
	"slices"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

func settleHolds(t *state.Txn, f File, consent record.Consent) {
	holds := slices.DeleteFunc(slices.Clone(f.Review.Grounds), func(g Ground) bool { return !g.Hold })
	// What went to the agent's own dialog has had its one run.
	if len(holds) == 0 || f.Prompted && consent.Approved {
		return
	}
	v := verdict{consent, f.Subject.Final, holds, t.Now().Add(verdictLife)}
	s, _ := state.Get[slot](t, slotKey(f.Subject.Sent))
	if consent.Approved {
		s.Grant = &v
	} else {
		s.Denials = append(s.Denials, v)
	}
	putSlot(t, f.Subject.Sent, s)
}

// Denial returns the denial that blocks this final action, and the first rule
// or guard that had held it.
func Denial(t *state.Txn, action Subject) (consent record.Consent, rule string, denied bool) {
	s, _ := state.Get[slot](t, slotKey(action.Sent))
	for _, v := range s.Denials {
		if v.isFor(t, action) {
			return v.Consent, v.Holds[0].Rule, true
		}
	}
	return record.Consent{}, "", false
}

// Approval returns the unspent approval of this final action, if it was given
// for all of these holds.
func Approval(t *state.Txn, action Subject, holds []Ground) (consent record.Consent, approved bool) {
	s, _ := state.Get[slot](t, slotKey(action.Sent))
	if s.Grant == nil || !s.Grant.isFor(t, action) || !covers(s.Grant.Holds, holds) {
		return record.Consent{}, false
	}
	return s.Grant.Consent, true
}

// Spend uses up the action's approval.
func Spend(t *state.Txn, action Subject) {
	s, _ := state.Get[slot](t, slotKey(action.Sent))
	s.Grant = nil
	putSlot(t, action.Sent, s)
}

func (v *verdict) isFor(t *state.Txn, action Subject) bool {
	return v.Final == action.Final && t.Now().Before(v.Until)
}
