package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/user"
	"strconv"

	"github.com/rungs/rungs/ladder"
)

var answerCommand = command{
	name: "answer", operands: "ID approve|deny", summary: "settle a review",
	help: "Answer approves or denies a review that rungs reviews lists.",
	define: func(flags *flag.FlagSet) runFunc {
		var a ladder.Answer
		flags.StringVar(&a.By.ID, "by", person(), "`who` answers")
		listVar(flags, &a.By.Roles, "role", "a `role` that they hold")
		flags.StringVar(&a.Reason, "reason", "", "`why`, for the journal and, with a denial, for the agent")
		flags.StringVar((*string)(&a.Reach), "reach", "", "the `actions` that the answer is for: once, similar or zone (default: once for an action that waits under the Ask behaviour hold, and else similar)")
		flags.DurationVar(&a.For, "for", 0, "how long a standing answer lasts (default 720h)")
		return onStores(flags, func(ctx context.Context, c *console, s *stores, operands []string) error {
			if len(operands) != 2 || operands[1] != "approve" && operands[1] != "deny" {
				return usageError("give a review's id, and then approve or deny")
			}
			a.Approve = operands[1] == "approve"
			engine, err := engineWith(ctx, s, operands[0])
			if err != nil {
				return err
			}
			return answer(ctx, c, engine, operands[0], a)
		})
	},
}

func engineWith(ctx context.Context, s *stores, review string) (*ladder.Engine, error) {
	zones, fault := s.zones(ctx)
	for _, zone := range zones {
		_, err := zone.Engine.Review(ctx, review)
		if err == nil {
			return zone.Engine, nil
		}
		if !errors.Is(err, ladder.ErrNotFound) {
			fault = errors.Join(fault, err)
		}
	}
	return nil, cmp.Or(fault, fmt.Errorf("%s: %w", review, ladder.ErrReviewClosed))
}

func answer(ctx context.Context, c *console, engine *ladder.Engine, id string, a ladder.Answer) error {
	if err := engine.Answer(ctx, id, a); err != nil {
		return fmt.Errorf("%s: %w", id, err)
	}
	if !a.Approve {
		c.say("Denied.")
		return nil
	}
	r, err := engine.Review(ctx, id)
	if r.Status == ladder.ReviewOpen {
		c.say("Approved, but the review is still open.")
		showAwaited(c, r)
	} else if err == nil {
		c.say("Approved. Tell the agent to retry.")
	}
	return err
}

var overrideCommand = command{
	name: "override", operands: "RULE...", summary: "lift rules for a time, or end an override",
	help: `Override lifts rules that have derogation_allowed, and prints the override's id.
It needs -for and -reason. With -revoke it ends an override, and takes no RULE.

  rungs override -for 30m -reason 'The release is blocked.' -principal claude-code freeze`,
	define: func(flags *flag.FlagSet) runFunc {
		o := ladder.Override{Scope: scopeFlag(flags, "to which it is limited")}
		flags.StringVar(&o.Principal, "principal", "", "limit it to the principal with this `id`")
		flags.StringVar(&o.Resource, "resource", "", "limit it to exactly this `resource`")
		flags.DurationVar(&o.For, "for", 0, "how long it lasts, such as 30m")
		flags.StringVar(&o.By, "by", person(), "`who` grants or ends it")
		flags.StringVar(&o.Reason, "reason", "", "`why`, for the journal")
		revoke := flags.String("revoke", "", "end the override with this `id`")
		return onStore(flags, func(ctx context.Context, c *console, engine *ladder.Engine, rules []string) error {
			if (*revoke == "") == (len(rules) == 0) {
				return usageError("name the rules to lift, or else give -revoke")
			}
			if *revoke != "" {
				return engine.Revoke(ctx, *revoke, o.By, o.Reason)
			}
			o.Rules = rules
			id, err := engine.Override(ctx, o)
			if err == nil {
				c.say("%s", id)
			}
			return err
		})
	},
}

// person has a prefix, since a container's user may be named after its agent.
func person() string {
	if current, err := user.Current(); err == nil {
		return "user:" + current.Username
	}
	return "user:" + strconv.Itoa(os.Getuid())
}
