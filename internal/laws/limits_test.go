//go:build linux && !race

package laws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rungs/rungs/ladder"
)

const (
	mebibyte  = 1 << 20
	inChild   = "RUNGS_TEST_CAPPED"
	allowsAll = "{zone: z, default: allow}"
)

// underCap runs this test again in a child process, whose address space may
// grow by so many mebibytes, and calls body there.
func underCap(t *testing.T, mebibytes int, body func()) (output []byte, err error) {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a process, and may take seconds")
	}
	if os.Getenv(inChild) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		// Threads and their arenas take address space, so their number must not follow the machine's.
		child.Env = append(os.Environ(), inChild+"=1", "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1", "GOGC=100")
		return child.CombinedOutput()
	}
	statm, err := os.ReadFile("/proc/self/statm")
	noError(t, err)
	var pages int
	_, err = fmt.Sscan(string(statm), &pages)
	noError(t, err)
	size := uint64(pages*os.Getpagesize() + mebibytes*mebibyte)
	noError(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: size, Max: size}))
	body()
	t.SkipNow()
	return nil, nil
}

// capped fails the test unless body runs to its end under the cap, and passes.
func capped(t *testing.T, mebibytes int, body func()) {
	t.Helper()
	const finished = "finished under the cap"
	output, err := underCap(t, mebibytes, func() { body(); t.Log(finished) })
	if err != nil || !strings.Contains(string(output), finished) {
		t.Fatalf("under a cap of %d MiB: %v\n%.3000s", mebibytes, err, output)
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%.500v", err)
	}
}

func namesLimit(t *testing.T, err error, limit string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), limit) {
		t.Fatalf("got %.500v, want an error with %q", err, limit)
	}
}

func engineOf(t *testing.T, text string, options ...ladder.Option) *ladder.Engine {
	t.Helper()
	policy, err := ladder.Parse([]byte(text))
	noError(t, err)
	engine, err := ladder.New(policy, options...)
	noError(t, err)
	return engine
}

func actionOf(name string, args map[string]any) ladder.Action {
	return ladder.Action{Principal: ladder.Principal{ID: "a"}, Name: name, Args: args}
}

func decides(t *testing.T, engine *ladder.Engine, a ladder.Action, proceeds bool) ladder.Decision {
	t.Helper()
	d, err := engine.Decide(t.Context(), a)
	if noError(t, err); d.Proceed() != proceeds {
		t.Fatalf("%s is %s: %.500s", a.Name, d.Verdict, d.Reason)
	}
	return d
}

func pastLimit(t *testing.T, engine *ladder.Engine, a ladder.Action, limit string) {
	t.Helper()
	d, err := engine.Decide(t.Context(), a)
	namesLimit(t, err, limit)
	if _, malformed := errors.AsType[*ladder.MalformedError](err); !malformed || d.Verdict != ladder.Blocked || !strings.Contains(d.Reason, limit) {
		t.Fatalf("got %T beside %s: %s", err, d.Verdict, d.Reason)
	}
}

func TestTheCapOnMemoryBites(t *testing.T) {
	output, err := underCap(t, 128, func() { runtime.KeepAlive(make([]byte, 256*mebibyte)) })
	if err == nil || !strings.Contains(string(output), "out of memory") {
		t.Fatalf("got %v\n%.3000s", err, output)
	}
}

func slow(t *testing.T) {
	if !thorough() {
		t.Skip("set RUNGS_WALKTHROUGH=1 to load policies at their limits")
	}
}

func TestLimitOnPolicySize(t *testing.T) {
	slow(t)
	capped(t, 512, func() {
		const main, head, tail = "{zone: z, include: [big.json]}", `{"actions": {"a": {"params": {"p": "`, `"}}}}`
		load := func(size int) error {
			big := head + strings.Repeat("x", size-len(main+head+tail)) + tail
			_, err := ladder.Load(fstest.MapFS{"main.yaml": {Data: []byte(main)}, "big.json": {Data: []byte(big)}}, "main.yaml")
			return err
		}
		namesLimit(t, load(32*mebibyte+1), "limit of 32 MiB")
		noError(t, load(32*mebibyte))
	})
}

