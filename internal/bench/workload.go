package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	actions, regions, tiers, roles = 50, 4, 3, 8
	folders, channels              = 20, 10
	requestCount                   = 1000
)

// A workload is rules and requests in terms that every engine can express. A
// request is allowed if some rule allows it and none blocks it.
type workload struct {
	name     string
	rules    []rule
	requests []request
}

// A rule's condition is either a needle, or above and one of prefix, part and channels.
type rule struct {
	id     string
	blocks bool
	target
	above        int
	prefix, part string
	channels     []string
	needle       string
}

// A dialect has an engine's formats for the parts of a condition.
type dialect struct{ needle, aboveAnd, prefix, part, channels string }

func (r rule) condition(d dialect) string {
	switch {
	case r.needle != "":
		return fmt.Sprintf(d.needle, r.needle)
	case r.prefix != "":
		return fmt.Sprintf(d.aboveAnd, r.above, fmt.Sprintf(d.prefix, r.prefix))
	case r.part != "":
		return fmt.Sprintf(d.aboveAnd, r.above, fmt.Sprintf(d.part, r.part))
	}
	return fmt.Sprintf(d.aboveAnd, r.above, fmt.Sprintf(d.channels, `"`+strings.Join(r.channels, `", "`)+`"`))
}

type target struct{ action, region, tier, role string }

type request struct {
	target
	user                string
	amount              int
	path, channel, text string
}

func pick(r *rand.Rand, stem string, n int) string { return fmt.Sprint(stem, r.IntN(n)) }

func randomTarget(r *rand.Rand) target {
	return target{pick(r, "action", actions), pick(r, "region", regions), pick(r, "tier", tiers), pick(r, "role", roles)}
}

// scoped has rules that differ in action, scope and role, as a business's do.
func scoped(size int) workload {
	r := rand.New(rand.NewPCG(1, uint64(size)))
	w := workload{name: fmt.Sprint(size)}
	for i := range size {
		next := rule{id: fmt.Sprint("rule-", i), blocks: i%5 == 4, target: randomTarget(r), above: r.IntN(5000)}
		if r.IntN(2) == 0 {
			next.prefix = pick(r, "/data/folder", folders) + "/"
		} else {
			next.channels = []string{pick(r, "channel", channels), pick(r, "channel", channels), pick(r, "channel", channels)}
		}
		w.rules = append(w.rules, next)
	}
	for i := range requestCount {
		next := request{
			target: randomTarget(r), user: pick(r, "user", 200), amount: r.IntN(10_000),
			path: pick(r, "/data/folder", folders) + pick(r, "/file", 1000), channel: pick(r, "channel", channels),
		}
		if aim := w.rules[r.IntN(size)]; i%5 != 0 {
			next.target = aim.target
			if aim.prefix != "" {
				next.path = aim.prefix + pick(r, "file", 1000)
			} else {
				next.channel = aim.channels[r.IntN(len(aim.channels))]
			}
		}
		w.requests = append(w.requests, next)
	}
	return w
}

// flat has rules that all apply and differ only in a substring, so that no index helps.
func flat(size int) workload {
	r := rand.New(rand.NewPCG(2, uint64(size)))
	w := workload{name: fmt.Sprint("flat ", size)}
	all := randomTarget(r)
	for i := range size {
		w.rules = append(w.rules, rule{id: fmt.Sprint("rule-", i), blocks: i%5 == 4, target: all, needle: fmt.Sprintf("term-%03d", i)})
	}
	for i := range requestCount {
		word := pick(r, "other-", 1000)
		if i%5 != 0 {
			word = w.rules[r.IntN(size)].needle
		}
		text := fmt.Sprintf("please run the %s job for order %d", word, r.IntN(100_000))
		w.requests = append(w.requests, request{target: all, user: pick(r, "user", 200), text: text})
	}
	return w
}

// paired has rules that all apply, each with a threshold and a part of the path.
func paired(size int) workload {
	r := rand.New(rand.NewPCG(3, uint64(size)))
	w := workload{name: fmt.Sprint("paired ", size)}
	all := randomTarget(r)
	for i := range size {
		w.rules = append(w.rules, rule{id: fmt.Sprint("rule-", i), blocks: i%5 == 4, target: all, above: r.IntN(5000), part: fmt.Sprintf("/folder%d/", i)})
	}
	for i := range requestCount {
		folder := "/other/"
		if i%5 != 0 {
			folder = w.rules[r.IntN(size)].part
		}
		w.requests = append(w.requests, request{target: all, user: pick(r, "user", 200), amount: r.IntN(10_000), path: "/data" + folder + pick(r, "file", 1000)})
	}
	return w
}

// allows is the verdict that every engine must give.
func (w workload) allows(q request) (allowed bool) {
	for _, r := range w.rules {
		fires := q.amount > r.above && (r.prefix != "" && strings.HasPrefix(q.path, r.prefix) ||
			r.part != "" && strings.Contains(q.path, r.part) || slices.Contains(r.channels, q.channel))
		if r.needle != "" {
			fires = strings.Contains(q.text, r.needle)
		}
		fires = fires && r.target == q.target
		if fires && r.blocks {
			return false
		}
		allowed = allowed || fires
	}
	return allowed
}

// A decider gives the verdict on one of a workload's requests, which were made
// ready beforehand. It stops the program on an error.
type decider func(request int) (allowed bool)

// agree returns an error for the first request on which decide is wrong.
func (w workload) agree(name string, decide decider, requests int) error {
	for i, q := range w.requests[:requests] {
		if got, want := decide(i), w.allows(q); got != want {
			return fmt.Errorf("%s allows request %d of workload %s: %t, want %t", name, i, w.name, got, want)
		}
	}
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
