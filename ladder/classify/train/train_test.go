package main

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rungs/rungs/record"
)

func dataFolder(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("RUNGS_DATA")
	if folder == "" {
		t.Skip("skipped: RUNGS_DATA does not name the data folder")
	}
	return folder
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestRebuildsTheWeights(t *testing.T) {
	rebuilt := filepath.Join(t.TempDir(), "weights.txt")
	if err := run([]string{"-o", rebuilt, dataFolder(t)}, io.Discard); err != nil {
		t.Fatal(err)
	}
	if readText(t, rebuilt) != readText(t, "../weights.txt") {
		t.Error("weights.txt is not what the trainer writes")
	}
}

func TestTheManualHasTheScores(t *testing.T) {
	folder := dataFolder(t)
	if raceDetector {
		t.Skip("skipped: training once for each server is slow under the race detector")
	}
	var tables strings.Builder
	if err := run([]string{"-score", folder}, &tables); err != nil {
		t.Fatal(err)
	}
	manual := readText(t, "../../../docs/classifier.md")
	for table := range strings.SplitSeq(tables.String(), "\n\n") {
		if !strings.Contains(manual, table) {
			t.Errorf("docs/classifier.md lacks this table:\n%s", table)
		}
	}
}

// Two servers disagree about one verb, so a guess that saw only the other
// server is always wrong.
func TestAServerIsLeftOutOfItsOwnTraining(t *testing.T) {
	var data dataset
	for range 50 {
		data.tools = append(data.tools,
			mcpTool{Server: "a", Name: "check_item", ReadOnly: true},
			mcpTool{Server: "b", Name: "check_item"})
	}
	want := tally{tools: 100, guesses: 100, right: 0, changing: 50, calledRead: 50}
	if got := count(crossValidate(data), whole); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFitFindsTheOdds(t *testing.T) {
	weights := fit([]example{
		{[]string{"bias"}, record.Write, 3000},
		{[]string{"bias"}, record.Read, 1000},
		{[]string{"arg:page"}, record.Read, 1000},
	}, func(kind string) bool { return kind != record.Read })
	if math.Abs(weights["bias"]-math.Log(3)) > 0.01 || weights["arg:page"] != 0 {
		t.Errorf("got %v, want log 3 for bias and no pull towards read for the argument", weights)
	}
}

func TestLoad(t *testing.T) {
	const row = `{"server": "a", "name": "get_item", "read_only": true}`
	for tools, wantErr := range map[string]string{
		"\ufeff" + row + "\r\n\r\n":               "",
		row + "\n{":                               "mcp-tools.jsonl:2: unexpected end",
		`{"server": "a", "name": "get_item"}`:     "mcp-tools.jsonl:1: no read_only",
		`{"name": "get_item", "read_only": true}`: "mcp-tools.jsonl:1: no server",
		"\n": "has no rows",
	} {
		data, err := load(fstest.MapFS{
			"tools/mcp-tools.jsonl":   {Data: []byte(tools)},
			"tools/iam-actions.jsonl": {Data: []byte(`{"name": "GetItem", "access_level": "Read"}`)},
		})
		switch {
		case wantErr == "" && (err != nil || len(data.tools) != 1 || !data.tools[0].ReadOnly):
			t.Errorf("%q: got %+v, %v", tools, data, err)
		case wantErr != "" && (err == nil || !strings.Contains(err.Error(), wantErr)):
			t.Errorf("%q: got %v, want %q", tools, err, wantErr)
		}
	}
}