func TestLimitOnRules(t *testing.T) {
	slow(t)
	capped(t, 1024, func() {
		var text strings.Builder
		text.WriteString("zone: z\npolicies:\n- id: p\n  rules:\n")
		for i := range 100_000 {
			fmt.Fprintf(&text, "  - {id: r%d, statement: S., severity: allow, actions: [a%[1]d]}\n", i)
		}
		_, err := ladder.Parse([]byte(text.String() + "  - {id: more, statement: S., severity: allow}\n"))
		namesLimit(t, err, "limit of 100,000 rules")
		engine := engineOf(t, text.String())
		decides(t, engine, actionOf("a99999", nil), true)
		decides(t, engine, actionOf("a100000", nil), false)
	})
}

func TestLimitOnAliases(t *testing.T) {
	capped(t, 256, func() {
		const params = "zone: z\nactions:\n a:\n  params:\n"
		// In a small file, aliases may add 4 MiB.
		copies := func(n int) string {
			return params + "   text: &t " + strings.Repeat("x", 8192) + "\n   many: [" + strings.Repeat("*t,", n) + "]"
		}
		engineOf(t, copies(510))
		doubling := params + "   l0: &l0 [x]\n"
		for i := range 60 {
			doubling += fmt.Sprintf("   l%d: &l%[1]d [*l%d, *l%[2]d]\n", i+1, i)
		}
		for _, text := range []string{copies(513), doubling} {
			_, err := ladder.Parse([]byte(text))
			namesLimit(t, err, "aliases add more than the limit")
		}
	})
}

func TestLimitOnActionSize(t *testing.T) {
	capped(t, 512, func() {
		engine := engineOf(t, "{zone: z, default: allow, actions: {held: {guards: [{approval: {}}]}}}", ladder.WithWholeActions())
		// The rest of the action counts too, for less than this.
		const rest = 32
		text := strings.Repeat("x", 16*mebibyte+1)
		pastLimit(t, engine, actionOf("held", map[string]any{"text": text}), "limit of 16 MiB")
		half := map[string]any{"text": text[:8*mebibyte]}
		pastLimit(t, engine, ladder.Action{Principal: ladder.Principal{ID: "a", Attrs: half}, Name: "held", Args: half}, "limit of 16 MiB")

		a := actionOf("held", map[string]any{"text": text[rest:]})
		a.ID = "1"
		noError(t, engine.Answer(t.Context(), decides(t, engine, a, false).Review, ladder.Answer{By: ladder.Principal{ID: "b"}, Approve: true}))
		if first, again := decides(t, engine, a, true), decides(t, engine, a, false); first.ID != again.ID {
			t.Error("the repeat was decided afresh")
		}
	})
}

func TestLimitOnNesting(t *testing.T) {
	capped(t, 128, func() {
		engine := engineOf(t, allowsAll)
		nested := func(depth int) (args map[string]any) {
			noError(t, json.Unmarshal([]byte(strings.Repeat(`{"a":`, depth)+"1"+strings.Repeat("}", depth)), &args))
			return args
		}
		decides(t, engine, actionOf("a", nested(64)), true)
		pastLimit(t, engine, actionOf("a", nested(65)), "limit of 64")
		endless := map[string]any{}
		endless["a"] = endless
		pastLimit(t, engine, actionOf("a", endless), "limit of 64")
	})
}

func TestLimitOnEffects(t *testing.T) {
	capped(t, 128, func() {
		var effects []ladder.Effect
		engine := engineOf(t, `{zone: z, default: allow, policies: [{id: p, rules: [
			{id: r, statement: S., severity: hard_block, actions: [b], when: resource == "f999"}]}]}`,
			ladder.WithObserver(ladder.ObserverFunc(func(context.Context, ladder.Action) (ladder.Observation, error) {
				return ladder.Observation{Effects: effects}, nil
			})))
		for i := range 1000 {
			effects = append(effects, ladder.Effect{Kind: "read", Resource: fmt.Sprint("f", i)})
		}
		decides(t, engine, actionOf("a", nil), true)
		decides(t, engine, actionOf("b", nil), false)
		effects = append(effects, effects[0])
		pastLimit(t, engine, actionOf("a", nil), "limit of 1,000")
	})
}

