package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
)

var reviewsCommand = command{
	name: "reviews", summary: "list the reviews that wait for a person",
	help: "Reviews lists the open reviews, each with all that an answer is bound to. It looks in\nthe stores of the hook and the proxy, or in those that you name.",
	define: func(flags *flag.FlagSet) runFunc {
		role := flags.String("role", "", "list only the reviews that await this `role`")
		asJSON := flags.Bool("json", false, "print one JSON object a line")
		return onStores(flags, func(ctx context.Context, c *console, s *stores, _ []string) error {
			return listReviews(ctx, c, s, *role, *asJSON)
		})
	},
}

func listReviews(ctx context.Context, c *console, s *stores, role string, asJSON bool) error {
	zones, err := s.zones(ctx)
	faults, listed := []error{err}, 0
	var names []string
	for _, zone := range zones {
		waiting, err := zone.Engine.Reviews(ctx, role)
		if err != nil {
			faults = append(faults, fmt.Errorf("the zone %s: %w", zone.Name, err))
		}
		listed, names = listed+len(waiting), append(names, zone.Name)
		for _, r := range waiting {
			if asJSON {
				c.say("%s", jsonText(r))
			} else {
				showReview(c, zone.Name, r)
			}
		}
	}
	err = errors.Join(faults...)
	switch {
	case asJSON || err != nil:
	case len(zones) == 0:
		c.say("No review is waiting: nothing has been decided yet.")
	case listed == 0:
		c.line("No review is waiting in the zone %s.", strings.Join(names, " or "))
	default:
		c.say("To answer, with the same flags for the store: rungs answer ID approve|deny, or rungs inbox")
	}
	return err
}

// showReview leaves out nothing that an approval is for.
func showReview(c *console, zone string, r ladder.Review) {
	a := r.Action
	c.line("%s  %s  %s", r.ID, r.Opened.Local().Format(time.DateTime), zone)
	c.line("  %s calls %s", a.Principal.ID, a.Name)
	showValues(c, "    ", a.Args)
	for p := a.Principal.OnBehalfOf; p != nil; p = p.OnBehalfOf {
		showText(c, "  On behalf of: ", p.ID)
	}
	showText(c, "  Folder: ", a.Cwd)
	showText(c, "  Session: ", a.Session)
	showText(c, "  Playbook: ", a.Playbook)
	showValues(c, "  Scope ", a.Scope)
	showText(c, "  Resource: ", r.Resource)
	showValues(c, "  Fact ", a.Facts)
	showValues(c, "  Evidence ", r.Evidence)
	for _, effect := range r.Effects {
		c.line("  Effect: %s", jsonText(effect))
	}
	showText(c, "  Bound, but withheld as sensitive: ", strings.Join(r.Withheld, ", "))
	showText(c, "  Not bound, so it may change: ", strings.Join(r.Volatile, ", "))
	showText(c, "  Changed since its last review: ", strings.Join(r.Changed, ", "))
	for _, g := range r.Grounds {
		showText(c, "  Why: ", strings.TrimSpace(g.Reason))
		if !g.Hold {
			c.line("  The answer can stand for %s on similar actions: see -reach.", g.Rule)
		}
	}
	showAwaited(c, r)
	if r.LetThrough {
		c.say("  It has already been let through.")
	}
	c.say("")
}

func showAwaited(c *console, r ladder.Review) {
	showText(c, "  It awaits the roles: ", strings.Join(r.Awaiting, ", "))
	showText(c, "  It must be confirmed by: ", r.Confirmer)
}

func showValues[Value any](c *console, lead string, values map[string]Value) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text, _ := any(values[name]).(string)
		if text == "" {
			text = jsonText(values[name])
		}
		showText(c, lead+name+": ", text)
	}
}

// showText sets off the later lines of a text, so that none passes for ours.
// It shows nothing of an empty one.
func showText(c *console, lead, text string) {
	for line := range strings.Lines(text) {
		c.line("%s%s", lead, strings.TrimSuffix(line, "\n"))
		lead = "      | "
	}
}
