package main

import (
	"fmt"
	"slices"
	"strings"
)

var contestants = []string{"rungs Decide", "rungs Preview", "cedar-go", "OPA, metrics off", "OPA, as it comes", "Casbin"}

// deciders returns the contestants' deciders, once each has given the right
// verdict on so many requests.
func deciders(w workload, requests int) ([]decider, error) {
	decide, preview := rungsDeciders(w)
	tunedOPA, plainOPA := opaDeciders(w)
	all := []decider{decide, preview, cedarDecider(w), tunedOPA, plainOPA, casbinDecider(w)}
	for i, decide := range all {
		if err := w.agree(contestants[i], decide, requests); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func peers() {
	rows := append([]string{"Rules", "---"}, contestants...)
	rows = append(rows, "Only hashing and keeping a record", "Decide beats the fastest peer by (target)", "Preview beats it by (target)")
	for _, column := range []struct {
		workload
		decide, preview float64
	}{{scoped(10), 0, 2}, {scoped(100), 5, 12}, {scoped(1000), 5, 12}, {scoped(10_000), 5, 10}, {flat(100), 2.5, 4}} {
		var functions []func(int)
		for _, decide := range must(deciders(column.workload, requestCount)) {
			functions = append(functions, decide.inTurn)
		}
		times := race(append(functions, recordFloor(column.workload))...)
		cells := []string{column.name, "---"}
		for _, t := range times {
			cells = append(cells, fmt.Sprintf("%.*f", decimals(t), t))
		}
		fastest := slices.Min(times[2:len(contestants)])
		cells = append(cells, against(fastest/times[0], column.decide), against(fastest/times[1], column.preview))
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

func against(ratio, target float64) string {
	switch {
	case target == 0:
		return fmt.Sprintf("%.1f×", ratio)
	case ratio < target:
		return fmt.Sprintf("%.1f× (%g×, MISSED)", ratio, target)
	}
	return fmt.Sprintf("%.1f× (%g×)", ratio, target)
}
