package rules

import (
	"slices"

	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/record"
)

// A Target is a group of principals: a member by id, or by any of the roles.
type Target struct{ Members, Roles []string }

// groups finds the targets that a principal is in. Its keys are folded.
type groups struct{ byMember, byRole map[string][]membership }

// A membership is a target, and an id or a role as the target spells it.
type membership struct{ target, written string }

func groupsOf(targets map[string]Target) groups {
	g := groups{map[string][]membership{}, map[string][]membership{}}
	for id, target := range targets {
		for _, member := range target.Members {
			g.byMember[star.Fold(member)] = append(g.byMember[star.Fold(member)], membership{id, member})
		}
		for _, role := range target.Roles {
			g.byRole[star.Fold(role)] = append(g.byRole[star.Fold(role)], membership{id, role})
		}
	}
	return g
}

// resolve fills e.Targets and e.wideTargets.
func (g groups) resolve(e *Evaluation, principal *record.Principal) {
	for p := principal; p != nil; p = p.OnBehalfOf {
		e.join(g.byMember, p.ID, p == principal)
		for _, role := range p.Roles {
			e.join(g.byRole, role, p == principal)
		}
	}
	slices.Sort(e.Targets)
	slices.Sort(e.wideTargets)
	e.Targets, e.wideTargets = slices.Compact(e.Targets), slices.Compact(e.wideTargets)
}

func (e *Evaluation) join(memberships map[string][]membership, word string, own bool) {
	if len(memberships) == 0 {
		return
	}
	for _, m := range memberships[star.Fold(word)] {
		e.wideTargets = append(e.wideTargets, m.target)
		if own && m.written == word {
			e.Targets = append(e.Targets, m.target)
		}
	}
}
