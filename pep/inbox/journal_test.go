package inbox

import (
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
)

func TestTheJournalFiltersAndExplains(t *testing.T) {
	o := open(t)
	dana := o.signIn("dana")
	dana.get("/journal").is(200, "No entry matches")
	elsewhere := refund(60)
	elsewhere.Session = "another"
	first, other, blocked := o.decide(refund(50), "run"), o.decide(elsewhere, "run"), o.decide(refund(9000), "refuse")

	dana.get("/journal").is(200, first.ID, other.ID, blocked.ID, "2 allowed", "0 held", "1 blocked", "every decision that matches: 3")
	dana.get("/journal?verdict=blocked&period=1h&action=refund&rule=refund-cap&principal=support-agent").is(200, blocked.ID, "0 allowed").without(first.ID)
	timeline := dana.get("/journal?session=ticket-4821").is(200, first.ID)
	if timeline.without(other.ID); strings.Index(timeline.body, first.ID) > strings.Index(timeline.body, blocked.ID) {
		t.Error("a session is not in the order in which it happened")
	}
	dana.get("/journal/"+blocked.ID).is(200, "support-agent attempted refund", "No refund is over 5000.", "Its hash matches")
	dana.get("/journal/cns-0").is(404)
	dana.get("/journal?zone=absent").is(404)
	for _, query := range []string{"verdict=denied", "period=soon", "cursor=x", "rule=%zz"} {
		dana.get("/journal?" + query).is(400)
	}
}

func TestCountsStopAtTheSampleAndSaySo(t *testing.T) {
	t.Parallel()
	o := open(t)
	for range sampleSize + 1 {
		o.decide(refund(50), "run")
	}
	dana := o.signIn("dana")
	for _, path := range []string{"/journal", "/rules"} {
		dana.get(path).is(200, "covers only the latest").without("5,001")
	}
}

func TestRulesAreCounted(t *testing.T) {
	o := open(t)
	for amount, next := range map[int]string{50: "run", 150: "run", 160: "run", 900: "wait", 9000: "refuse"} {
		o.decide(refund(amount), next)
	}
	s, err := sampleOf(t.Context(), o.engine, ladder.Query{})
	check(t, err)
	want := map[string][3]int{"lower-cap": {4, 0, 2}, "large-refund": {2, 1, 0}, "refund-cap": {1, 1, 0}, "outside-mail": {}, "unpaid": {}}
	for _, rule := range talliesOf(o.engine.Policy(), s) {
		if got := [3]int{rule.Fired, rule.Decided, rule.Stopped}; got != want[rule.Name] {
			t.Errorf("%s fired, decided and would have stopped %v, want %v", rule.Name, got, want[rule.Name])
		}
		delete(want, rule.Name)
	}
	if len(want) > 0 {
		t.Errorf("not listed: %v", want)
	}
}

// ask has the agent leave a question unanswered, until a person is asked.
func (o office) ask() string {
	o.t.Helper()
	for range 5 {
		d, err := o.engine.Decide(o.t.Context(), call("ship", nil))
		check(o.t, err)
		if d.Next == ladder.Wait {
			return d.Review
		}
	}
	o.t.Fatal("no review opened")
	return ""
}

func TestGrantsAreListedAndRevoked(t *testing.T) {
	o := open(t)
	dana := o.signIn("dana")
	override, err := o.engine.Override(t.Context(), ladder.Override{
		Rules: []string{"refund-cap"}, Principal: "support-agent", For: time.Hour, By: "omar", Reason: "A recall.",
	})
	check(t, err)
	review := o.ask()
	dana.get("/reviews/"+review).is(200, `id="reach"`)
	dana.post("/reviews/"+review, "answer=approve&reach=zone&for=1h").is(200)
	o.decide(call("ship", map[string]any{"order": 2}), "run")
	o.decide(refund(9000), "wait")

	dana.get("/rules").is(200, "It lifts refund-cap for support-agent", "A recall.", "It answers unpaid for the whole zone")
	dana.post("/rules/revoke", "override="+override).is(200).without("It lifts")
	dana.post("/rules/revoke", "review="+review).is(200, "None is in force")
	dana.post("/rules/revoke", "override="+override).is(404)
	o.decide(refund(9000), "refuse")
	o.decide(call("ship", map[string]any{"order": 3}), "refuse")
}

func TestTheChartHoldsEveryDecisionAtAnySpan(t *testing.T) {
	end := time.Date(2027, 1, 15, 10, 0, 7, 0, time.UTC)
	for span := time.Millisecond; span < 30_000*time.Hour; span = span * 3 / 2 {
		c := chartOf(sample{decisions: []decision{{Time: end, Verdict: ladder.Allowed}, {Time: end.Add(-span), Verdict: ladder.Blocked}}})
		if len(c.Bars) != 2 || c.From.After(end.Add(-span)) || !c.To.After(end) {
			t.Fatalf("over %v: %+v", span, c)
		}
	}
}
