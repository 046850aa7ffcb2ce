// Package reviewer says what a reviewer may see, on the page and over HTTP alike.
package reviewer

import (
	"slices"

	"github.com/rungs/rungs/ladder"
)

// MayRead reports whether a review is addressed to someone. To anyone else its
// arguments, facts and effects are not shown.
func MayRead(who ladder.Principal, r ladder.Review) bool {
	if r.Confirmer != "" && who.ID == r.Confirmer {
		return true
	}
	if len(r.Roles) > 0 {
		return slices.ContainsFunc(who.Roles, func(role string) bool { return slices.Contains(r.Roles, role) })
	}
	return slices.ContainsFunc(r.Grounds, func(g ladder.Ground) bool { return !g.Confirm })
}
