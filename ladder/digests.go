package ladder

import (
	"github.com/rungs/rungs/ladder/internal/review"
	"github.com/rungs/rungs/record"
)

// sentDigests identifies the action as it was sent, less what the host updates.
func (p *pass) sentDigests() record.Digests {
	if p.sent.Action == "" {
		p.sent = p.digestsWith(p.sentArgs)
	}
	return p.sent
}

// finalDigests must not be called before the last update that will run.
func (p *pass) finalDigests() record.Digests {
	if len(p.plan.Updated) == 0 {
		return p.sentDigests()
	}
	if p.final.Action == "" {
		p.final = p.digestsWith(p.action.Args)
	}
	return p.final
}

func (p *pass) digestsWith(args map[string]any) record.Digests {
	a := &p.given
	if len(p.plan.Updated) > 0 {
		a = new(p.given)
		a.Args = args
	}
	// Only a signature and a standing answer need the call's digest.
	if p.zone.signer == nil && !p.zone.asks {
		return record.Digests{Action: record.ActionDigest(a, p.engine.digestKey)}
	}
	return record.Digest(a, p.engine.digestKey)
}

func (p *pass) subject() review.Subject {
	return review.Subject{Sent: p.sentDigests().Action, Final: p.finalDigests().Action}
}
