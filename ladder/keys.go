package ladder

import (
	"time"

	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
)

// How long state lasts. Reviews and their answers are in internal/review.
const (
	repeatLife   = 60 * time.Second
	exchangeLife = 24 * time.Hour     // from the first refusal
	ticketLife   = 24 * time.Hour     // the time in which to report
	sessionLife  = 7 * 24 * time.Hour // from the last write
)

// The keys of the state. They are part of the stored format. Each is a hash, so
// that an action's text never is one.

func key(kind string, secret []byte, parts ...any) string {
	return kind + "/" + jsonvalue.Sum(secret, parts)
}

func policyKey(version string) string          { return key("policy", nil, version) }
func exchangeKey(session, sent string) string  { return key("exchange", nil, session, sent) }
func ticketKey(decision string) string         { return key("ticket", nil, decision) }
func attemptKey(session, id string) string     { return key("attempt", nil, session, id) }
func tasksKey(session, playbook string) string { return key("tasks", nil, session, playbook) }
func identifiersKey(session string) string     { return key("identifiers", nil, session) }
func overrideKey(id string) string             { return key("override", nil, id) }
func liftsKey(rule string) string              { return key("lifts", nil, rule) }

func evidenceKey(secret []byte, session string, topic facts.Topic) string {
	return key("evidence", secret, session, topic.Fact, topic.Subject)
}

func counterKey(secret []byte, c *pipeline.Charge) string {
	return key("budget", secret, c.Budget, c.Per, c.Window, c.Session, c.Monitored)
}
