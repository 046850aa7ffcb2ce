package inbox

import (
	"slices"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// These are the size of the chart's viewBox.
const (
	columns     = 48
	chartHeight = 100.0
)

// A chart is verdicts over time, as stacked bars.
type chart struct {
	Bars     []bar
	Totals   []bar
	From, To time.Time
	// Step is the time that a column covers, and Peak the count of the tallest.
	Step string
	Peak int
}

type bar struct {
	Verdict   record.Verdict
	Word      string
	Count, X  int
	Y, Height float64
}

func chartOf(s sample) (c chart) {
	if s.Count() == 0 {
		return c
	}
	var step time.Duration
	step, c.Step = stepFor(s.To().Sub(s.From()))
	c.To = s.To().Truncate(step).Add(step)
	c.From = c.To.Add(-columns * step)

	// The rare verdicts are at the foot, where their heights can be compared.
	verdicts := [...]record.Verdict{ladder.Blocked, ladder.ApprovalRequired, ladder.Allowed}
	var counts [columns][len(verdicts)]int
	for _, verdict := range verdicts {
		c.Totals = append(c.Totals, bar{Verdict: verdict, Word: wordFor(verdict)})
	}
	for _, d := range s.decisions {
		x, kind := min(max(0, int(d.Time.Sub(c.From)/step)), columns-1), slices.Index(verdicts[:], d.Verdict)
		if kind >= 0 {
			counts[x][kind]++
			c.Totals[kind].Count++
			c.Peak = max(c.Peak, counts[x][0]+counts[x][1]+counts[x][2])
		}
	}
	for x, column := range counts {
		y := chartHeight
		for kind, count := range column {
			if count > 0 {
				height := chartHeight * float64(count) / float64(c.Peak)
				y -= height
				c.Bars = append(c.Bars, bar{verdicts[kind], wordFor(verdicts[kind]), count, x, y, height})
			}
		}
	}
	slices.Reverse(c.Totals)
	return c
}

// stepFor returns the shortest round time at which the columns cover a span.
func stepFor(span time.Duration) (time.Duration, string) {
	const day = 24 * time.Hour
	least := span / (columns - 1)
	for _, unit := range []struct {
		length time.Duration
		name   string
		counts []int
	}{{time.Second, "second", []int{1, 5, 15, 30}}, {time.Minute, "minute", []int{1, 2, 5, 15, 30}}, {time.Hour, "hour", []int{1, 2, 4, 6, 12}}} {
		for _, n := range unit.counts {
			if step := time.Duration(n) * unit.length; step > least {
				return step, plural(n, unit.name)
			}
		}
	}
	days := least/day + 1
	return days * day, plural(int(days), "day")
}
