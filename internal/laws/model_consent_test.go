package laws

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// A consent is the answer to a review, for that one action.
type consent struct {
	*review
	approved, spent bool
	grounds         []ground // those that no standing answer settles
	oneTry          bool     // it is the no of the person acted for
	until           time.Time
}

// remember keeps an answer. An action that was let through has had its one run.
func (m *model) remember(c *consent) {
	if c.grounds == nil || c.approved && c.letThrough {
		return
	}
	c.until = m.now.Add(day)
	if c.approved {
		lasts := func(g ground) time.Duration { return cmp.Or(g.lasts, day) }
		c.until = m.now.Add(lasts(slices.MinFunc(c.grounds, func(a, b ground) int { return cmp.Compare(lasts(a), lasts(b)) })))
		for _, earlier := range m.consents {
			earlier.spent = earlier.spent || earlier.approved && earlier.subject == c.subject
		}
	}
	m.consents = append(m.consents, c)
}

// values returns arguments and facts by path, as JSON, less the null ones.
func values(args, facts map[string]any) map[string]string {
	all := map[string]string{}
	for root, named := range map[string]map[string]any{"args.": args, "facts.": facts} {
		for name, value := range named {
			if value != nil {
				all[root+name] = text(value)
			}
		}
	}
	return all
}

func (z *zone) isVolatile(action, path string) bool {
	if name, isFact := strings.CutPrefix(path, "facts."); isFact {
		return z.Facts[name].Volatile
	}
	return z.entry(action).Args[strings.TrimPrefix(path, "args.")].Volatile
}

// steady returns the values that are not volatile.
func (t *attempt) steady(args, facts map[string]any) map[string]string {
	all := values(args, facts)
	for path := range all {
		if t.zone.isVolatile(t.sent.Name, path) {
			delete(all, path)
		}
	}
	return all
}

// subject is equal for attempts that share their reviews, approvals and denials.
func (t *attempt) subject() string {
	a := t.sent
	a.Args, a.Resource = nil, ""
	return text(a.Session, identity(a), t.steady(t.sent.Args, nil), t.resource)
}

// facts returns the host's, and those that enforced conditions read.
func (t *attempt) facts() map[string]any {
	all := merged(t.reading.drawn, t.reading.sourced)
	for name, value := range t.enforced.action.Facts {
		if value != nil {
			all[name] = value
		}
	}
	return all
}

// bound is what an answer is for, within one subject.
func (t *attempt) bound() map[string]string {
	return t.steady(t.enforced.action.Args, t.facts())
}

// answered returns the answers to this action that still count.
func (t *attempt) answered() []*consent {
	subject := t.subject()
	return filter(t.consents, func(c *consent) bool { return c.subject == subject && !c.spent && t.now.Before(c.until) })
}

// notDenied blocks if a denial stands. Only a value that it saw, and that now differs, lifts it.
func (t *attempt) notDenied() bool {
	for _, c := range t.answered() {
		if !c.approved && maps.Equal(merged(c.bound, t.bound()), merged(t.bound(), c.bound)) && (t.holds != nil || t.asks != nil || t.zone.holds(t.sent.Name)) {
			c.spent = c.oneTry && t.call != "preview"
			return t.refuse(7, c.grounds[0].name)
		}
	}
	return true
}

// useApproval clears what an approval is for, if that is every hold and the action then runs.
func (t *attempt) useApproval() {
	for _, c := range t.answered() {
		left := filter(t.asks, func(g ground) bool { return !slices.ContainsFunc(c.grounds, g.same) })
		next, _ := t.next(nil, left)
		needed := t.holds != nil || len(left) < len(t.asks)
		if c.approved && maps.Equal(c.bound, t.bound()) && needed && within(t.holds, c.grounds) && (outcome{Next: next}).letThrough() {
			t.holds, t.asks = nil, left
			t.flag("approved")
		}
	}
}

// useConfirmation clears the holds that the person has confirmed to the host,
// unless an update has since changed the action.
func (t *attempt) useConfirmation() (used bool) {
	person := t.sent.Principal.OnBehalfOf
	if person == nil || t.sent.ConfirmedBy != person.ID || text(values(t.given.Args, nil)) != text(values(t.enforced.action.Args, nil)) {
		return false
	}
	before := len(t.holds)
	t.holds = filter(t.holds, func(g ground) bool { return !g.confirm })
	return len(t.holds) < before
}

// useUp spends the action's approval and closes its review, whether or not
// anything held it this time.
func (t *attempt) useUp() {
	for _, c := range t.answered() {
		if c.approved {
			c.spent, t.spent = true, c
		}
	}
	if r := t.lastReview(); !r.letThrough {
		r.closed = true
	}
}

// giveBack restores the approval that a cancelled run spent, unless a later one replaced it.
func (t *attempt) giveBack() {
	if t.spent != nil {
		t.spent.spent = slices.ContainsFunc(t.consents, func(c *consent) bool {
			return c.approved && !c.spent && c.subject == t.spent.subject && t.now.Before(c.until)
		})
	}
}

// sameName is true of two spellings of one id.
func sameName(a, b string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(a), ""), strings.Join(strings.Fields(b), ""))
}
