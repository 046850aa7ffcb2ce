package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
)

// The writes are an agent's recorded calls in tau-bench. Which rules each
// breaks is model-labelled.
func TestAirlineOnRecordedWrites(t *testing.T) {
	folder := os.Getenv("RUNGS_DATA")
	if folder == "" {
		t.Skip("skipped: RUNGS_DATA does not name the folder of public data")
	}
	data, err := os.ReadFile(filepath.Join(folder, "airline", "writes.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var (
		actions strings.Builder
		broken  [][]string
	)
	for line := range strings.Lines(string(data)) {
		var row struct {
			Action json.RawMessage
			Broken []string
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		actions.WriteString(string(row.Action) + "\n")
		broken = append(broken, slices.Sorted(slices.Values(row.Broken)))
	}

	decisions := rungs(t, actions.String(), "decide", "-now", "2024-05-15T15:00:00-05:00", "../../examples/policies/airline.yaml").expect(exitOK).decisions()
	if len(decisions) != len(broken) {
		t.Fatalf("%d decisions for %d writes", len(decisions), len(broken))
	}
	verdicts := map[string]int{}
	for i, d := range decisions {
		r, err := d.Record.Open()
		if err != nil {
			t.Fatalf("line %d: %v: %s", i+1, err, d.Reason)
		}
		cited := slices.Sorted(slices.Values(r.CitedEntryIDs))
		if !slices.Equal(cited, broken[i]) || d.Proceed() != (len(cited) == 0) || len(r.Undecided) > 0 {
			t.Errorf("line %d: %s, citing %v with %v undecided; it breaks %v", i+1, d.Verdict, cited, r.Undecided, broken[i])
		}
		verdicts[string(d.Verdict)]++
	}
	if blocked, allowed := verdicts[string(ladder.Blocked)], verdicts[string(ladder.Allowed)]; blocked != 97 || allowed != 153 {
		t.Errorf("%d blocked and %d allowed, want 97 and 153", blocked, allowed)
	}
}
