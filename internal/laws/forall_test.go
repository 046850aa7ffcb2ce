package laws

import (
	"flag"
	"math/rand/v2"
	"os"
	"testing"
)

// A quick run suits the race detector. A thorough one reaches every behaviour.
const quickSteps, thoroughSteps = 400, 12000

var (
	steps = flag.Int("steps", defaultSteps(), "how many steps to compare with the model; the other properties grow with it")
	seed  = flag.Uint64("seed", 1, "the seed of the generated scenarios")
)

func defaultSteps() int {
	if os.Getenv("RUNGS_WALKTHROUGH") != "" {
		return thoroughSteps
	}
	return quickSteps
}

func thorough() bool { return *steps >= thoroughSteps }

// forAll checks a property of generated scenarios, which returns what is wrong
// or nothing. It takes one scenario for every so many of -steps.
func forAll(t *testing.T, every, length int, property func(scenario) string) {
	t.Helper()
	forAllOf(t, dice.scenario, every, length, property)
}

func forAllOf(t *testing.T, draw func(dice, int) scenario, every, length int, property func(scenario) string) {
	t.Helper()
	for i := range max(1, *steps/every) {
		s := draw(dice{rand.New(rand.NewPCG(*seed, uint64(i)))}, length)
		if _, err := load(s.Policy); err != nil {
			t.Fatalf("a generated policy does not load: %v", err)
		}
		if property(s) == "" {
			continue
		}
		s = shrink(s, func(s scenario) bool {
			_, err := load(s.Policy)
			return err == nil && property(s) != ""
		})
		t.Fatalf("%s\n%s", property(s), s)
	}
}

// mustReach fails a thorough run that says nothing of one of these.
func mustReach(t *testing.T, reached map[string]int, names ...string) {
	t.Helper()
	t.Log(reached)
	for _, name := range names {
		if thorough() && reached[name] == 0 {
			t.Errorf("no step reached %q", name)
		}
	}
}

// dice draws the choices that make a scenario.
type dice struct{ source *rand.Rand }

func (d dice) below(n int) int { return d.source.IntN(n) }

func (d dice) oneIn(n int) bool { return d.below(n) == 0 }

func pick[T any](d dice, from ...T) T { return from[d.below(len(from))] }

// rarely picks once in n times, and otherwise gives the zero value.
func rarely[T any](d dice, n int, from ...T) (x T) {
	if d.oneIn(n) {
		return pick(d, from...)
	}
	return x
}