func TestLimitOnReply(t *testing.T) {
	capped(t, 128, func() {
		engine := engineOf(t, `{zone: z, default: allow, ask: {behavior: hold},
			facts: {live: {type: bool, ask: "Is it live?", about: action, evidence: [{value: "false"}]}},
			policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: facts.live}]}]}`)
		const block = "\n```openlatch-declare\nlive: false\n```"
		a := actionOf("a", nil)
		a.Session = "s"
		decides(t, engine, a, false)
		a.Reply = strings.Repeat("x", mebibyte+1-len(block)) + block
		pastLimit(t, engine, a, "limit of 1 MiB")
		a.Reply = a.Reply[1:]
		decides(t, engine, a, true)
	})
}

// A countedContext is cancelled once it has been looked at so many times, and
// so stops a condition at the same point on every machine.
type countedContext struct {
	context.Context
	looks, cancelAt int
}

func (c *countedContext) Err() error {
	if c.looks++; c.looks >= c.cancelAt {
		return context.Canceled
	}
	return nil
}

func TestLimitOnCost(t *testing.T) {
	capped(t, 128, func() {
		engine := engineOf(t, `{zone: z, default: allow, policies: [{id: p, rules: [
			{id: r, statement: S., severity: hard_block, when: "args.items.exists(a, args.items.exists(b, a != b))"}]}]}`)
		pairs := func(n int) ladder.Action {
			return actionOf("a", map[string]any{"items": slices.Repeat([]any{1}, n)})
		}
		decides(t, engine, pairs(1000), true)
		for _, n := range []int{1500, 100_000} {
			if d := decides(t, engine, pairs(n), false); !strings.Contains(d.Reason, "cost limit") {
				t.Error(d.Reason)
			}
		}
		ctx := &countedContext{Context: context.Background(), cancelAt: 100}
		if d, err := engine.Decide(ctx, pairs(1000)); !errors.Is(err, context.Canceled) || d.Proceed() || ctx.looks > 110 {
			t.Errorf("got %s and %v, after %d looks at the context", d.Verdict, err, ctx.looks)
		}
	})
}

func TestLimitOnRecordsSparesLiveState(t *testing.T) {
	capped(t, 128, func() {
		now := time.Now()
		engine := engineOf(t, `{zone: z, default: allow, ask: {behavior: hold}, reusable: {once: {budget: {limit: 1, window: hour}}},
			actions: {pay: {guards: [{policy: once}]}, "held*": {guards: [{approval: {}}]}},
			policies: [{id: p, rules: [
				{id: r, statement: S., severity: hard_block, actions: [lifted], derogation_allowed: true},
				{id: q, statement: S., severity: hard_block, actions: [excused], assess: "Is it safe?"}]}]}`,
			ladder.WithClock(ladder.ClockFunc(func() time.Time { return now })))
		decide := func(name string, proceeds bool) ladder.Decision {
			return decides(t, engine, actionOf(name, nil), proceeds)
		}
		approval := ladder.Answer{By: ladder.Principal{ID: "b"}, Approve: true}
		decide("pay", true)
		waiting := decide("held", false).Review
		noError(t, engine.Answer(t.Context(), decide("held and approved", false).Review, approval))
		noError(t, engine.Answer(t.Context(), decide("excused", false).Review, approval))
		_, err := engine.Override(t.Context(), ladder.Override{Rules: []string{"r"}, Principal: "a", For: time.Hour, By: "b", Reason: "An outage."})
		noError(t, err)

		oldest := decide("other", true).ID
		for range 9999 {
			decide("other", true)
		}
		_, err = engine.Record(t.Context(), oldest)
		noError(t, err)
		decide("other", true)
		if _, err = engine.Record(t.Context(), oldest); !errors.Is(err, ladder.ErrNotFound) {
			t.Errorf("the record before the last 10,000: got %v", err)
		}

		decide("pay", false)
		noError(t, engine.Answer(t.Context(), waiting, approval))
		for _, name := range []string{"held", "held and approved", "excused", "lifted"} {
			decide(name, true)
		}
	})
}
