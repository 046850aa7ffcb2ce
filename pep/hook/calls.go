package hook

import (
	"context"
	"errors"
	"fmt"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// maxUnreported bounds the decisions that are kept for one action. A call that
// the person turns down in the agent's own dialog is never reported.
const maxUnreported = 64

// before decides a call, or takes it as a declaration.
func (h *host) before(ctx context.Context, e *event, action ladder.Action) (_ response, err error) {
	if command, ok := action.Args["command"].(string); ok && e.isShellOf(h.agent) {
		if d, found := declarationIn(command); found {
			reason, err := h.keep(ctx, e.Session, d)
			return h.agent.objection("deny", reason), err
		}
	}
	action.Facts, err = h.facts(ctx, e)
	if err != nil {
		return response{}, err
	}
	digest := h.digest(&action)
	decision, err := h.decideWithReply(ctx, action, tokenFor(digest))
	if err != nil {
		return response{}, err
	}
	if decision.LetThrough() && action.ID == "" {
		// An id made of the action would turn each retry into a repeat.
		_, err = changeNote(ctx, h, noteKey("unreported", e.Session, digest), noteLife, func(ids *[]string) bool {
			*ids = append((*ids)[max(0, len(*ids)-maxUnreported+1):], decision.ID)
			return true
		})
	}
	return h.respond(decision, tokenFor(digest)), err
}

func (h *host) respond(d ladder.Decision, token string) response {
	switch {
	// An agent may send one event twice, and runs the call once.
	case d.Proceed(), d.Has(record.FlagRepeat) && len(d.Questions) == 0 && !d.FirstSpent:
		return h.agent.noObjection()
	case d.Next == ladder.Prompt && h.agent.abilities.Prompt:
		return h.agent.objection("ask", fit(d.Reason, ""))
	case len(d.Questions) > 0:
		return h.agent.objection("deny", invitation(d.Reason, token, h.agent.modelShell))
	case d.Review != "":
		return h.agent.objection("deny", fit(d.Reason, fmt.Sprintf(
			"\nTell the person that review %s is waiting, and that this command shows it: %s\nDo not answer it yourself.",
			d.Review, h.config.reviewsCommand())))
	case d.Rule != "":
		return h.agent.objection("deny", fit(d.Reason, " (rule "+d.Rule+")"))
	}
	return h.agent.objection("deny", fit(d.Reason, ""))
}

// after reports how a call ended, if that is known and the call was let through.
func (h *host) after(ctx context.Context, e *event, action ladder.Action) error {
	report := ladder.Report{Session: e.Session, ID: action.ID, Principal: action.Principal.ID}
	report.Outcome, report.Result = h.agent.ending(e)
	if action.ID == "" {
		_, err := changeNote(ctx, h, noteKey("unreported", e.Session, h.digest(&action)), noteLife, func(ids *[]string) bool {
			report.Decision = ""
			if last := len(*ids) - 1; last >= 0 {
				report.Decision, *ids = (*ids)[last], (*ids)[:last]
			}
			return report.Decision != ""
		})
		if err != nil || report.Decision == "" {
			return err
		}
	}
	if report.Outcome == unknownEnding {
		return nil
	}
	err := h.engine.Report(ctx, report)
	if errors.Is(err, ladder.ErrInvalid) {
		// A result past the engine's limits must still erase older evidence.
		report.Result = nil
		err = h.engine.Report(ctx, report)
	}
	if errors.Is(err, ladder.ErrNotFound) {
		return nil
	}
	return err
}
