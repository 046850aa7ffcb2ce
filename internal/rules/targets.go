package rules

import (
	"slices"

	"github.com/rungs/rungs/record"
)

// A Target is a group of principals: a member by id, or by any of the roles.
type Target struct{ Members, Roles []string }

// groups finds the targets that a principal is in.
type groups struct{ byMember, byRole map[string][]string }

func groupsOf(targets map[string]Target) groups {
	g := groups{map[string][]string{}, map[string][]string{}}
	for id, target := range targets {
		for _, member := range target.Members {
			g.byMember[member] = append(g.byMember[member], id)
		}
		for _, role := range target.Roles {
			g.byRole[role] = append(g.byRole[role], id)
		}
	}
	return g
}

// resolve returns the principal's targets, sorted, reusing the space of ids.
func (g groups) resolve(ids []string, p *record.Principal) []string {
	ids = append(ids[:0], g.byMember[p.ID]...)
	for _, role := range p.Roles {
		ids = append(ids, g.byRole[role]...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
