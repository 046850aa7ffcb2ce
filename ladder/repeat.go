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
	if first.Updated != nil {
		maps.Copy(first.Updated, p.action.Args)
		p.action.Args = first.Updated
	}
	p.rec.ID, p.rec.Outcome, p.rec.SignedVerdict = first.ID, first.Outcome, first.SignedVerdict
	p.identifiers, p.sealed = first.Identifiers, record.Sealed(first.Record)
	p.flag(record.FlagRepeat)
	return true
}

// keepForRepeat keeps a decision that counted a refusal or was let through,
// since making it again would count or charge twice.
func (p *pass) keepForRepeat() {
	r := &p.rec
	if p.repeatKey == "" || !r.LetThrough() && (len(r.Questions) == 0 || p.manner != deciding) {
		return
	}
	first := firstDecision{r.ID, r.Outcome, map[string]any{}, p.identifiers, r.SignedVerdict, string(p.sealed)}
	for _, arg := range p.plan.Updated {
		if value, set := p.action.Args[arg]; set {
			first.Updated[arg] = value
		}
	}
	state.Put(&p.txn, p.repeatKey, first, p.now.Add(repeatLife))
}
