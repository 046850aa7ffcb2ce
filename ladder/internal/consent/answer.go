package consent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/rungs/rungs/record"
)

// The reaches of an answer to a fallback Ask, narrowest first.
const (
	Once    = "once"
	Similar = "similar"
	Zone    = "zone"
)

// An Answer is a person's reply to a review. See ladder.Answer.
type Answer struct {
	By      record.Principal
	Approve bool
	Reason  string
	Reach   string
	For     time.Duration
}

// Settle applies an answer, and returns its entry for the journal. An approval
// leaves the review open while others are awaited; a denial ends it.
func (l *Ledger) Settle(id string, a Answer) (record.Event, error) {
	f, isOpen := l.loadOpen(id)
	if !isOpen {
		return record.Event{}, ErrClosed
	}
	r := &f.Review
	confirms, err := r.admits(a.By)
	if err != nil {
		return record.Event{}, err
	}
	a.Reach = cmp.Or(a.Reach, f.defaultReach(a.Approve))
	if confirms {
		a.Reach, a.For = f.Reach, f.For // they speak for their own grounds alone
	}
	consent, status := record.Consent{Review: id, By: []string{a.By.ID}}, Denied
	if a.Approve {
		a = f.approve(a, confirms)
		consent.By, consent.Approved, status = r.ApprovedBy, true, Approved
	}
	event := record.Event{Kind: record.KindAnswer, Subject: id, By: a.By.ID, Reason: a.Reason, Result: status, Rules: r.Rules()}
	stands := len(f.Asks) > 0 && a.Reach != Once && a.Reach != "" && (a.Approve || !confirms)
	if stands {
		a.For = cmp.Or(a.For, standingLife)
		event.Reach, event.Expires = a.Reach, l.Txn.Now().Add(a.For)
	}
	if a.Approve && f.awaits() {
		l.save(f, r.Expires)
		return event, nil
	}
	if stands {
		l.stand(f.Asks, consent, a)
	}
	if a.Approve || !confirms {
		l.tally(f.Asks, a.Approve)
	}
	l.close(f, status, a.By.ID, max(a.For, l.decide(f, consent, a, stands, confirms)))
	return event, nil
}

// Rules names the rules and guards that ask.
func (r *Review) Rules() (names []string) {
	for _, g := range r.Grounds {
		names = append(names, cmp.Or(g.Rule, "default"))
	}
	return names
}

// defaultReach keeps the approval of an action that waits to that action.
func (f *file) defaultReach(approve bool) string {
	if approve && slices.ContainsFunc(f.Asks, func(ask Ask) bool { return ask.Waits }) {
		return Once
	}
	return Similar
}

func (r *Review) needsReviewer() bool {
	return slices.ContainsFunc(r.Grounds, func(g Ground) bool { return !g.Confirm })
}

func (f *file) awaits() bool {
	r := &f.Review
	return len(r.Awaiting) > 0 || r.needsReviewer() && !f.Reviewed || r.Confirmer != "" && !r.Confirmed
}

// admits says whether by may answer, and whether as the person acted for.
func (r *Review) admits(by record.Principal) (confirms bool, err error) {
	actor := &r.Action.Principal
	if r.Confirmer != "" && by.ID == r.Confirmer && by.OnBehalfOf == nil && !SamePerson(by.ID, actor.ID) {
		return true, nil
	}
	for answerer := &by; answerer != nil; answerer = answerer.OnBehalfOf {
		if Involves(actor, answerer.ID) {
			return false, ErrOwnAction
		}
	}
	switch {
	case !r.needsReviewer():
		return false, fmt.Errorf("%w: the person acted for", ErrRole)
	case len(r.Roles) > 0 && !slices.ContainsFunc(by.Roles, func(role string) bool { return slices.Contains(r.Roles, role) }):
		return false, fmt.Errorf("%w: %s", ErrRole, strings.Join(r.Roles, ", "))
	}
	return false, nil
}

// Involves reports whether id is the principal's, or that of one it acts for.
func Involves(who *record.Principal, id string) bool {
	return who != nil && (SamePerson(who.ID, id) || Involves(who.OnBehalfOf, id))
}

