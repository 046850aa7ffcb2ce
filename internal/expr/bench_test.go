package expr

import (
	"encoding/json"
	"fmt"
	"runtime"
	"testing"
)

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkLoad10000(b *testing.B) {
	for name, format := range map[string]string{
		"literals differ": `args.amount > %d && (args.path.startsWith("/a/%[1]d") || args.tier in ["a","b"])`,
		"fields differ":   `args.amount%d > 1 && (args.path.startsWith("/a/%[1]d") || args.tier in ["a","b"])`,
	} {
		load := func() []*Expr {
			env, loaded := NewEnv(nil), make([]*Expr, 10_000)
			for i := range loaded {
				loaded[i] = condition(b, env, fmt.Sprintf(format, i))
			}
			env.Trim()
			return loaded
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				load()
			}
			before := liveHeap()
			loaded := load()
			b.ReportMetric((liveHeap()-before)/float64(len(loaded)), "kept-B/condition")
			runtime.KeepAlive(loaded)
		})
	}
}

func BenchmarkFlat100(b *testing.B) {
	env, in := NewEnv(nil), &Input{Args: object{"text": "a short note that mentions x50 and no more", "n": 1}}
	var conditions []*Expr
	for i := range 100 {
		conditions = append(conditions, condition(b, env, fmt.Sprintf(`args.text.contains("x%d")`, i)))
	}
	for b.Loop() {
		for _, x := range conditions {
			x.Test(in)
		}
	}
}

func BenchmarkAmountAndPath100(b *testing.B) {
	for name, amount := range map[string]any{"int": 500, "text": json.Number("500.25")} {
		env, in := NewEnv(nil), &Input{Args: object{"path": "/srv/app/reports/2027/summary.txt", "amount": amount}}
		var conditions []*Expr
		for i := range 100 {
			conditions = append(conditions, condition(b, env, fmt.Sprintf(`args.amount > %d && args.path.contains("/x%[1]d/")`, i)))
		}
		testAll := func(b *testing.B) {
			for b.Loop() {
				if in.Cache != nil {
					in.Cache.Reset()
				}
				for _, x := range conditions {
					x.Test(in)
				}
			}
		}
		b.Run(name, testAll)
		in.Cache = &ArgCache{}
		b.Run(name+" cached", testAll)
	}
}

func BenchmarkAll(b *testing.B) {
	x := condition(b, NewEnv(nil), `args.items.all(i, i.qty > 0)`)
	for _, length := range []int{10_000, 100_000} {
		for name, item := range map[string]object{"whole": {"qty": 1}, "lacking": {}} {
			in := longList(length, item)
			b.Run(fmt.Sprint(name, length), func(b *testing.B) {
				for b.Loop() {
					x.Test(in)
				}
			})
		}
	}
}

func BenchmarkReachingTheLimit(b *testing.B) {
	x, in := condition(b, NewEnv(nil), `args.items.all(a, args.items.all(b, a == b))`), longList(100_000, 1)
	for b.Loop() {
		x.Test(in)
	}
}
