package record

import "strconv"

// This file lists the fields of each part of a record in the order of their
// keys. A test compares it with encoding/json, so that none can be forgotten.

// record writes r without its hash and signature.
func (w *writer) record(r *Record) {
	start := len(w.buf)
	w.text(`,"action":`, r.Action)
	w.text(`,"action_digest":`, r.ActionDigest)
	w.textIfAny(`,"agent":`, r.Agent)
	writeListIfAny(w, `,"answers":`, r.Answers, (*writer).consent)
	if a := r.Assessment; a != nil {
		w.int(`,"assessment":{"confidence":`, int64(a.Confidence))
		w.text(`,"finding":`, a.Finding)
		w.raw("}")
	}
	w.textIfAny(`,"attempt":`, r.Attempt)
	writeListIfAny(w, `,"charges":`, r.Charges, (*writer).charge)
	w.texts(`,"cited_entry_ids":`, r.CitedEntryIDs)
	w.texts(`,"cited_rule_version_ids":`, r.CitedRuleVersionIDs)
	writeListIfAny(w, `,"declarations":`, r.Declarations, (*writer).declaration)
	w.text(`,"dominating_rule_id":`, r.DominatingRuleID)
	writeList(w, `,"effects":`, r.Effects, (*writer).touch)
	writeListIfAny(w, `,"evidence":`, r.Evidence, (*writer).evidence)
	writeListIfAny(w, `,"flags":`, r.Flags, writeWord)
	w.int(`,"format":`, int64(r.Format))
	writeListIfAny(w, `,"guards":`, r.Guards, (*writer).guard)
	w.text(`,"id":`, r.ID)
	w.textsIfAny(`,"identifiers":`, r.Identifiers)
	writeListIfAny(w, `,"monitored_trace":`, r.MonitoredTrace, (*writer).citation)
	w.text(`,"next":`, string(r.Next))
	w.textIfAny(`,"on_behalf_of":`, r.OnBehalfOf)
	w.textsIfAny(`,"overrides":`, r.Overrides)
	w.int(`,"phase":`, int64(r.Phase))
	w.textIfAny(`,"playbook":`, r.Playbook)
	w.text(`,"policy_version":`, r.PolicyVersion)
	writeList(w, `,"precedence_trace":`, r.PrecedenceTrace, (*writer).citation)
	w.text(`,"principal":`, r.Principal)
	writeListIfAny(w, `,"questions":`, r.Questions, (*writer).question)
	w.text(`,"reason":`, r.Reason)
	writeListIfAny(w, `,"required_context":`, r.RequiredContext, (*writer).need)
	w.texts(`,"resolved_target_ids":`, r.ResolvedTargetIDs)
	w.textIfAny(`,"review":`, r.Review)
	w.text(`,"rule":`, r.Rule)
	w.texts(`,"rules_evaluated":`, r.RulesEvaluated)
	w.text(`,"rung":`, string(r.Rung))
	writeListIfAny(w, `,"rungs":`, r.Rungs, (*writer).rung)
	writeMap(w, `,"scope_used":`, r.ScopeUsed, writeWord)
	w.textIfAny(`,"session":`, r.Session)
	w.time(`,"time":`, r.Time)
	writeListIfAny(w, `,"undecided":`, r.Undecided, (*writer).undecided)
	w.textsIfAny(`,"unfetched":`, r.Unfetched)
	writeListIfAny(w, `,"values":`, r.Values, (*writer).pathValue)
	w.text(`,"verdict":`, string(r.Verdict))
	if r.WholeAction != nil {
		w.action(`,"whole_action":`, r.WholeAction)
	}
	w.textsIfAny(`,"withheld":`, r.Withheld)
	if r.Would != nil {
		w.would(`,"would":`, r.Would)
	}
	w.text(`,"zone":`, r.Zone)
	w.end(start)
}

func (w *writer) consent(c Consent) {
	w.raw(`{"approved":`)
	w.raw(strconv.FormatBool(c.Approved))
	w.texts(`,"by":`, c.By)
	w.text(`,"review":`, c.Review)
	w.textIfAny(`,"rule":`, c.Rule)
	w.raw("}")
}

func (w *writer) charge(c Charge) {
	start := len(w.buf)
	w.textIfAny(`,"amount":`, c.Amount)
	w.text(`,"budget":`, c.Budget)
	w.flag(`,"monitored":`, c.Monitored)
	w.text(`,"window":`, c.Window)
	w.end(start)
}

func (w *writer) declaration(d Declaration) {
	w.text(`{"fact":`, d.Fact)
	w.text(`,"status":`, d.Status)
	if d.Value != nil {
		w.raw(`,"value":`)
		w.value(d.Value)
	}
	w.raw("}")
}

func (w *writer) evidence(e Evidence) {
	w.text(`{"fact":`, e.Fact)
	w.textsIfAny(`,"from":`, e.From)
	w.flag(`,"none":`, e.None)
	if e.Value != nil {
		w.raw(`,"value":`)
		w.value(e.Value)
	}
	w.raw("}")
}

