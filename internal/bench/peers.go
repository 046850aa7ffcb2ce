package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

var contestants = []string{"rungs Decide", "rungs Preview", "cedar-go", "OPA, metrics off", "OPA, as it comes", "OPA, with its decision log", "Casbin"}

// deciders returns the contestants' deciders, once each has given the right
// verdict on so many requests.
func deciders(ctx context.Context, w workload, requests int) ([]decider, error) {
	decide, preview := rungsDeciders(w)
	tunedOPA, plainOPA := opaDeciders(w)
	all := []decider{decide, preview, cedarDecider(w), tunedOPA, plainOPA, loggingOPA(ctx, w), casbinDecider(w)}
	for i, decide := range all {
		if err := w.agree(contestants[i], decide, requests); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func peers() {
	rows := append([]string{"Rules", "---"}, contestants...)
	rows = append(rows, "Only hashing and keeping a record", "Decide beats the fastest peer by", "Preview beats it by")
	for _, w := range []workload{scoped(10), scoped(100), scoped(1000), scoped(10_000), flat(100), paired(100)} {
		var functions []func(int)
		ctx, stop := context.WithCancel(context.Background())
		for _, decide := range must(deciders(ctx, w, requestCount)) {
			functions = append(functions, decide.inTurn)
		}
		times := race(append(functions, recordFloor(w))...)
		stop()
		cells := []string{w.name, "---"}
		for _, t := range times {
			cells = append(cells, fmt.Sprintf("%.*f", decimals(t), t))
		}
		fastest := slices.Min(times[2:len(contestants)])
		cells = append(cells, fmt.Sprintf("%.1f×", fastest/times[0]), fmt.Sprintf("%.1f×", fastest/times[1]))
		for i, cell := range cells {
			rows[i] += " | " + cell
		}
	}
	fmt.Printf("Microseconds a decision:\n\n| %s |\n", strings.Join(rows, " |\n| "))
}

func decimals(microseconds float64) int {
	if microseconds >= 100 {
		return 0
	}
	return 1
}
