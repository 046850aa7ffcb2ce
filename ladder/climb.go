package ladder

import (
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/exchange"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/record"
)

// climbLadder takes the open questions up the third and fourth rungs.
func climbLadder(a *attempt, _ pipeline.Phase) *outcome.Refusal {
	if len(a.ruling.Open) == 0 {
		return nil
	}
	a.exchange = exchange.Climb(exchangeRequest(a), a.ruling.Open)
	if len(a.exchange.Early) > 0 && a.mode == deciding {
		a.consent.Review = a.ledger.OpenEarly(consentRequest(a, append(calls(a), a.exchange.Early...)))
	}
	return a.exchange.Refusal
}

func settleLateQuestions(a *attempt, _ pipeline.Phase) (refusal *outcome.Refusal) {
	if len(a.ruling.Open) > 0 {
		a.lateHolds, refusal = exchange.Late(exchangeRequest(a), a.exchange, a.ruling.Open)
	}
	return refusal
}

// wouldAsk adds what would have come of the questions of monitored rules.
func wouldAsk(a *attempt, would *record.Would, open []*rules.Finding) *record.Would {
	if len(open) == 0 {
		return would
	}
	request := exchangeRequest(a)
	request.Input, a.facts.Monitoring = a.guards.Monitored, true
	for _, f := range open {
		would = would.Or(exchange.Would(request, f))
	}
	a.facts.Monitoring = false
	return would
}

func exchangeRequest(a *attempt) *exchange.Request {
	a.facts.Facts = a.zone.Facts
	return &exchange.Request{
		Ledger: &a.ledger, Trail: &a.trail, Key: a.exchangeKey(), Source: &a.facts, Input: &a.in, CallDigest: a.stableDigests().Call,
		Rejudge: func() ([]*rules.Finding, *outcome.Refusal) {
			refusal := applyRules(a, pipeline.PhaseBudget)
			return a.ruling.Open, refusal
		},
	}
}
