package laws

import (
	"reflect"
	"slices"
	"time"

	"github.com/rungs/rungs/record"
)

const day = 24 * time.Hour

var start = time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC)

// A model is the naive engine. It scans everything and forgets nothing: what
// has expired is still there, and is told by its time.
type model struct {
	zone     *zone
	host     host
	now      time.Time
	observes bool

	done      map[string]kept[[]string]       // tasks, by session
	known     map[string]kept[map[string]any] // identifiers, by session
	seen      map[topic]kept[dossier]
	counters  map[counter]count
	exchanges map[string]exchange
	asked     map[string]*attempt // those that put questions
	passed    []*attempt          // those that were let through
	reviews   []*review
	consents  []*consent
	standing  []standing
	overrides []*granted
}

// A kept is a value that lapses.
type kept[T any] struct {
	value T
	until time.Time
}

func (k kept[T]) at(now time.Time) (value T) {
	if now.Before(k.until) {
		return k.value
	}
	return value
}

// renewed is k with a session's life from now. An unchanged value is not written
// to gain less than an hour.
func (k kept[T]) renewed(value T, now time.Time) kept[T] {
	until := now.Add(sessionLife)
	if until.Sub(k.until) < time.Hour && reflect.DeepEqual(k.value, value) {
		return k
	}
	return kept[T]{value, until}
}

type granted struct {
	override
	at      time.Time
	revoked bool
}

// An outcome is all that is compared after a step.
type outcome struct {
	Err                            bool
	Verdict, Next, Rule, Rung      string
	Phase                          int
	Flags, Questions, Needs, Cited []string
	Args, Identifiers              map[string]any
	Would                          record.Would
	Calls, Fetched                 []string
	Review                         int // counted from 1, as they were opened
	Repeats                        int // counted from 1, as they were let through
	Open                           []string
}

func (o outcome) letThrough() bool { return o.Next == "run" || o.Next == "prompt" }

func newModel(s scenario) *model {
	return &model{
		zone: s.Policy, host: s.Host, now: start, observes: s.Host.Observer != nil,
		done: map[string]kept[[]string]{}, known: map[string]kept[map[string]any]{},
		seen: map[topic]kept[dossier]{}, counters: map[counter]count{},
		exchanges: map[string]exchange{}, asked: map[string]*attempt{},
	}
}

func (m *model) do(s step) (out outcome) {
	switch {
	case s.Decide != nil:
		out = m.decide("decide", *s.Decide)
	case s.Check != nil:
		out = m.decide("check", *s.Check)
	case s.Preview != nil:
		out = m.decide("preview", *s.Preview)
	case s.Report != nil:
		out.Err = !m.report(*s.Report)
	case s.Answer != nil:
		out.Err = !m.answer(*s.Answer)
	case s.Withdraw != nil:
		out.Err = !m.withdraw(*s.Withdraw)
	case s.Retract != nil:
		out.Err = !m.retract(*s.Retract)
	case s.Override != nil:
		out.Err = !m.grant(*s.Override)
	case s.Revoke:
		out.Err = !m.revoke()
	case s.Swap != nil:
		m.zone = s.Swap
	case s.Host != nil:
		m.host = *s.Host
	default:
		m.now = m.now.Add(time.Duration(s.Advance))
	}
	for _, r := range filter(m.reviews, m.isOpen) {
		out.Open = append(out.Open, r.String())
	}
	return out
}

func (m *model) within(since time.Time, d time.Duration) bool { return m.now.Before(since.Add(d)) }

// identity is equal for the same action.
func identity(a record.Action) string {
	return text(actors(a), a.Name, a.Resource, merged(a.Args), merged(a.Scope), a.Playbook, a.Cwd)
}

func actors(a record.Action) []string {
	if a.Principal.OnBehalfOf != nil {
		return []string{a.Principal.ID, a.Principal.OnBehalfOf.ID}
	}
	return []string{a.Principal.ID}
}

// commit is phase 8, and what else a decision leaves behind.
func (t *attempt) commit() {
	if t.out.letThrough() {
		t.charge()
		if len(t.identifiers) > 0 && t.sent.Session != "" {
			t.known[t.sent.Session] = t.known[t.sent.Session].renewed(t.out.Identifiers, t.now)
		}
		t.useUp()
		delete(t.asked, t.wholly())
		t.startEvidence()
		t.passed = append(t.passed, t)
	}
	t.endExchange()
	if t.sent.ID != "" && t.out.Questions != nil && t.call == "decide" {
		t.asked[t.wholly()] = t
	}
}

func (m *model) grant(o override) bool {
	var derogable []string
	for _, g := range m.zone.Policies {
		for _, r := range g.Rules {
			if r.Derogable && g.Mode != "disabled" {
				derogable = append(derogable, r.ID)
			}
		}
	}
	other := func(id string) bool { return !slices.Contains(derogable, id) }
	if slices.ContainsFunc(o.Rules, other) || sameName(o.By, o.Principal) || o.Scope == nil && o.Principal == "" && o.Resource == "" {
		return false
	}
	m.overrides = append(m.overrides, &granted{override: o, at: m.now})
	return true
}

func (m *model) revoke() bool {
	o, ok := back(m.overrides, 0)
	if !ok || o.revoked || !m.within(o.at, time.Duration(o.For)) {
		return false
	}
	o.revoked = true
	return true
}
