package policy_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/severity"
)

const mebibyte = 1 << 20

// allocates fails if f allocates more than limit bytes in all.
func allocates(t *testing.T, limit uint64, f func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	if after.TotalAlloc-before.TotalAlloc > limit {
		t.Errorf("allocated %d bytes, more than %d", after.TotalAlloc-before.TotalAlloc, limit)
	}
}

func skipIfSlow(t *testing.T) {
	if testing.Short() || raceDetector {
		t.Skip("takes several seconds; run it without -short and -race")
	}
}

func padded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func TestPastTheSizeLimit(t *testing.T) {
	text := []byte(padded(`{"zone": "z"}`, 32*mebibyte+1))
	allocates(t, mebibyte, func() {
		if _, err := policy.Parse(text); err == nil || !strings.Contains(err.Error(), "32 MiB") {
			t.Errorf("got %v", err)
		}
	})
	main := "{zone: z, include: [big.json]}"
	p, err := policy.Load(files(map[string]string{"main.yaml": main, "big.json": string(text[:len(text)-len(main)])}), "main.yaml")
	if got := faultsOf(t, p, err).Error(); got != "big.json: the policy is larger than the limit of 32 MiB" {
		t.Errorf("got %s", got)
	}
	if _, err := policy.New(policy.Document{Zone: string(text)}); err == nil || !strings.Contains(err.Error(), "32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAtTheSizeLimit(t *testing.T) {
	skipIfSlow(t)
	text := padded(`{"zone": "z"}`, 32*mebibyte)
	allocates(t, 256*mebibyte, func() { parse(t, text) })
}

func TestPastTheRuleLimit(t *testing.T) {
	rules := "[" + strings.Repeat("{},", 1000) + "]"
	text := "zone: z\npolicies:\n- &p {id: p, rules: " + rules + "}\n" + strings.Repeat("- *p\n", 99) + "- {id: q, rules: [{}]}"
	allocates(t, 96*mebibyte, func() { refused(t, text, "100,000 rules") })

	doc := policy.Document{Zone: "z", Policies: []severity.Policy{{ID: "p", Rules: make([]severity.Rule, 100_001)}}}
	allocates(t, mebibyte, func() {
		if _, err := policy.New(doc); err == nil || !strings.Contains(err.Error(), "100,000 rules") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAtTheRuleLimit(t *testing.T) {
	skipIfSlow(t)
	text := "zone: z\npolicies:\n- id: p\n  rules:\n  - &r {id: r, statement: S., severity: allow}\n" +
		numbered("  - {<<: *r, id: r%d}\n", 99_999)
	allocates(t, 1024*mebibyte, func() {
		if got := len(compiled.Of(parse(t, text)).Enforced.Entries()); got != 100_000 {
			t.Errorf("got %d rules", got)
		}
	})
}

func numbered(format string, count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestAliasesCannotBlowUp(t *testing.T) {
	const params = "zone: z\nactions:\n a:\n  params:\n"
	lists, merges := params+"   l0: &l0 []\n", params+"   m0: &m0 {a: 1}\n"
	for i := range 80 {
		lists += fmt.Sprintf("   l%d: &l%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*l%d,", i), 9))
		merges += fmt.Sprintf("   m%d: &m%[1]d {<<: [*m%d, *m%[2]d]}\n", i+1, i)
	}
	long := params + "   text: &t " + strings.Repeat("x", 50_000) + "\n   many: [" + strings.Repeat("*t,", 1000) + "]"
	for _, text := range []string{lists, merges, long} {
		allocates(t, 4*mebibyte, func() { refused(t, text, "aliases add more than the limit") })
	}
}

func TestDeepValues(t *testing.T) {
	nested := func(depth int) string {
		return `{"zone": "z", "actions": {"a": {"params": {"p": ` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}}}}"
	}
	parse(t, nested(64))
	refused(t, nested(65), "limit of 64")
	refused(t, nested(9000), "limit of 64")
	refused(t, nested(20_000), "depth")
}

func TestManyFaultsStayReadable(t *testing.T) {
	text := "{zone: z, " + strings.Repeat("k", 900) + ": 1, " + numbered("key%d: 1, ", 5000) + "}"
	refused(t, text, "and at least 900 more")
	faults := faultsIn(t, text)
	if len(faults) != 1000 || len(faults.Error()) > 64_000 {
		t.Errorf("got %d faults in %d bytes", len(faults), len(faults.Error()))
	}
	if !slices.IsSortedFunc(faults, func(a, b policy.Fault) int { return a.Column - b.Column }) {
		t.Error("the faults are out of order")
	}
}

// BenchmarkParse loads rules that each have their own action and condition.
func BenchmarkParse(b *testing.B) {
	for _, count := range []int{20, 10_000, 100_000} {
		text := []byte("zone: z\npolicies:\n- id: p\n  rules:\n" + numbered(
			"  - {id: r%d, statement: S., severity: hard_block, actions: [a%[1]d], when: args.amount > %[1]d}\n", count))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := policy.Parse(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