// SamePerson compares ids in any letter case, spacing and Unicode form.
func SamePerson(a, b string) bool {
	plain := func(id string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
				return -1
			}
			return r
		}, cases.Fold().String(norm.NFKC.String(id)))
	}
	return plain(a) == plain(b)
}

// approve adds an approval, and returns it narrowed by those before it.
func (f *file) approve(a Answer, confirms bool) Answer {
	r := &f.Review
	if !slices.Contains(r.ApprovedBy, a.By.ID) {
		r.ApprovedBy = append(r.ApprovedBy, a.By.ID)
	}
	if confirms {
		r.Confirmed = true
		return a
	}
	if f.Reviewed {
		reaches := []string{Once, Similar, Zone}
		a.Reach = reaches[min(slices.Index(reaches, a.Reach), max(0, slices.Index(reaches, f.Reach)))]
		if a.For != f.For {
			a.For = min(cmp.Or(a.For, standingLife), cmp.Or(f.For, standingLife))
		}
	}
	f.Reach, f.For, f.Reviewed = a.Reach, a.For, true
	r.Awaiting = slices.DeleteFunc(slices.Clone(r.Awaiting), func(role string) bool { return slices.Contains(a.By.Roles, role) })
	return a
}

// decide stores the verdict on the one action, for the grounds that no standing
// answer settles, and returns how long it lasts.
func (l *Ledger) decide(f file, consent record.Consent, a Answer, stands, confirms bool) time.Duration {
	grounds := slices.DeleteFunc(slices.Clone(f.Review.Grounds), func(g Ground) bool { return stands && !g.Hold })
	// An action that was let through under the review has had its one run.
	if len(grounds) == 0 || consent.Approved && f.Review.LetThrough {
		return 0
	}
	s, life := l.slot(f.Binding.Slot), verdictLife
	if consent.Approved {
		life = approvalLife(grounds, a.For)
		s.Grant = &Verdict{Consent: consent, Binding: f.Binding, Grounds: grounds, Until: l.Txn.Now().Add(life)}
	} else {
		s.Denials = append(s.Denials, Verdict{
			Consent: consent, Binding: f.Binding, Grounds: grounds, Until: l.Txn.Now().Add(life), Reason: a.Reason, Once: confirms,
		})
	}
	l.putSlot(f.Binding.Slot, s)
	return life
}

// approvalLife is the shortest that any ground allows. An answer can only shorten it.
func approvalLife(grounds []Ground, answered time.Duration) time.Duration {
	life := answered
	for _, g := range grounds {
		if allowed := cmp.Or(g.For, verdictLife); life == 0 || allowed < life {
			life = allowed
		}
	}
	return life
}

// Retract takes back what is left of a review's answer: a denial, an unspent
// approval, or a standing answer. It reports whether there was any.
func (l *Ledger) Retract(id string, by record.Principal) (bool, error) {
	f, remembered := l.load(id)
	if remembered {
		confirms, err := f.Review.admits(by)
		if err != nil {
			return false, err
		}
		if confirms && f.Review.Status == Denied && f.Review.ClosedBy != by.ID {
			return false, ErrOwnAction
		}
	}
	found := l.unstand(id)
	if !remembered || f.Review.Status == Open {
		return found, nil
	}
	s := l.slot(f.Binding.Slot)
	answers := func(v Verdict) bool { return v.Consent.Review == id }
	if s.Grant != nil && answers(*s.Grant) {
		s.Grant, found = nil, true
	}
	if slices.ContainsFunc(s.Denials, answers) {
		s.Denials, found = slices.DeleteFunc(s.Denials, answers), true
	}
	l.putSlot(f.Binding.Slot, s)
	f.Review.Status, f.Review.ClosedBy = Withdrawn, by.ID
	l.save(f, l.Txn.Now().Add(verdictLife))
	return found, nil
}

func (l *Ledger) retracted(id string) bool {
	f, _ := l.load(id)
	return f.Review.Status == Withdrawn
}