func (w *writer) touch(t Touch) {
	start := len(w.buf)
	w.flag(`,"guessed":`, t.Guessed)
	w.textIfAny(`,"harm":`, t.Harm)
	w.textIfAny(`,"kind":`, t.Kind)
	w.flag(`,"opaque":`, t.Opaque)
	w.textIfAny(`,"program":`, t.Program)
	w.textIfAny(`,"resource":`, t.Resource)
	w.textIfAny(`,"system":`, t.System)
	w.end(start)
}

func (w *writer) guard(g GuardStep) {
	w.text(`{"kind":`, g.Kind)
	w.flag(`,"monitored":`, g.Monitored)
	w.text(`,"name":`, g.Name)
	w.int(`,"phase":`, int64(g.Phase))
	w.textIfAny(`,"place":`, g.Place)
	w.textIfAny(`,"reason":`, g.Reason)
	w.text(`,"result":`, string(g.Result))
	w.flag(`,"undecided":`, g.Undecided)
	w.raw("}")
}

func (w *writer) citation(c Citation) {
	start := len(w.buf)
	w.flag(`,"lifted":`, c.Lifted)
	w.textIfAny(`,"lost_by":`, c.LostBy)
	w.textIfAny(`,"rationale":`, c.Rationale)
	w.text(`,"rule":`, c.Rule)
	w.text(`,"severity":`, c.Severity)
	w.text(`,"statement":`, c.Statement)
	w.end(start)
}

func (w *writer) question(q Question) {
	w.text(`{"id":`, q.ID)
	w.text(`,"text":`, q.Text)
	w.text(`,"type":`, string(q.Type))
	writeListIfAny(w, `,"values":`, q.Values, (*writer).value)
	w.raw("}")
}

func (w *writer) need(n Need) {
	w.text(`{"path":`, n.Path)
	w.textIfAny(`,"rule":`, n.Rule)
	w.textIfAny(`,"type":`, string(n.Type))
	writeListIfAny(w, `,"values":`, n.Values, (*writer).value)
	w.raw("}")
}

func (w *writer) rung(s RungStep) {
	start := len(w.buf)
	w.textIfAny(`,"detail":`, s.Detail)
	w.text(`,"result":`, s.Result)
	w.textIfAny(`,"rule":`, s.Rule)
	w.text(`,"rung":`, string(s.Rung))
	w.end(start)
}

func (w *writer) undecided(u Undecided) {
	w.text(`{"cause":`, u.Cause)
	w.textIfAny(`,"detail":`, u.Detail)
	w.flag(`,"lifted":`, u.Lifted)
	w.flag(`,"monitored":`, u.Monitored)
	w.textIfAny(`,"rationale":`, u.Rationale)
	w.text(`,"rule":`, u.Rule)
	w.text(`,"severity":`, u.Severity)
	w.text(`,"statement":`, u.Statement)
	w.text(`,"version":`, u.Version)
	w.raw("}")
}

func (w *writer) pathValue(v Value) {
	w.text(`{"path":`, v.Path)
	w.raw(`,"value":`)
	w.value(v.Value)
	w.raw("}")
}

func (w *writer) would(key string, would *Would) {
	w.raw(key)
	start := len(w.buf)
	w.flag(`,"ask":`, would.Ask)
	w.text(`,"rule":`, would.Rule)
	w.text(`,"verdict":`, string(would.Verdict))
	w.end(start)
}

func (w *writer) action(key string, a *Action) {
	w.raw(key)
	start := len(w.buf)
	w.textIfAny(`,"agent":`, a.Agent)
	writeMapIfAny(w, `,"args":`, a.Args, (*writer).value)
	w.textIfAny(`,"confirmed_by":`, a.ConfirmedBy)
	w.textIfAny(`,"cwd":`, a.Cwd)
	writeMapIfAny(w, `,"declaration":`, a.Declaration, (*writer).value)
	w.textIfAny(`,"description":`, a.Description)
	writeMapIfAny(w, `,"facts":`, a.Facts, (*writer).value)
	w.textIfAny(`,"id":`, a.ID)
	w.text(`,"name":`, a.Name)
	w.textIfAny(`,"playbook":`, a.Playbook)
	w.principal(`,"principal":`, &a.Principal)
	w.textIfAny(`,"reply":`, a.Reply)
	w.textIfAny(`,"resource":`, a.Resource)
	writeMapIfAny(w, `,"scope":`, a.Scope, writeWord)
	w.textIfAny(`,"session":`, a.Session)
	writeMapIfAny(w, `,"set_by":`, a.SetBy, writeWord)
	w.end(start)
}

func (w *writer) principal(key string, p *Principal) {
	w.raw(key)
	start := len(w.buf)
	writeMapIfAny(w, `,"attrs":`, p.Attrs, (*writer).value)
	w.text(`,"id":`, p.ID)
	if p.OnBehalfOf != nil {
		w.principal(`,"on_behalf_of":`, p.OnBehalfOf)
	}
	w.textsIfAny(`,"roles":`, p.Roles)
	w.end(start)
}
