package docs_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/rungs/rungs/"

func TestImportsPointDownTheArchitecturesTable(t *testing.T) {
	rows := map[string]int{}
	table, _, _ := strings.Cut(read(t, "docs/architecture.md"), "## ")
	for i, row := range regexp.MustCompile("(?m)^\\| (`.*?`) \\|").FindAllStringSubmatch(table, -1) {
		for name := range strings.SplitSeq(row[1], ", ") {
			rows[strings.Trim(name, "`")] = i + 1
		}
	}
	// A package that the table leaves out belongs to the nearest above it in the tree.
	rowOf := func(name string) int {
		for rows[name] == 0 && strings.Contains(name, "/") {
			name = name[:strings.LastIndex(name, "/")]
		}
		return rows[name]
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil || len(rows) < 10 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(listing), module, "")) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if to := rowOf(imported); to != 0 && to < rowOf(names[0]) {
				t.Errorf("%s imports %s, which is above it", names[0], imported)
			}
			if strings.Contains(imported, "cel-go") && names[0] != "internal/expr" {
				t.Errorf("%s imports %s", names[0], imported)
			}
		}
	}
	if linked, err := exec.Command("go", "list", "-deps", module+"record").Output(); err != nil || strings.Contains(string(linked), "cel-go") {
		t.Errorf("record links CEL, or cannot be listed: %v", err)
	}
}
