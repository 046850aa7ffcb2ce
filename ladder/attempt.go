package ladder

import (
	"cmp"
	"context"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/evidence"
	"github.com/rungs/rungs/ladder/internal/exchange"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/ladder/internal/recorder"
	"github.com/rungs/rungs/ladder/internal/redact"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/internal/tickets"
	"github.com/rungs/rungs/record"
)

// An attempt is one decision under way. It works the decision out as a value,
// and commits it in one place. After a conflict it starts again from its request.
type attempt struct {
	request
	findings
	buffers
}

// A request is what stays the same when a decision starts again.
type request struct {
	engine *Engine
	zone   *zone
	ctx    context.Context
	mode   mode
	can    Abilities
	now    time.Time
	given  Action
	// simple spares a second look at arguments that are flat and in lower case.
	simple bool
	host   hostCalls
	turn   state.Turn
	// retried means that an earlier try has failed, perhaps by what it assumed.
	retried bool
}

// findings is what one run through the stages has found, in their order.
type findings struct {
	txn    state.Txn
	ledger consent.Ledger
	trail  outcome.Trail
	id     string

	plan *pipeline.Plan
	// action loses the arguments that the host updates, and then gains them.
	// sentArgs is its arguments in between.
	action   Action
	sentArgs map[string]any
	digests  digests
	scope    scopeCheck
	redactor redact.Redactor
	// in is what conditions read. own is the effect that the action itself names.
	in          expr.Input
	own         expr.Effect
	facts       facts.Source
	identifiers map[string]any
	guess       string

	judged    bool
	ruling    rules.Ruling
	overrides []string
	exchange  *exchange.Result
	// lateHolds is for the questions that only the updated action raised.
	lateHolds []consent.Call
	consent   consent.Result
	confirmed bool
	// misshapen means that the refusal is for a value of the wrong type.
	misshapen bool
}

// buffers is reused from one decision to the next, to spare allocations.
type buffers struct {
	guards              pipeline.Run
	enforced, monitored rules.Evaluation
	effects             []expr.Effect
	guessed             []int
	numbers             expr.NumbersRead
	recorder            recorder.Recorder
	resources           []string
}

// run makes one try at the decision. A conflict means that it must be made again.
func (a *attempt) run(d *Decision) error {
	a.begin()
	repeats := a.repeats()
	if first := repeats.First(&a.txn); first != nil {
		return answerRepeat(a, first, d)
	}
	a.identify()
	refusal, phase := runStages(a)
	if err := a.txn.Err(); err != nil {
		return err
	}
	var detailed string
	d.Outcome, detailed = conclude(a, refusal, phase)
	if a.host.resolver.fetchMissing(a, refusal) {
		return a.run(d)
	}
	d.Args, a.misshapen = a.action.Args, refusal != nil && refusal.Misshapen
	if a.mode == previewing {
		d.Next, d.Review, d.Identifiers, d.Reason = Refuse, "", a.identifiers, detailed
		return cmp.Or(a.txn.Err(), a.ctx.Err())
	}
	err := commit(a, repeats, d)
	d.Reason = detailed
	return err
}

// begin works out what every stage rests on: the plan, the input and the resource.
func (a *attempt) begin() {
	if a.plan != nil {
		a.findings, a.retried = findings{}, true
	}
	z := a.zone
	if a.mode != previewing {
		a.turn.Join(a.ctx, a.given.Session)
	}
	a.txn.Begin(a.ctx, a.engine.store, a.engine.namespace, a.now)
	a.ledger.Txn, a.ledger.DigestKey = &a.txn, a.engine.digestKey
	a.action, a.scope = a.given, z.checkScope(a.given.Scope)
	a.action.Scope = a.scope.given
	a.plan = z.Guards.Plan(&a.action, tickets.Done(&a.txn, a.action.Session, a.action.Playbook))

	a.numbers.Reset()
	a.effects, a.guessed = a.effects[:0], a.guessed[:0]
	in := &a.in
	in.Context, in.Action, in.Now, in.Effect, in.Numbers = a.ctx, &a.action, a.now, &a.own, &a.numbers
	in.ArgShapes, in.FactShapes = a.plan.Shapes, z.Facts.Shapes()
	in.Facts = in.FactShapes.ForConditions(a.action.Facts)
	a.guards.Begin(a.plan, in, (*guardHost)(a), a.mode == previewing)
	a.guards.Watcher, a.sentArgs = (*guardHost)(a), a.action.Args

	if len(in.FactShapes) > 0 {
		a.facts.Facts, a.facts.Recall = z.Facts, a.evidence()
		if a.engine.sources != nil || a.host.resolver != nil {
			a.facts.Host = (*factHost)(a)
			in.Absent = a.facts.Hosted()
		}
	}
	a.redactor = z.redactor(a.plan, &a.action, &a.facts)
	a.own = ownEffect(a.plan, in, &a.redactor)
	a.prefetch()
}

// prefetch names the state that the stages may read, so that it comes in one trip.
func (a *attempt) prefetch() {
	if a.zone.needs.Identifiers && a.action.Session != "" {
		a.txn.Prefetch(identifiersKey(a.action.Session))
	}
	if a.zone.held.includes(a.action.Name) {
		slots := a.slots()
		a.txn.Prefetch(slots[:]...)
	}
	if a.zone.asks.includes(a.action.Name) {
		a.txn.Prefetch(a.exchangeKey())
	}
	prefetchCounters(a)
}

func (a *attempt) evidence() evidence.Session {
	return evidence.Session{Txn: &a.txn, DigestKey: a.engine.digestKey, ID: a.action.Session}
}

// decisionID is made late, since it shows whether the decision has a ticket.
func (a *attempt) decisionID(ticketless bool) string {
	if a.id == "" {
		a.id = tickets.NewID(a.engine.namespace, a.now, ticketless)
	}
	return a.id
}

// refusalBy returns the refusal for a guard's objection, which may be nil.
func (a *attempt) refusalBy(o *pipeline.Objection) *outcome.Refusal {
	a.facts.Monitoring = false
	if o == nil {
		return nil
	}
	return &outcome.Refusal{
		Rule: o.Name, Reason: o.Reason, Detail: o.HostReason, Misshapen: o.Misshapen,
		Needs: a.needs(nil, o.Missing, o.Name),
	}
}

// redact brings the redactor up to date with the values that have arrived.
func (a *attempt) redact() *redact.Redactor {
	if a.zone.hasSecrets {
		hidden := a.redactor.HideResource
		a.redactor = a.zone.redactor(a.plan, &a.action, &a.facts)
		a.redactor.HideResource = hidden
	}
	return &a.redactor
}

func (a *attempt) flag(flag record.Flag, set bool) {
	if set {
		a.trail.Flag(flag)
	}
}
