package laddertest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// An outcome is what a step came to. Its Decision is zero unless it made one.
type outcome struct {
	ladder.Decision
	record  *record.Record
	calls   []string
	reviews int
}

func (o *outcome) openReviews() int { return o.reviews }
func (o *outcome) cited() []string  { return o.record.CitedEntryIDs }

func (o *outcome) lostBy() []string {
	trace := o.record.PrecedenceTrace
	return each(trace[min(1, len(trace)):], func(c record.Citation) string { return c.LostBy })
}

func (o *outcome) questions() []string {
	return set(each(o.Questions, func(q record.Question) string { return q.ID }))
}

func (o *outcome) requiredContext() []string {
	return set(each(o.RequiredContext, func(n record.Need) string { return n.Path }))
}

func (o *outcome) hasFlag(name string) (found bool, in string) {
	return o.Has(record.Flag(name)), fmt.Sprint(o.Flags)
}

func (o *outcome) inReason(text string) (found bool, in string) {
	return strings.Contains(o.Reason, text), strconv.Quote(o.Reason)
}

// inRecord also looks for the text as JSON escapes it, or a secret with a quote
// in it would never be found.
func (o *outcome) inRecord(text string) (found bool, in string) {
	if len(o.Record) == 0 {
		return false, "a record: the decision has none"
	}
	sealed, quoted := string(o.Record), jsonvalue.AppendString(nil, text)
	return strings.Contains(sealed, text) || strings.Contains(sealed, string(quoted[1:len(quoted)-1])), sealed
}

// summary helps to see why a decision was not the one expected.
func (o *outcome) summary() string {
	text := fmt.Sprintf("the decision was %s (next %s, phase %d, rule %q): %q", o.Verdict, o.Next, o.Phase, o.Rule, o.Reason)
	if o.HostErr != nil {
		text += fmt.Sprintf("\nthe host failed: %v", o.HostErr)
	}
	return text
}
