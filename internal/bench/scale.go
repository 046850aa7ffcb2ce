package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

func allocations(decide decider) float64 {
	const rounds = 3
	return testing.AllocsPerRun(rounds, func() {
		for i := range requestCount {
			decide(i)
		}
	}) / requestCount
}

func scaling() {
	decide, _ := rungsDeciders(scoped(100))
	count := allocations(decide)
	figure("allocations a decision, at 100 rules", count)

	together := func(goroutines int) func(int) {
		return func(int) {
			var wg sync.WaitGroup
			for range goroutines {
				wg.Go(func() {
					for call := range 40 * requestCount / goroutines {
						decide.inTurn(call)
					}
				})
			}
			wg.Wait()
		}
	}
	times := race(together(1), together(2))
	figure("two goroutines over one", times[0]/times[1])
}

func loading() {
	w := scoped(10_000)
	small, large, module := rungsSource(w), rungsSource(scoped(100_000)), opaSource(w)
	var seconds, megabytes [3][]float64
	for range 5 {
		for i, load := range []func() (float64, float64){
			func() (float64, float64) { return cost(func() *ladder.Engine { return loadRungs(small) }) },
			func() (float64, float64) { return cost(func() rego.PreparedEvalQuery { return loadOPA(module) }) },
			func() (float64, float64) { return cost(func() *ladder.Engine { return loadRungs(large) }) },
		} {
			s, mb := load()
			seconds[i], megabytes[i] = append(seconds[i], s), append(megabytes[i], mb)
		}
	}
	for i, name := range []string{"rungs, 10,000 rules", "OPA, 10,000 rules", "rungs, 100,000 rules"} {
		fmt.Printf("%s: %.2f s, %.1f MB\n", name, median(seconds[i]), median(megabytes[i]))
	}
	took, keeps, grows := median(seconds[0])/median(seconds[1]), median(megabytes[0])/median(megabytes[1]), median(seconds[2])/median(seconds[0])
	figure("time over OPA's", took)
	figure("heap over OPA's", keeps)
	figure("100,000 rules over 10,000", grows)
}

// sessions leaves state behind at each decision: a counter for its session and
// what a report would need.
func sessions() {
	const decisions, samples, step = 2_000_000, 10, 10 * time.Second
	now := time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC)
	engine := loadRungs([]byte(`
zone: bench
default: allow
actions: {pay: {guards: [{policy: calls}]}}
reusable: {calls: {budget: {limit: 10, window: session}}}`),
		ladder.WithStore(store.NewMemory()), ladder.WithClock(ladder.ClockFunc(func() time.Time { return now })))

	var heaps []float64
	fmt.Print("live heap after each tenth of two million decisions, in MB:")
	for i := range decisions {
		now = now.Add(step)
		proceed(engine, ladder.Action{Session: strconv.Itoa(i), Principal: ladder.Principal{ID: "agent"}, Name: "pay"})
		if (i+1)%(decisions/samples) == 0 {
			heaps = append(heaps, liveHeap())
			fmt.Printf(" %.0f", heaps[len(heaps)-1]/1e6)
		}
	}
	fmt.Println()
	proceed(engine, ladder.Action{Session: "last", Principal: ladder.Principal{ID: "agent"}, Name: "pay"}) // keeps the engine live until here
	growth := median(heaps[samples/2:]) / median(heaps[:samples/2])
	figure("the second half over the first", growth)
}

func inputs() {
	engine := loadRungs([]byte(`
zone: bench
policies: [{id: p, rules: [{id: r, statement: S., severity: allow, when: "args.items.all(item, item > 0)"}]}]`))
	with := func(items int, text string) func(int) {
		list := make([]any, items)
		for i := range list {
			list[i] = i + 1
		}
		a := ladder.Action{Principal: ladder.Principal{ID: "agent"}, Name: "save", Args: map[string]any{"items": list, "text": text}}
		return func(int) { proceed(engine, a) }
	}
	text := strings.Repeat("a line of \"text\"\n", 10_000_000/17)
	bytes := []byte(text)
	times := race(with(1, text), func(int) { sha256.Sum256(bytes) }, with(10_000, ""), with(100_000, ""))
	fmt.Printf("a 10 MB argument: %.1f ms; all() over 100,000 items: %.1f ms\n", times[0]/1e3, times[3]/1e3)
	figure("the argument over a bare SHA-256 of it", times[0]/times[1])
	figure("100,000 items over 10,000", times[3]/times[2])
}

func proceed(engine *ladder.Engine, a ladder.Action) {
	if d := must(engine.Decide(context.Background(), a)); !d.Proceed() {
		panic(d.Reason)
	}
}
