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
		if rowOf(names[0]) == 0 && len(names) > 1 {
			t.Errorf("the table leaves out %s", names[0])
		}
		for _, imported := range names[1:] {
			if to := rowOf(imported); to != 0 && to < rowOf(names[0]) {
				t.Errorf("%s imports %s, which is above it", names[0], imported)
			}
			if strings.Contains(imported, "cel-go") && names[0] != "internal/expr" {
				t.Errorf("%s imports %s", names[0], imported)
			}
		}
	}
}

// The programs share the library's module, so only this keeps their dependencies out of it.
func TestTheLibraryLinksNoDriverSDKOrTelemetry(t *testing.T) {
	const heavy = `modernc\.org|jackc|modelcontextprotocol|oauth2|opentelemetry|prometheus|grpc|rungs/(pep|cmd)/`
	for name, unwanted := range map[string]string{
		"ladder": heavy + `|database/sql\n`, "ladder/store/sqlstore": heavy, "ladder/observe": heavy, "ladder/classify": heavy,
		"severity": heavy, "guards": heavy, "declare": heavy, "record": heavy + "|cel-go",
		"pep/mcpgate": `modernc\.org|jackc`,
	} {
		linked, err := exec.Command("go", "list", "-deps", module+name).Output()
		if found := regexp.MustCompile(`.*(` + unwanted + `).*`).Find(linked); err != nil || found != nil {
			t.Errorf("%s links %s, or cannot be listed: %v", name, found, err)
		}
	}
}
