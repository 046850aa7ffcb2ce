package ladder

import (
	"maps"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// A firstDecision is kept for a minute, in case its attempt is sent again. The
// repeat brings the caller's arguments, so only the host's are kept.
type firstDecision struct {
	ID            string         `json:"id"`
	Outcome       record.Outcome `json:"outcome"`
	Updated       map[string]any `json:"updated,omitempty"`
	Identifiers   map[string]any `json:"identifiers,omitempty"`
	SignedVerdict string         `json:"signed_verdict,omitempty"`
	Record        string         `json:"record"`
}

// repeated gives the first decision again, if this attempt is a repeat.
func (p *pass) repeated() bool {
	if p.action.ID == "" || p.manner == previewing {
		return false
	}
	a := &p.given
	parts := []any{
		p.zone.version, p.sentDigests().Action, a.ID, a.Session, a.Agent, a.Description,
		a.Facts, a.Reply, a.Declaration,
	}
	for who := &a.Principal; who != nil; who = who.OnBehalfOf {
		parts = append(parts, who.Roles, who.Attrs)
	}
	setBy := map[string]string{}
	for name, source := range a.SetBy {
		setBy[name] = string(source)
	}
	p.repeatKey = key("repeat", p.engine.digestKey, append(parts, setBy)...)

	first, found := state.Get[firstDecision](&p.txn, p.repeatKey)
	if !found {
		return false
	}
	args := p.action.Args
	if first.Updated != nil {
		args = first.Updated
		maps.Copy(args, p.action.Args)
	}
	first.Outcome.Flags = append(first.Outcome.Flags, record.FlagRepeat)
	p.decision = Decision{
		ID: first.ID, Outcome: first.Outcome, Args: args, Identifiers: first.Identifiers,
		SignedVerdict: first.SignedVerdict, Record: record.Sealed(first.Record),
	}
	return true
}

// keepForRepeat keeps a decision that counted a refusal or was let through,
// since making it again would count or charge twice.
func (p *pass) keepForRepeat() {
	d := &p.decision
	if p.repeatKey == "" || !d.LetThrough() && (len(d.Questions) == 0 || p.manner != deciding) {
		return
	}
	first := firstDecision{d.ID, d.Outcome, map[string]any{}, d.Identifiers, d.SignedVerdict, string(d.Record)}
	for _, arg := range p.plan.Updated {
		if value, set := d.Args[arg]; set {
			first.Updated[arg] = value
		}
	}
	state.Put(&p.txn, p.repeatKey, first, p.now.Add(repeatLife))
}
