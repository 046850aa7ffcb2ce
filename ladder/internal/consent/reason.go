package consent

import (
	"fmt"
	"strings"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/record"
)

func (c Call) reason(detailed bool) string {
	if detailed {
		return outcome.Sentences(c.Reason, c.Detail)
	}
	return c.Reason
}

// Reason words what a person is still to answer, with the host's own words if
// detailed. A command that cannot be read leaves many rules unchecked, so those
// are only counted. The review has each in full.
func (r *Result) Reason(detailed bool) string {
	var reasons, unchecked []string
	var doubt *expr.Doubt
	for _, c := range r.Calls {
		doubt = doubt.Join(c.Unreadable)
	}
	for _, c := range distinct(r.Calls) {
		if c.Unreadable != nil {
			unchecked = append(unchecked, c.Reason)
		} else {
			reasons = append(reasons, c.reason(detailed))
		}
	}
	if len(unchecked) > 1 {
		unchecked = []string{fmt.Sprintf("Part of what the action does cannot be read (%s), so %d rules could not be checked.", doubt.Detail(), len(unchecked))}
	}
	if len(r.Changed) > 0 {
		paths := make([]string, len(r.Changed))
		for i, path := range r.Changed {
			paths[i] = typed.Word(path)
		}
		reasons = append(reasons, fmt.Sprintf("It differs from what was reviewed before, in %s.", strings.Join(paths, ", ")))
	}
	return outcome.Sentences(append(unchecked, reasons...)...)
}

// Advice tells the agent what happens next.
func (r *Result) Advice() string {
	switch r.Next {
	case record.Prompt:
		return "Please confirm it."
	case record.Wait:
		return "The action waits for a reviewer."
	case record.Refuse:
		return "The action did not run. Retry it unchanged once a reviewer has approved it."
	}
	return "The action runs, and a person will review it."
}

// Refusal is how a denial ends a decision.
func (v *Verdict) Refusal() *outcome.Refusal {
	reason := "A reviewer has denied this action."
	if v.Once {
		reason = "The person has declined this action."
	}
	return &outcome.Refusal{Rule: v.Grounds[0].Rule, Reason: reason, Detail: v.Reason}
}
