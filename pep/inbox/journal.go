package inbox

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

const entriesInPage = 50

// A row is an entry of the journal, in a list.
type row struct {
	ID   string
	Time time.Time
	// Word is the verdict or the kind of event, and Class its colour.
	Word, Class                      string
	Who, What, Detail, Rule, Session string
}

func rowsOf(entries []record.Sealed) (rows []row) {
	for _, entry := range entries {
		rows = append(rows, rowOf(entry))
	}
	return rows
}

func rowOf(entry record.Sealed) row {
	if e, err := entry.Event(); err == nil {
		return row{
			ID: e.ID, Time: e.Time, Word: strings.ReplaceAll(string(e.Kind), "_", " "), Who: e.By,
			What: cmp.Or(e.Result, e.Subject), Detail: e.Reason, Rule: strings.Join(e.Rules, ", "),
		}
	}
	r, err := entry.Open()
	if err != nil {
		return row{Word: "unreadable", Class: string(ladder.Blocked), Detail: err.Error()}
	}
	var touched []string
	for _, effect := range r.Effects {
		touched = append(touched, cmp.Or(effect.Resource, effect.Program))
	}
	return row{
		ID: r.ID, Time: r.Time, Word: wordFor(r.Verdict), Class: string(r.Verdict), Who: r.Principal,
		What: r.Action, Detail: strings.TrimSpace(strings.Join(slices.Compact(touched), " ")), Rule: r.Rule, Session: r.Session,
	}
}

func wordFor(verdict record.Verdict) string {
	if verdict == ladder.ApprovalRequired {
		return "held"
	}
	return string(verdict)
}

// A choice is an option of a filter.
type choice struct{ Value, Label string }

// Periods are how far back the journal and the counts may look.
func (*visit) Periods() []choice {
	return []choice{{"", "Any time"}, {"1h", "Last hour"}, {"24h", "Last 24 hours"}, {"168h", "Last 7 days"}, {"720h", "Last 30 days"}}
}

// Verdicts are those that the journal can be filtered by.
func (*visit) Verdicts() []choice {
	return []choice{{"", "Any"}, {string(ladder.Allowed), "Allowed"}, {string(ladder.ApprovalRequired), "Held"}, {string(ladder.Blocked), "Blocked"}}
}

func (v *visit) query() (ladder.Query, error) {
	for name, choices := range map[string][]choice{"period": v.Periods(), "verdict": v.Verdicts()} {
		if !slices.ContainsFunc(choices, func(c choice) bool { return c.Value == v.Given(name) }) {
			return ladder.Query{}, problem{http.StatusBadRequest, "The " + name + " is not one of those that the page offers."}
		}
	}
	q := ladder.Query{
		Principal: v.Given("principal"), Action: v.Given("action"), Rule: v.Given("rule"), Session: v.Given("session"),
		Resource: v.Given("resource"), Verdict: record.Verdict(v.Given("verdict")),
	}
	if period, err := time.ParseDuration(v.Given("period")); err == nil {
		q.Since = time.Now().Add(-period)
	}
	return q, nil
}

func (v *visit) journal() error {
	zone, err := v.zone()
	if err != nil {
		return err
	}
	q, err := v.query()
	if err != nil {
		return err
	}
	listed := q
	listed.Limit, listed.Cursor = entriesInPage, v.Given("cursor")
	entries, err := zone.Engine.Journal(v.r.Context(), listed)
	if err != nil {
		return err
	}
	decisions, err := sampleOf(v.r.Context(), zone.Engine, q)
	if err != nil {
		return err
	}
	page := struct {
		Zone, Older string
		Rows        []row
		Sample      sample
		Chart       chart
	}{Zone: zone.Name, Rows: rowsOf(entries.Records), Sample: decisions, Chart: chartOf(decisions)}
	if q.Session != "" {
		slices.Reverse(page.Rows)
	}
	if entries.Cursor != "" {
		older := v.r.URL.Query()
		older.Set("cursor", entries.Cursor)
		page.Older = v.Link("/journal") + "?" + older.Encode()
	}
	v.render(http.StatusOK, "journal", "Journal", page)
	return nil
}

// A passage is part of an entry's prose.
type passage struct{ Heading, Text string }

func (v *visit) entry() error {
	entry, zone, err := search(v, func(e *ladder.Engine) (record.Sealed, error) {
		page, err := e.Journal(v.r.Context(), ladder.Query{ID: v.r.PathValue("id"), Limit: 1})
		if len(page.Records) == 0 {
			return "", cmp.Or(err, ladder.ErrNotFound)
		}
		return page.Records[0], nil
	})
	if err != nil {
		return err
	}
	prose, err := record.Explain(entry)
	if err != nil {
		return problem{http.StatusInternalServerError, "This entry cannot be read: " + err.Error() + "."}
	}
	page := struct {
		Row          row
		Zone, Review string
		Passages     []passage
		JSON         string
	}{Row: rowOf(entry), Zone: zone.Name, JSON: jsonText(entry)}
	if r, err := entry.Open(); err == nil {
		page.Review = r.Review
	}
	for text := range strings.SplitSeq(strings.TrimSpace(prose), "\n\n") {
		p := passage{Text: text}
		if first, rest, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, ":") {
			p = passage{strings.TrimSuffix(first, ":"), rest}
		}
		page.Passages = append(page.Passages, p)
	}
	v.render(http.StatusOK, "entry", "Record", page)
	return nil
}
