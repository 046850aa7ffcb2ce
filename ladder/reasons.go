package ladder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// qualify notes the warnings and overrides, and gives an allowed action its
// rule and, unless it is plainly allowed, its reason.
func (p *pass) qualify() {
	var notes []string
	for _, o := range p.guards.Warnings {
		notes = append(notes, p.withHostReason(o))
	}
	for i := 0; p.judged && i < len(p.enforced.Findings); i++ {
		if f := &p.enforced.Findings[i]; f.Rule.Level == rules.Informative && f.Fired() {
			notes = append(notes, f.Rule.Statement)
		}
	}
	if notes = slices.Compact(notes); len(notes) > 0 {
		p.flag(record.FlagWarning)
	}
	if len(p.rec.Overrides) > 0 {
		p.flag(record.FlagOverride)
	}
	if p.rec.Verdict != Allowed {
		return
	}
	if rule := p.enforced.Dominating(); rule != nil {
		p.rec.Rule = rule.ID
	}
	for _, flag := range p.rec.Flags {
		if flag == record.FlagGuessedKind && p.zone.Mode != rules.Monitor {
			notes = append(notes, "Its kind was guessed to be "+typed.Word(p.guess)+".")
		} else if note := qualifications[flag]; note != "" {
			notes = append(notes, note)
		}
	}
	p.rec.Reason = strings.Join(notes, " ")
}

var qualifications = map[record.Flag]string{
	record.FlagVerified:   "What the agent declared was verified.",
	record.FlagUnverified: "It is allowed on the agent's word, unverified.",
	record.FlagException:  "A reviewer's approval stands for it.",
	record.FlagOverride:   "An override lifts a rule for it.",
	record.FlagApproved:   "A reviewer approved it.",
}

// summary words the calls for a decision. A command that cannot be read leaves
// many rules unjudged, and their statements would only mislead, so those are
// only counted. The review has each in full.
func summary(calls []call) (reasons []string) {
	var blind, others []call
	var doubt *expr.Doubt
	for _, c := range calls {
		if doubt = doubt.Join(c.unreadable); c.unreadable != nil {
			blind = append(blind, c)
		} else {
			others = append(others, c)
		}
	}
	if unjudged := groundsOf(blind); len(unjudged) > 1 {
		calls = others
		reasons = append(reasons, fmt.Sprintf("Part of what the action does cannot be read (%s), so %d rules cannot be judged.",
			doubt.Detail(), len(unjudged)))
	}
	for _, g := range groundsOf(calls) {
		reasons = append(reasons, g.Reason)
	}
	return reasons
}

func unjudged(rule *rules.Entry, doubt *expr.Doubt) string {
	return fmt.Sprintf("%s The rule %s cannot be judged: %s.", strings.TrimSpace(rule.Statement), rule.ID, doubt)
}

// describe names the action and one of its effects, in words that may go on record.
func (p *pass) describe(effect int) string {
	name := typed.Word(p.action.Name)
	if p.effects[effect].Unobserved {
		return name
	}
	t := p.touch(effect)
	switch what := cmp.Or(t.Resource, t.Program); {
	case t.Kind == "":
		return name
	case what == "":
		return fmt.Sprintf("%s (%s)", name, typed.Word(t.Kind))
	default:
		return fmt.Sprintf("%s (%s %s)", name, typed.Word(t.Kind), typed.Word(what))
	}
}

func sentences(parts ...string) string {
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.Join(parts, " ")
}
