package ladder

import (
	"cmp"
	"context"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// A pass is one decision under way. It works the decision out as a value, and
// commits it in one place.
type pass struct {
	request
	try
	room
}

// A request is what stays the same when a commit is tried again.
type request struct {
	engine *Engine
	zone   *zone
	ctx    context.Context
	manner manner
	now    time.Time
	given  Action
	// called is what the host's functions gave, so that none runs twice.
	called  map[hostFunc]hostResult
	hostErr error
}

// A try is what one run through the phases finds.
type try struct {
	txn  state.Txn
	plan *pipeline.Plan
	// action loses the arguments that the host updates, and then gains them.
	action Action
	// sentArgs is the arguments between those two moments.
	sentArgs     map[string]any
	sent, final  record.Digests
	in           expr.Input
	own          expr.Effect
	facts        facts.Source
	hideResource bool
	// misscoped is what the shape check has against the scope.
	misscoped []string
	// classified means that the Classifier was asked; guess is what it said.
	classified bool
	guess      string

	judged   bool
	ruling   rules.Ruling
	exchange *exchange
	approved bool
	// prompted means that a hold went to the agent's dialog, under a review.
	prompted bool
	// refusal is the guard's, if one refused.
	refusal   *pipeline.Objection
	repeatKey string
	// needed and stepped keep the record's lists free of repeats.
	needed  map[string]bool
	stepped map[record.RungStep]bool

	identifiers map[string]any
	rec         record.Record
	sealed      record.Sealed
}

// room is reused from one decision to the next, to spare allocations.
type room struct {
	guards              pipeline.Run
	enforced, monitored rules.Evaluation
	effects             []expr.Effect
	guessed             []int
	lists               recordLists
}

// run makes one try. A conflict means that it must be made again.
func (p *pass) run() error {
	p.begin()
	if p.repeated() {
		return p.txn.Err()
	}
	p.phases()
	p.qualify()
	p.rec.Would = p.would()
	if p.manner == previewing {
		p.rec.Next, p.rec.Review, p.identifiers = Refuse, "", p.identify(false)
		return cmp.Or(p.txn.Err(), p.ctx.Err())
	}
	return p.commit()
}

func (p *pass) begin() {
	if p.plan != nil {
		p.try = try{}
	}
	p.txn.Begin(p.ctx, p.engine.store, p.engine.namespace, p.now)
	p.action = p.given
	p.rec.Rung, p.misscoped = record.RungRule, p.fitScope()
	if p.manner != previewing {
		p.rec.ID = state.NewID("cns-", p.now)
	}
	var done []string
	if p.action.Playbook != "" {
		done, _ = state.Get[[]string](&p.txn, tasksKey(p.action.Session, p.action.Playbook))
	}
	p.plan = p.zone.Guards.Plan(&p.action, done)
	p.in.Context, p.in.Action, p.in.Now, p.in.Effect = p.ctx, &p.action, p.now, &p.own
	p.guards.Begin(p.plan, &p.in, (*host)(p), p.manner == previewing)
	p.sentArgs, p.effects, p.guessed = p.action.Args, p.effects[:0], p.guessed[:0]
}

// phases is the pipeline. Each step reports whether to go on: the first refusal
// ends the decision.
func (p *pass) phases() bool {
	return p.checkShape() && p.guard(pipeline.PhasePermission) &&
		p.guard(pipeline.PhasePlaybook) &&
		p.guard(pipeline.PhaseArguments) && p.judge(pipeline.PhaseArguments) &&
		p.guard(pipeline.PhaseBudget) && p.climb() &&
		p.guard(pipeline.PhaseCheck) &&
		p.guard(pipeline.PhaseUpdate) && p.judgeUpdated() &&
		p.guard(pipeline.PhaseApproval) && p.askPerson()
}

func (p *pass) guard(phase pipeline.Phase) bool {
	return p.txn.Err() == nil && p.passes(p.guards.Phase(phase))
}

// judgeUpdated judges what waited for the host's updates, on the final action.
func (p *pass) judgeUpdated() bool {
	if p.manner == previewing || len(p.plan.Updated) == 0 && p.guards.Monitored == &p.in {
		return true
	}
	return p.observeUpdated() &&
		p.passes(p.guards.Resume(pipeline.PhaseArguments)) && p.judge(pipeline.PhaseUpdate) && p.holdUnasked() &&
		p.passes(p.guards.Resume(pipeline.PhaseBudget))
}

// passes blocks the action if there is a refusal.
func (p *pass) passes(refusal *pipeline.Objection) bool {
	if refusal == nil {
		return true
	}
	p.refusal = refusal
	p.need(refusal.Missing, refusal.Name)
	return p.block(refusal.Phase, refusal.Name, p.withHostReason(refusal))
}

// block ends the decision, and so returns false.
func (p *pass) block(phase pipeline.Phase, rule, reason string) bool {
	p.rec.Verdict, p.rec.Next = Blocked, Refuse
	p.rec.Phase, p.rec.Rule, p.rec.Reason = phase, rule, reason
	return false
}

func (p *pass) flag(flag record.Flag) {
	if !p.rec.Has(flag) {
		p.rec.Flags = append(p.rec.Flags, flag)
	}
}
