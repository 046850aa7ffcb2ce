package main

import "math"

const (
	rounds   = 300
	stepSize = 0.5
	// Penalties on the square of a weight. Plain words get the greater, so
	// that verbs, which carry over to other servers, do most of the work.
	verbPenalty = 0.5
	wordPenalty = 4
)

// fit is logistic regression by full-batch AdaGrad. Arguments' weights are
// kept from going below zero, so that none can hide another.
//
// The result is the same to the bit on every platform: sums run in slice
// order, only correctly rounded operations are used, and float64 round each
// product stops the compiler from fusing it with an addition.
func fit(examples []example, positive func(kind string) bool) map[string]float64 {
	names, rows := number(examples)
	weights := make([]float64, len(names))
	slopes := make([]float64, len(names))
	squares := make([]float64, len(names))
	for range rounds {
		for id, name := range names {
			slopes[id] = float64(penalty(name) * weights[id])
		}
		for i, row := range rows {
			var logOdds float64
			for _, id := range row {
				logOdds += weights[id]
			}
			miss := sigmoid(logOdds)
			if positive(examples[i].kind) {
				miss--
			}
			for _, id := range row {
				slopes[id] += float64(miss * examples[i].worth)
			}
		}
		for id, slope := range slopes {
			squares[id] += float64(slope * slope)
			weights[id] -= stepSize * slope / math.Sqrt(1+squares[id])
			if isArg(names[id]) {
				weights[id] = max(weights[id], 0)
			}
		}
	}
	byName := make(map[string]float64, len(names))
	for id, name := range names {
		byName[name] = weights[id]
	}
	return byName
}

func penalty(feature string) float64 {
	if isWord(feature) {
		return wordPenalty
	}
	return verbPenalty
}

// number gives each feature an id, and each example the ids of its features.
func number(examples []example) (names []string, rows [][]int) {
	ids := map[string]int{}
	rows = make([][]int, len(examples))
	for i, example := range examples {
		for _, name := range example.features {
			if _, ok := ids[name]; !ok {
				ids[name] = len(names)
				names = append(names, name)
			}
			rows[i] = append(rows[i], ids[name])
		}
	}
	return names, rows
}

// sigmoid takes e^x as (1 + x/1024)^1024, since math.Exp differs in its last
// bit between processors.
func sigmoid(x float64) float64 {
	power := 1 + float64(math.Abs(x)/1024)
	for range 10 {
		power = float64(power * power)
	}
	if x < 0 {
		return 1 / (1 + power)
	}
	return 1 - 1/(1+power)
}
