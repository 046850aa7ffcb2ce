package sqlstore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

const withSessionBudget = `
zone: shop
default: allow
actions:
  refund: {guards: [{policy: refunds}]}
  gift: {guards: [{policy: gifts}]}
  close_account: {guards: [{approval: {role: lead}}]}
reusable:
  refunds: {budget: {limit: 30, amount: args.amount, window: day}}
  gifts: {budget: {limit: 30, amount: args.amount, window: session}}
`

func TestAClockThatJumpsAndComesBackLosesNothing(t *testing.T) {
	t.Run("memory", func(t *testing.T) { jumpAndComeBack(t, store.NewMemory()) })
	onBoth(t, func(t *testing.T, d database) { jumpAndComeBack(t, d.store(t)) })
}

func jumpAndComeBack(t *testing.T, s store.Store) {
	now := start
	engine := engineIn(t, withSessionBudget, s, ladder.WithClock(ladder.ClockFunc(func() time.Time { return now })))
	closing := func(account string) ladder.Action { return inSession("close_account", "id", account) }
	answer := func(account string, approve bool) {
		check(t, engine.Answer(t.Context(), decide(t, engine, closing(account), ladder.Wait).Review, ladder.Answer{By: lead, Approve: approve, Reason: "So."}))
	}
	decide(t, engine, inSession("refund", "amount", 20), ladder.Run)
	decide(t, engine, inSession("gift", "amount", 20), ladder.Run)
	open := decide(t, engine, closing("open"), ladder.Wait).Review
	answer("denied", false)
	answer("denied and retried", false)
	answer("approved", true)

	// To the jumped clock, all of that has expired. Some of it is written over.
	now = start.AddDate(0, 0, 31)
	decide(t, engine, inSession("gift", "amount", 5), ladder.Run)
	decide(t, engine, closing("denied and retried"), ladder.Wait)
	decide(t, engine, closing("open"), ladder.Wait)
	together(t, 500, func(i int) error {
		a := action("refund", "amount", 0.01)
		a.ID = fmt.Sprint(i)
		_, err := engine.Decide(t.Context(), a)
		return err
	})
	if _, durable := s.(store.Pruner); durable {
		check(t, engine.Sweep(t.Context(), now.AddDate(0, 0, -7))) // as a server does each hour
	}

	now = start.Add(time.Minute)
	decide(t, engine, inSession("refund", "amount", 11), ladder.Refuse)
	decide(t, engine, inSession("gift", "amount", 3), ladder.Run)
	decide(t, engine, inSession("gift", "amount", 3), ladder.Refuse)
	decide(t, engine, inSession("gift", "amount", 2), ladder.Run)
	for range 2 {
		decide(t, engine, closing("denied"), ladder.Refuse)
		decide(t, engine, closing("denied and retried"), ladder.Refuse)
	}
	decide(t, engine, closing("approved"), ladder.Run)
	check(t, engine.Answer(t.Context(), open, ladder.Answer{By: lead, Approve: true}))
	decide(t, engine, closing("open"), ladder.Run)
}
