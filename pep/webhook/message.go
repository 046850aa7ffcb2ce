package webhook

import (
	"fmt"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/printable"
	"github.com/rungs/rungs/ladder"
)

// A message is the body of a delivery: the keys that Standard Webhooks
// recommends, and the one that Slack shows.
type message struct {
	Type      ladder.EventKind `json:"type"`
	Timestamp time.Time        `json:"timestamp"`
	Text      string           `json:"text"`
	Data      review           `json:"data"`
}

type review struct {
	ID        string              `json:"review"`
	Link      string              `json:"link"`
	Status    ladder.ReviewStatus `json:"status"`
	Zone      string              `json:"zone"`
	Principal string              `json:"principal"`
	Action    string              `json:"action"`
	Rules     []string            `json:"rules,omitempty"`
	Roles     []string            `json:"roles,omitempty"`
	By        string              `json:"by,omitempty"`
}

// maxName keeps a caller from making a message too large to be accepted.
const maxName = 200

func messageOf(e ladder.Event, page string) message {
	r := review{
		ID: e.Review, Link: strings.TrimSuffix(page, "/") + "/reviews/" + e.Review, Status: e.Status, Zone: e.Zone,
		Principal: printable.Shorten(e.Principal, maxName), Action: printable.Shorten(e.Action, maxName),
		Rules: e.Rules, Roles: e.Roles, By: printable.Shorten(e.By, maxName),
	}
	text := fmt.Sprintf("%s by %s in %s %s. <%s|Open the review>", code(r.Action), code(r.Principal), code(r.Zone), r.state(), r.Link)
	return message{e.Kind, e.Time.UTC(), text, r}
}

func (r review) state() string {
	switch {
	case r.Status == ladder.ReviewOpen && len(r.Roles) > 0:
		return "is waiting for " + code(strings.Join(r.Roles, ", "))
	case r.Status == ladder.ReviewOpen:
		return "is waiting for an answer"
	case r.Status == ladder.ReviewReplaced:
		return "has changed, and has a new review"
	case r.Status == ladder.ReviewMoot:
		return "no longer needs an answer"
	case r.By == "":
		return "was " + string(r.Status)
	}
	return fmt.Sprintf("was %s by %s", r.Status, code(r.By))
}

// code keeps a name from being read by Slack as a mention, a link or formatting.
func code(name string) string {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", `\u0060`, "\n", `\n`, "://", `:\/\/`)
	return "`" + escape.Replace(printable.Text(name)) + "`"
}
