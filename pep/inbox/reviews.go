package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/internal/reviewer"
)

const (
	reviewsInPage = 25
	// reviewsInRead is few, since each comes with its whole action, of up to 16 MiB.
	reviewsInRead = 5
	earlierSteps  = 6
)

// A queue is a page of the open reviews of all the zones, oldest first.
type queue struct {
	Reviews []queued
	// All means that it also has the reviews that await other people.
	All bool
	// Next leads to the next page. Others means that the visitor has none, but others do.
	Next   string
	Others bool
}

// A queued is what the list shows of a review.
type queued struct {
	ID, Zone, Action, Principal, Summary, Confirmer string
	Opened                                          time.Time
	Awaiting                                        []string
	LetThrough                                      bool
}

func (v *visit) queue() queue {
	q := queue{All: v.Given("show") == "all"}
	query := ladder.ReviewQuery{Limit: reviewsInRead, Cursor: v.Given("after")}
	if !q.All {
		query.Roles, query.Anyone, query.Person = v.Who.Roles, true, v.Who.ID
	}
	more := false
	for _, zone := range v.Zones {
		reviews, hasMore, err := v.waiting(zone, query)
		if err != nil {
			v.Notices = append(v.Notices, fmt.Sprintf("The reviews of %s could not be read. %s", zone.Name, v.explain(err)))
		}
		q.Reviews, more = append(q.Reviews, reviews...), more || hasMore
	}
	// An id starts with its time, so one cursor serves every zone.
	slices.SortFunc(q.Reviews, func(a, b queued) int { return cmp.Compare(a.ID, b.ID) })
	more, q.Reviews = more || len(q.Reviews) > reviewsInPage, q.Reviews[:min(len(q.Reviews), reviewsInPage)]
	if more && len(q.Reviews) > 0 {
		q.Next = q.Reviews[len(q.Reviews)-1].ID
	}
	q.Others = len(q.Reviews) == 0 && !q.All && slices.ContainsFunc(v.Zones, func(zone Zone) bool {
		page, _ := zone.Engine.Inbox(v.r.Context(), ladder.ReviewQuery{Limit: 1}) // a failure has its notice
		return len(page.Reviews) > 0
	})
	return q
}

// waiting reads at least a page of one zone's reviews, if it has so many.
func (v *visit) waiting(zone Zone, query ladder.ReviewQuery) (reviews []queued, more bool, err error) {
	for len(reviews) < reviewsInPage {
		page, err := zone.Engine.Inbox(v.r.Context(), query)
		for _, r := range page.Reviews {
			reviews = append(reviews, queued{
				ID: r.ID, Zone: zone.Name, Action: r.Action.Name, Principal: r.Action.Principal.ID, Summary: v.summary(r),
				Confirmer: r.Confirmer, Opened: r.Opened, Awaiting: r.Awaiting, LetThrough: r.LetThrough,
			})
		}
		if err != nil || page.Cursor == "" {
			return reviews, false, err
		}
		query.Cursor = page.Cursor
	}
	return reviews, true, nil
}

func (v *visit) summary(r ladder.Review) string {
	if !reviewer.MayRead(v.Who, r) {
		return ""
	}
	var parts []string
	for _, f := range (&sheet{room: 2 * maxLine}).fields(r, "args", r.Action.Args) {
		parts = append(parts, f.Name+": "+strings.ReplaceAll(f.Value, "\n", " "))
	}
	return strings.Join(parts, ", ")
}

type reviewPage struct {
	Queue queue
	ladder.Review
	Zone string
	// Mine means that the visitor may read it. Answerable means that they have yet to answer it.
	Mine, Answerable bool
	// Stands means that the answer can reach other actions.
	Stands  bool
	Sheet   *sheet
	Earlier []row
	// Fault is why the visitor's answer was turned down.
	Fault string
}

func (v *visit) inbox() error {
	page := reviewPage{Queue: v.queue()}
	v.render(http.StatusOK, "inbox", page.Queue.title("Inbox"), page)
	return nil
}

