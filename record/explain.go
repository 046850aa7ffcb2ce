package record

import (
	"cmp"
	"fmt"
	"slices"
)

// Explain checks the hash of a record or an event and tells it in English. The
// text is safe to print on a terminal. It is for people: do not parse it.
func Explain(s Sealed) (string, error) {
	var p prose
	if s.Kind() == KindDecision {
		r, err := s.Open()
		if err != nil {
			return "", err
		}
		p.record(r)
		return p.String(), nil
	}
	e, err := s.Event()
	if err != nil {
		return "", err
	}
	p.event(e)
	return p.String(), nil
}

func (p *prose) record(r *Record) {
	p.summary(r)
	section(p, "What it does:", r.Effects, (*prose).touch)
	section(p, "Rules that fired, strongest first:", r.PrecedenceTrace, (*prose).citation)
	section(p, "Rules that were neither true nor false:", r.Undecided, (*prose).undecided)
	section(p, "Monitored rules that fired, and changed nothing:", r.MonitoredTrace, (*prose).citation)
	section(p, "Rules that did not fire:", falseRules(r), (*prose).item)
	section(p, "What the conditions read:", r.Values, (*prose).value)
	section(p, "Facts from earlier decisions:", r.Evidence, (*prose).evidence)
	section(p, "Guards:", r.Guards, (*prose).guard)
	section(p, "Charged:", r.Charges, (*prose).charge)
	section(p, "The ladder:", r.Rungs, (*prose).rung)
	section(p, "The agent's word:", statements(r), (*prose).item)
	section(p, "Questions for the agent:", r.Questions, (*prose).question)
	section(p, "Missing:", r.RequiredContext, (*prose).need)
	section(p, "Overrides used:", r.Overrides, (*prose).item)
	section(p, "Answers used:", r.Answers, (*prose).consent)
	p.line("")
	p.line("Record %s, zone %s, policy %s%s%s.", r.ID, r.Zone, r.PolicyVersion,
		around(", session ", r.Session, ""), around(", attempt ", r.Attempt, ""))
	p.line("Its hash matches. %s", cmp.Or(when(r.SignedVerdict == "", "It is not signed."), "Its signature was not checked here."))
}

func (p *prose) summary(r *Record) {
	p.line("At %s, %s%s%s attempted %s%s%s.", instant(r.Time), r.Principal, around(" (", r.Agent, ")"),
		around(", on behalf of ", r.OnBehalfOf, ","), r.Action,
		around(" in scope ", pairs(r.ScopeUsed), ""), around(", in playbook ", r.Playbook, ""))
	p.line("%s%s%s.", ending(r.Outcome), when(r.Verdict == Blocked, fmt.Sprintf(" in phase %d", r.Phase)), around(", under ", r.Rule, ""))
	p.quote("Reason: ", r.Reason)
	if r.Review != "" {
		p.line("Its review is %s.", r.Review)
	}
	for _, flag := range r.Flags {
		if why, ok := unproved[flag]; ok && r.LetThrough() {
			p.line("It went ahead UNPROVED: %s.", why)
		} else {
			p.line("%s.", phrase(flagPhrases, flag))
		}
	}
	if w := r.Would; w != nil {
		p.line("Had what is monitored been enforced, %sit would have been %s%s.",
			when(w.Ask, "the agent would have been asked, and failing an answer "), phrase(verdictPhrases, w.Verdict), around(", under ", w.Rule, ""))
	}
	if len(r.ResolvedTargetIDs) > 0 {
		p.line("The principal's targets: %s.", list(r.ResolvedTargetIDs))
	}
	if len(r.Identifiers) > 0 {
		p.line("The session is identified by %s: as declared, not verified.", list(r.Identifiers))
	}
}

func ending(o Outcome) string {
	switch {
	case o.Verdict != ApprovalRequired:
		return "It was " + phrase(verdictPhrases, o.Verdict)
	case o.Next == Run:
		return "It was let through without approval"
	case o.Next == Prompt:
		return "It was put to the person in the agent's own dialog"
	case o.Next == Wait:
		return "It was held for a reviewer"
	}
	return "It was refused until a reviewer approves"
}

func (p *prose) item(text string) { p.line("  %s", text) }

func (p *prose) touch(t Touch) {
	p.line("  %s%s%s%s%s%s", cmp.Or(t.Kind, "an effect of unknown kind"), around(" ", t.Program, ""), around(" on ", t.Resource, ""),
		around(" (", t.Harm+around(" ", t.System, ""), ")"),
		when(t.Guessed, " (the kind is a guess)"), when(t.Opaque, " (not all of it could be read)"))
}

func (p *prose) citation(c Citation) {
	p.quote(fmt.Sprintf("  %s (%s): ", c.Rule, c.Severity), cmp.Or(c.Statement, "no statement"))
	p.quote("    Rationale: ", c.Rationale)
	if c.LostBy != "" {
		p.line("    It lost to the rule above by %s.", phrase(lossPhrases, c.LostBy))
	}
	if c.Lifted {
		p.line("    An override lifted it.")
	}
}

func (p *prose) undecided(u Undecided) {
	p.citation(Citation{Rule: u.Rule, Severity: u.Severity + when(u.Monitored, ", monitored"),
		Statement: u.Statement, Rationale: u.Rationale, Lifted: u.Lifted})
	p.quote("    ", phrase(causePhrases, u.Cause)+cmp.Or(around(": ", u.Detail, ""), "."))
}

