package main

import (
	"runtime"
	"slices"
	"time"
)

const (
	passes = 15
	// passTime is long enough for a pass to pay for its own garbage.
	passTime = 150 * time.Millisecond
)

// race times each function in interleaved passes, so that a change in the
// machine's speed falls on all alike. It returns their medians, in microseconds
// a call. Each function is given ever higher numbers.
func race(functions ...func(call int)) []float64 {
	times, calls := make([][]float64, len(functions)), make([]int, len(functions))
	for range passes {
		for i, f := range functions {
			runtime.GC()
			began, made := time.Now(), 0
			for batch := 1; time.Since(began) < passTime; batch = min(2*batch, 1+made/8) {
				for range batch {
					f(calls[i] + made)
					made++
				}
			}
			times[i] = append(times[i], float64(time.Since(began))/float64(made)/1e3)
			calls[i] += made
		}
	}
	medians := make([]float64, len(functions))
	for i := range times {
		medians[i] = median(times[i])
	}
	return medians
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func (d decider) inTurn(call int) { d(call % requestCount) }

// liveHeap returns the bytes in use, after collections that also empty the pools.
func liveHeap() float64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// cost returns the seconds that load takes, and the megabytes that its result keeps.
func cost[T any](load func() T) (seconds, megabytes float64) {
	before, began := liveHeap(), time.Now()
	loaded := load()
	seconds = time.Since(began).Seconds()
	megabytes = (liveHeap() - before) / 1e6
	runtime.KeepAlive(loaded)
	return seconds, megabytes
}
