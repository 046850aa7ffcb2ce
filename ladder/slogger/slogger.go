// Package slogger writes what an engine commits to a [log/slog] logger.
package slogger

import (
	"context"
	"log/slog"
	"strings"

	"github.com/rungs/rungs/ladder"
)

// Listener returns a listener that logs one line an event, at level Info, with
// the event's kind as its message. Events that it missed are logged at level
// Warn. No line holds an argument, a fact or a reason. A nil logger stands for
// [slog.Default].
func Listener(logger *slog.Logger) ladder.Listener {
	if logger == nil {
		logger = slog.Default()
	}
	return func(ctx context.Context, e ladder.Event) {
		if e.Dropped > 0 {
			logger.LogAttrs(ctx, slog.LevelWarn, "events were dropped", slog.String("zone", e.Zone), slog.Int("count", e.Dropped))
		}
		if !logger.Enabled(ctx, slog.LevelInfo) {
			return
		}
		// The line has the event's own time, however long it waited.
		line := slog.NewRecord(e.Time, slog.LevelInfo, string(e.Kind), 0)
		line.AddAttrs(attributes(&e)...)
		_ = logger.Handler().Handle(ctx, line) // as a Logger does
	}
}

func attributes(e *ladder.Event) (attrs []slog.Attr) {
	add := func(key, value string) {
		if value != "" {
			attrs = append(attrs, slog.String(key, value))
		}
	}
	add("id", e.ID)
	add("zone", e.Zone)
	add("principal", e.Principal)
	add("session", e.Session)
	add("action", e.Action)
	add("verdict", string(e.Verdict))
	add("next", string(e.Next))
	add("rule", e.Rule)
	add("flags", join(e.Flags))
	if e.Would != nil {
		add("would", string(e.Would.Verdict))
		add("would_rule", e.Would.Rule)
	}
	add("subject", e.Subject)
	add("result", e.Result)
	add("review", e.Review)
	add("status", string(e.Status))
	add("rules", join(e.Rules))
	add("roles", join(e.Roles))
	add("by", e.By)
	if e.Took > 0 {
		attrs = append(attrs, slog.Duration("took", e.Took))
	}
	return attrs
}

func join[S ~string](names []S) string {
	plain := make([]string, len(names))
	for i, name := range names {
		plain[i] = string(name)
	}
	return strings.Join(plain, ",")
}