// falseRules names at most ten, since a decision may try thousands.
func falseRules(r *Record) []string {
	const most = 10
	cited := map[string]bool{}
	for _, c := range slices.Concat(r.PrecedenceTrace, r.MonitoredTrace) {
		cited[c.Rule] = true
	}
	for _, u := range r.Undecided {
		cited[u.Rule] = true
	}
	ids := slices.DeleteFunc(slices.Clone(r.RulesEvaluated), func(id string) bool { return cited[id] })
	switch {
	case len(ids) == 0:
		return nil
	case len(ids) > most:
		ids = append(ids[:most], fmt.Sprintf("%d more", len(ids)-most))
	}
	return []string{list(ids)}
}

func (p *prose) value(v Value) { p.line("  %s = %s", v.Path, asJSON(v.Value)) }

func (p *prose) evidence(e Evidence) {
	p.line("  facts.%s%s%s%s", e.Fact, when(e.None, " had no evidence"), when(e.Value != nil, " = "+asJSON(e.Value)), around(", from ", list(e.From), ""))
}

func (p *prose) guard(g GuardStep) {
	p.line("  Phase %d: %s%s %s%s.", g.Phase, g.Name, when(g.Kind != g.Name, around(" (", g.Kind, ")")),
		phrase(guardPhrases, g.Result), when(g.Monitored, ", in monitor only"))
	p.quote("    ", g.Reason)
}

func (p *prose) charge(c Charge) {
	p.line("  %s against %s, window %s%s", cmp.Or(c.Amount, "a sensitive amount"), c.Budget, c.Window, when(c.Monitored, ", in monitor only"))
}

func (p *prose) rung(s RungStep) {
	p.line("  %s%s: %s%s.", s.Rung, around(", for ", s.Rule, ""), phrase(rungPhrases, s.Result), around(" (", s.Detail, ")"))
}

func statements(r *Record) (lines []string) {
	for _, d := range r.Declarations {
		value := when(d.Value != nil, " = "+asJSON(d.Value))
		lines = append(lines, fmt.Sprintf("It declared %s%s, %s.", d.Fact, value, phrase(statusPhrases, d.Status)))
	}
	if a := r.Assessment; a != nil {
		lines = append(lines, fmt.Sprintf("It assessed its own action as %q, with confidence %d of 100. Nothing verifies that.", a.Finding, a.Confidence))
	}
	return lines
}

func (p *prose) question(q Question) {
	p.quote(fmt.Sprintf("  %s (%s%s): ", q.ID, q.Type, oneOf(q.Values)), cmp.Or(q.Text, "no text"))
}

func (p *prose) need(n Need) {
	p.line("  %s%s%s", n.Path, around(" (", cmp.Or(string(n.Type), when(len(n.Values) > 0, "a value"))+oneOf(n.Values), ")"), around(", for ", n.Rule, ""))
}

func oneOf(values []any) string { return when(len(values) > 0, ", one of "+asJSON(values)) }

func (p *prose) consent(c Consent) {
	if c.Review == "" {
		p.line("  %s confirmed it, says the host.", list(c.By))
		return
	}
	p.line("  %s %s review %s%s.", cmp.Or(list(c.By), "A reviewer"), cmp.Or(when(c.Approved, "approved"), "denied"), c.Review,
		around(", and that answer stands for ", c.Rule, ""))
}

func (p *prose) event(e *Event) {
	who, rules := cmp.Or(e.By, "the host"), list(e.Rules)
	var what string
	switch e.Kind {
	case KindReport:
		what = fmt.Sprintf("reported the action of decision %s as %s", e.Subject, e.Result)
	case KindAnswer:
		what = fmt.Sprintf("%s review %s%s", e.Result, e.Subject, around(", about ", rules, ""))
	case KindOverride:
		what = fmt.Sprintf("granted override %s%s", e.Subject, around(", which lifts ", rules, ""))
	case KindRevocation:
		what = fmt.Sprintf("revoked %s%s", e.Subject, around(", about ", rules, ""))
	case KindSwap:
		what = fmt.Sprintf("replaced policy %s with %s", e.Subject, e.PolicyVersion)
	case KindRepeat:
		what = fmt.Sprintf("repeated the attempt of decision %s, and was refused", e.Subject)
	case KindWithdrawal:
		what = "withdrew review " + e.Subject
	case KindSweep:
		what = "swept the journal of what was older than " + e.Subject
	case KindDigestKey:
		what = "changed the digest key"
	default:
		what = fmt.Sprintf("recorded an event of kind %s about %s", e.Kind, e.Subject)
	}
	p.line("At %s, %s %s.", instant(e.Time), who, what)
	p.quote("Reason: ", e.Reason)
	if e.Reach != "" {
		p.line("The answer stands for %s.", phrase(reachPhrases, e.Reach))
	}
	bounds := []string{around("scope ", pairs(e.Scope), ""), around("principal ", e.Principal, ""), around("resource ", e.Resource, "")}
	bounds = slices.DeleteFunc(bounds, func(bound string) bool { return bound == "" })
	if len(bounds) > 0 {
		p.line("It is bound to %s.", list(bounds))
	}
	if !e.Expires.IsZero() {
		p.line("It expires at %s.", instant(e.Expires))
	}
	section(p, "No longer in force:", e.Removed, (*prose).item)
	section(p, "Given back:", e.Returned, (*prose).charge)
	p.line("")
	p.line("Event %s, zone %s, policy %s. Its hash matches.", e.ID, e.Zone, e.PolicyVersion)
}