// title has the count, which is how a tab in the background tells of a new review.
func (q queue) title(name string) string {
	switch {
	case q.Next != "":
		return fmt.Sprintf("(%d+) %s", len(q.Reviews), name)
	case len(q.Reviews) > 0:
		return fmt.Sprintf("(%d) %s", len(q.Reviews), name)
	}
	return name
}

func (v *visit) findReview() (ladder.Review, Zone, error) {
	r, zone, err := search(v, func(e *ladder.Engine) (ladder.Review, error) { return e.Review(v.r.Context(), v.r.PathValue("id")) })
	if errors.Is(err, ladder.ErrNotFound) {
		err = problem{http.StatusNotFound, "There is no such review. It may have expired, or closed more than a day ago; the journal keeps its answer."}
	}
	return r, zone, err
}

func (v *visit) review() error { return v.showReview(problem{status: http.StatusOK}) }

func (v *visit) showReview(p problem) error {
	r, zone, err := v.findReview()
	if err != nil {
		return err
	}
	page := reviewPage{Queue: v.queue(), Review: r, Zone: zone.Name, Mine: reviewer.MayRead(v.Who, r), Fault: p.text}
	open := r.Status == ladder.ReviewOpen
	page.Answerable = open && page.Mine && !slices.Contains(r.ApprovedBy, v.Who.ID)
	page.Stands = v.Who.ID != r.Confirmer && slices.ContainsFunc(r.Grounds, func(g ladder.Ground) bool { return !g.Hold })
	// What a review shows never changes, so the live refresh does without it.
	if open && page.Mine && v.Given("live") == "" {
		page.Sheet = sheetOf(r)
		page.Earlier, err = v.earlier(zone, r)
	}
	if err == nil {
		v.render(p.status, "inbox", page.Queue.title("Review"), page)
	}
	return err
}

// earlier returns what the session did just before a review opened, oldest first.
func (v *visit) earlier(zone Zone, r ladder.Review) ([]row, error) {
	if r.Action.Session == "" {
		return nil, nil
	}
	page, err := zone.Engine.Records(v.r.Context(), ladder.Query{Session: r.Action.Session, Until: r.Opened, Limit: earlierSteps})
	slices.Reverse(page.Records)
	return rowsOf(page.Records), err
}

func (v *visit) wholeReview() error {
	r, _, err := v.findReview()
	if err != nil {
		return err
	}
	if !reviewer.MayRead(v.Who, r) {
		return ladder.ErrRole
	}
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = v.w.Write([]byte(escaped(jsonText(r)))) // it fails only if the browser has gone
	return nil
}

func (v *visit) answer() error {
	return v.change(func(engine *ladder.Engine, id string) (err error) {
		form := v.r.PostForm
		a := ladder.Answer{By: v.Who, Approve: form.Get("answer") == "approve", Reason: v.reason(), Reach: ladder.Reach(form.Get("reach"))}
		// The form sends a time even for an answer that does not stand.
		if form.Get("for") != "" && a.Reach != ladder.ReachOnce {
			a.For, err = time.ParseDuration(form.Get("for"))
		}
		if err != nil || !a.Approve && form.Get("answer") != "deny" {
			return problem{http.StatusBadRequest, "The answer must be approve or deny, and its time like 24h."}
		}
		return engine.Answer(v.r.Context(), id, a)
	})
}

func (v *visit) retract() error {
	return v.change(func(engine *ladder.Engine, id string) error {
		return engine.Retract(v.r.Context(), id, v.Who, v.reason())
	})
}

func (v *visit) reason() string {
	return strings.TrimSpace(strings.ReplaceAll(v.r.PostForm.Get("reason"), "\r\n", "\n"))
}

// change shows the review again afterwards, with the fault if there was one.
func (v *visit) change(apply func(engine *ladder.Engine, id string) error) error {
	r, zone, err := v.findReview()
	if err != nil {
		return err
	}
	if err := apply(zone.Engine, r.ID); err != nil {
		return v.showReview(v.explain(err))
	}
	v.redirect("/reviews/" + r.ID)
	return nil
}
