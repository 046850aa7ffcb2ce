package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
)

func reviews(ctx context.Context, line *commandLine, out io.Writer) error {
	role := line.String("role", "", "list only the reviews that await this `role`")
	asJSON := line.Bool("json", false, "print one JSON object a line")
	if _, err := line.parse(0); err != nil {
		return err
	}
	h, err := openExisting(ctx, line)
	if err != nil {
		return err
	}
	defer h.store.Close()
	waiting, err := h.engine.Reviews(ctx, *role)
	if err != nil {
		return err
	}
	for _, r := range waiting {
		if *asJSON {
			say(out, "%s", jsonText(r))
		} else {
			showReview(out, r)
		}
	}
	switch {
	case *asJSON:
	case len(waiting) == 0:
		say(out, "No review is waiting in the zone %s.", h.engine.Policy().Zone())
	default:
		say(out, "To answer: %s ID approve|deny", line.spell("answer"))
	}
	return nil
}

// showReview leaves out no argument, since an approval is for all of them.
func showReview(out io.Writer, r ladder.Review) {
	say(out, "%s  %s", r.ID, r.Opened.Local().Format(time.DateTime))
	say(out, "  %s calls %s in %s", r.Action.Principal.ID, r.Action.Name, r.Action.Cwd)
	for _, name := range slices.Sorted(maps.Keys(r.Action.Args)) {
		text, isText := r.Action.Args[name].(string)
		if !isText {
			text = jsonText(r.Action.Args[name])
		}
		showText(out, "    "+name+": ", text)
	}
	for _, g := range r.Grounds {
		showText(out, "  Why: ", strings.TrimSpace(g.Reason))
		if !g.Hold {
			say(out, "  The answer will stand for %s on similar actions.", g.Rule)
		}
	}
	if len(r.Awaiting) > 0 {
		say(out, "  It awaits the roles: %s", strings.Join(r.Awaiting, ", "))
	}
	if r.LetThrough {
		say(out, "  It has already been let through.")
	}
	say(out, "")
}

// showText sets off the later lines of a text, so that none passes for ours.
func showText(out io.Writer, lead, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		say(out, "%s%s", lead, line)
		lead = "      | "
	}
}

// jsonText is for values that were read from JSON, and so can be written as it.
func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

func answer(ctx context.Context, line *commandLine, out io.Writer) error {
	var a ladder.Answer
	line.StringVar(&a.By.ID, "by", person(), "`who` answers")
	line.Func("role", "a `role` that they hold; may be repeated", func(role string) error {
		a.By.Roles = append(a.By.Roles, role)
		return nil
	})
	line.StringVar(&a.Reason, "reason", "", "`why`, for the journal")
	line.StringVar((*string)(&a.Reach), "reach", "similar", "the `actions` that a standing answer is for: similar or zone")
	line.DurationVar(&a.For, "for", 0, "how long a standing answer lasts (default 720h)")
	operands, err := line.parse(2)
	if err != nil {
		return err
	}
	if len(operands) != 2 || operands[1] != "approve" && operands[1] != "deny" {
		return errors.New("give a review's id, and then approve or deny")
	}
	id := operands[0]
	a.Approve = operands[1] == "approve"
	h, err := openExisting(ctx, line)
	if err != nil {
		return err
	}
	defer h.store.Close()
	if err := h.engine.Answer(ctx, id, a); err != nil {
		return fmt.Errorf("%s: %w", id, err)
	}
	if !a.Approve {
		say(out, "Denied.")
		return nil
	}
	waiting, err := h.engine.Reviews(ctx, "")
	if at := slices.IndexFunc(waiting, func(r ladder.Review) bool { return r.ID == id }); at >= 0 {
		say(out, "Approved, but it still awaits the roles: %s", strings.Join(waiting[at].Awaiting, ", "))
	} else if err == nil {
		say(out, "Approved. Tell the agent to retry.")
	}
	return err
}

// person has a prefix, since a container's user may be named after its agent.
func person() string {
	if current, err := user.Current(); err == nil {
		return "user:" + current.Username
	}
	return "user:" + strconv.Itoa(os.Getuid())
}
