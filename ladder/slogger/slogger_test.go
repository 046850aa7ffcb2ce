package slogger_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/slogger"
	"github.com/rungs/rungs/record"
)

const shop = `
zone: shop
default: allow
policies:
  - id: refunds
    rules:
      - {id: large, statement: A lead approves refunds above 200., severity: require_approval, role: lead, when: args.amount > 200}`

func ExampleListener() {
	policy, err := ladder.Parse([]byte(shop))
	if err != nil {
		log.Fatal(err)
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: steady}))
	engine, err := ladder.New(policy, ladder.WithListener(slogger.Listener(logger)))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	defer engine.Flush(ctx)

	refund := ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund", Args: map[string]any{"amount": 300}}
	if _, err := engine.Decide(ctx, refund); err != nil {
		fmt.Println(err)
	}
	// Output:
	// level=INFO msg=decision zone=shop principal=agent-7 action=refund verdict=approval_required next=wait rule=large
	// level=INFO msg=review.opened zone=shop principal=agent-7 action=refund status=open rules=large roles=lead
}

// steady leaves out what differs from run to run.
func steady(_ []string, a slog.Attr) slog.Attr {
	switch a.Key {
	case "time", "id", "review", "took":
		return slog.Attr{}
	}
	return a
}

func TestLines(t *testing.T) {
	event := ladder.Event{
		ID: "dec-1", Kind: record.KindDecision, Time: time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC), Took: time.Millisecond, Zone: "shop",
		Action: "refund\nlevel=ERROR", Flags: []record.Flag{record.FlagApproved, record.FlagWarning}, Dropped: 3, Entry: `{"secret": 1}`,
		Would: &record.Would{Verdict: ladder.Blocked, Rule: "cap"},
	}
	const (
		dropped = `level=WARN msg="events were dropped" zone=shop count=3` + "\n"
		decided = `time=2027-01-15T10:00:00.000Z level=INFO msg=decision id=dec-1 zone=shop action="refund\nlevel=ERROR" flags=approved,warning would=blocked would_rule=cap took=1ms` + "\n"
	)
	for level, want := range map[slog.Level]string{slog.LevelInfo: dropped + decided, slog.LevelWarn: dropped} {
		var out strings.Builder
		slogger.Listener(slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{Level: level})))(t.Context(), event)
		if _, got, _ := strings.Cut(out.String(), " "); got != want {
			t.Errorf("at level %s:\n%swant\n%s", level, got, want)
		}
	}
}
