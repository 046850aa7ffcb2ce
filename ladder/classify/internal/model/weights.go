package model

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Scale is the number of a Score's units in one of log-odds. Whole numbers
// add up the same on every platform.
const Scale = 1000

// A Score holds the log-odds that a tool changes something, and that a tool
// which does so deletes.
type Score struct{ Change, Delete int }

// Weights is a table with a line for each feature, in order: its name and the
// two parts of its Score. It is searched where it lies, and never loaded.
type Weights string

// Format writes the table, without the features that count for nothing.
func Format(scores map[string]Score) Weights {
	var table strings.Builder
	for _, feature := range slices.Sorted(maps.Keys(scores)) {
		if score := scores[feature]; score != (Score{}) {
			fmt.Fprintln(&table, feature, score.Change, score.Delete)
		}
	}
	return Weights(table.String())
}

func (w Weights) sum(features []string) (total Score) {
	for _, feature := range features {
		score := w.find(feature)
		total.Change += score.Change
		total.Delete += score.Delete
	}
	return total
}

// find is a binary search over the lines.
func (w Weights) find(feature string) Score {
	for table := string(w); table != ""; {
		start := strings.LastIndexByte(table[:len(table)/2], '\n') + 1
		line, after, _ := strings.Cut(table[start:], "\n")
		switch name, numbers, _ := strings.Cut(line, " "); {
		case feature < name:
			table = table[:start]
		case feature > name:
			table = after
		default:
			// Format wrote the numbers, but a checkout may have added a CR.
			first, second, _ := strings.Cut(strings.TrimSpace(numbers), " ")
			change, _ := strconv.Atoi(first)
			del, _ := strconv.Atoi(second)
			return Score{change, del}
		}
	}
	return Score{}
}
