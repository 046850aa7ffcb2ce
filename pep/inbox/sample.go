package inbox

import (
	"context"
	"encoding/json"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// A sample ends at whichever of these comes first, so that a page costs the same
// however long the journal is.
const (
	sampleSize = 5000
	sampleTime = time.Second
	samplePage = 250
)

// A sample is the latest decisions that a query matches, newest first.
type sample struct {
	decisions []decision
	// Partial means that older ones were left unread.
	Partial bool
}

// A decision is what the counts need of a record.
type decision struct {
	Time      time.Time      `json:"time"`
	Verdict   record.Verdict `json:"verdict"`
	Rule      string         `json:"rule"`
	Would     *record.Would  `json:"would"`
	Enforced  []citation     `json:"precedence_trace"`
	Monitored []citation     `json:"monitored_trace"`
	Undecided []citation     `json:"undecided"`
	Guards    []struct {
		Name, Kind string
		Result     record.GuardResult
		Monitored  bool
	} `json:"guards"`
}

type citation struct {
	Rule, Severity    string
	Lifted, Monitored bool
}

func sampleOf(ctx context.Context, engine *ladder.Engine, q ladder.Query) (s sample, err error) {
	q.Limit = samplePage
	for read, deadline := 0, time.Now().Add(sampleTime); read < sampleSize && time.Now().Before(deadline); read += samplePage {
		page, err := engine.Records(ctx, q)
		if err != nil {
			return s, err
		}
		for _, entry := range page.Records {
			var d decision
			// The journal's list shows an entry that cannot be read.
			if json.Unmarshal([]byte(entry), &d) == nil {
				s.decisions = append(s.decisions, d)
			}
		}
		q.Cursor = page.Cursor
		if q.Cursor == "" {
			return s, nil
		}
	}
	s.Partial = true
	return s, nil
}

// Count is the number of decisions.
func (s sample) Count() int { return len(s.decisions) }

// From is the time of the oldest decision. There must be one.
func (s sample) From() time.Time { return s.decisions[len(s.decisions)-1].Time }

// To is the time of the newest.
func (s sample) To() time.Time { return s.decisions[0].Time }
