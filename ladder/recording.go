package ladder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
)

// recordLists is the room for a record's lists, which are done with once it is sealed.
type recordLists struct {
	evaluated, cited, versions []string
	trace                      []record.Citation
	touches                    []record.Touch
	values                     []record.Value
	read                       []*expr.Path
}

// seal fills in the rest of the record, hashes it and signs it.
func (p *pass) seal() (err error) {
	r, a, digests := &p.rec, &p.action, p.finalDigests()
	r.Time, r.Zone, r.PolicyVersion = p.now, p.zone.Zone, p.zone.version
	r.Principal, r.Agent, r.Session, r.Attempt = a.Principal.ID, a.Agent, a.Session, a.ID
	r.Action, r.Playbook, r.ActionDigest = a.Name, a.Playbook, digests.Action
	if a.Principal.OnBehalfOf != nil {
		r.OnBehalfOf = a.Principal.OnBehalfOf.ID
	}
	r.Guards = p.guards.Steps
	if len(p.identifiers) > 0 {
		r.Identifiers = slices.Sorted(maps.Keys(p.identifiers))
	}
	p.lists.read = append(p.lists.read[:0], p.guards.Read...)
	p.recordEffects()
	p.recordRules()
	p.recordValues()
	p.recordExchange()
	if p.engine.wholeActions {
		whole, withheld := p.withoutSecrets()
		r.WholeAction, r.Withheld = &whole, withheld
	}
	call := record.Call{Digest: digests.Call}
	if p.zone.signer != nil && len(a.Resource) <= maxResource && !quotes(a.Resource, p.secrets()) {
		call.Resource = record.Redact(a.Resource)
	}
	p.sealed, err = r.Seal(p.zone.signer, call)
	return err
}

func (p *pass) recordEffects() {
	p.lists.touches = p.lists.touches[:0]
	for i := range p.effects {
		p.lists.touches = append(p.lists.touches, p.touch(i))
	}
	p.rec.Effects = p.lists.touches
}

func (p *pass) recordRules() {
	if !p.judged {
		return
	}
	r, l := &p.rec, &p.lists
	l.evaluated, l.cited, l.versions, l.trace = l.evaluated[:0], l.cited[:0], l.versions[:0], l.trace[:0]
	p.recordEvaluated(&p.enforced, false)
	p.recordEvaluated(&p.monitored, true)
	for rule, line := range p.enforced.Trace() {
		l.cited, l.versions, l.trace = append(l.cited, rule.ID), append(l.versions, rule.Version), append(l.trace, line)
	}
	for _, line := range p.monitored.Trace() {
		r.MonitoredTrace = append(r.MonitoredTrace, line)
	}
	r.RulesEvaluated, r.CitedEntryIDs, r.CitedRuleVersionIDs, r.PrecedenceTrace = l.evaluated, l.cited, l.versions, l.trace
	if r.ResolvedTargetIDs = p.enforced.Targets; len(r.ResolvedTargetIDs) == 0 {
		r.ResolvedTargetIDs = p.monitored.Targets
	}
	if rule := p.enforced.Dominating(); rule != nil {
		r.DominatingRuleID = rule.ID
	}
}

func (p *pass) recordEvaluated(e *rules.Evaluation, monitored bool) {
	ids, read := p.lists.evaluated, p.lists.read
	for _, rule := range e.Evaluated {
		ids = append(ids, rule.ID)
		for _, path := range rule.Paths {
			// Neighbours mostly read the same, and dropping those here keeps the sort short.
			if len(read) == 0 || read[len(read)-1] != path {
				read = append(read, path)
			}
		}
	}
	p.lists.evaluated, p.lists.read = ids, read
	for line := range e.Undecided() {
		line.Monitored = monitored
		p.rec.Undecided = append(p.rec.Undecided, line)
	}
}

// recordValues keeps what conditions read of args and facts, unless it is free
// text or sensitive.
func (p *pass) recordValues() {
	l, secrets := &p.lists, p.secrets()
	slices.SortFunc(l.read, func(a, b *expr.Path) int { return cmp.Compare(a.Text, b.Text) })
	l.values = l.values[:0]
	for _, path := range slices.Compact(l.read) {
		shapes := p.shapesUnder(path.Root)
		if path.Name == "" || path.Root != "args" && path.Root != "facts" || p.isSecret(path.Root, path.Name) {
			continue
		}
		if value, present := path.Lookup(&p.in); present && shapes[path.Name].Recordable(value) && !isAmong(value, secrets) {
			l.values = append(l.values, record.Value{Path: path.Text, Value: value})
		}
	}
	p.rec.Values = l.values
}

func (p *pass) recordExchange() {
	if p.exchange == nil {
		return
	}
	p.rec.Declarations = p.zone.Facts.Declared(p.exchange.Memory, p.facts.Evidence)
	p.rec.Assessment = p.exchange.Memory.Assessment
	for i, line := range p.rec.Declarations {
		if isAmong(line.Value, p.secrets()) {
			p.rec.Declarations[i].Value = nil
		}
	}
}
