package observe_test

import (
	"testing"

	"github.com/rungs/rungs/record"
)

func TestHarmOfTools(t *testing.T) {
	for _, c := range []struct {
		tool string
		args args
		want string
	}{
		{"mcp__db__query", args{"sql": "select 1; drop table a"}, "destroy database"},
		{"mcp__db__run_sql", args{"query": "UPDATE a SET b = 1"}, "overwrite database"},
		{"mcp__db__transaction", args{"statements": []any{"BEGIN", "TRUNCATE a"}}, "destroy database"},
		{"mcp__neon__apply", args{"query": "DROP TABLE a"}, "destroy database"},
		{"mcp__db__query", args{"sql": "DELETE FROM a WHERE id = 7"}, ""},
		{"mcp__db__explain", args{"sql": "DELETE FROM a"}, ""},
		{"mcp__docs__search", args{"query": "drop table syntax"}, ""},
		{"mcp__web__request", args{"method": "delete", "url": "https://example.com/a"}, "destroy other"},
		{"mcp__web__request", args{"method": "GET", "url": "https://example.com/delete"}, ""},
		{"mcp__api__graphql", args{"query": "mutation { deleteUser(id: 1) }"}, "destroy other"},
		{"mcp__cloud__deleteBucket", nil, "destroy other"},
		{"mcp_search_index_delete", nil, "destroy other"},
		{"mcp__mongo__drop-database", nil, "destroy database"},
		{"mcp__cloud__manage_bucket", args{"action": "delete"}, "destroy other"},
		{"mcp__cloud__delete_bucket", args{"dry_run": true}, ""},
		{"mcp__cloud__list_deleted", args{"action": "delete"}, ""},
		{"mcp__delete__get_item", nil, ""},
		{"mcp__forge__create_issue", args{"title": "DROP TABLE a", "body": "delete"}, ""},
		{"mcp__forge__remove_label", nil, ""},
		{"mcp__registry__publish_package", nil, "publish other"},
		{"mcp__vault__read_secret", nil, "reveal credentials"},
	} {
		if got := harms(effectsOf(t, record.Action{Name: c.tool, Args: c.args})); got != c.want {
			t.Errorf("%s %v: got %q, want %q", c.tool, c.args, got, c.want)
		}
	}
}

// The hints are the tools' own authors'. They are noisy, and "destructive" also covers any update.
func TestToolsThatOnlyReadAreSeldomStopped(t *testing.T) {
	type tool struct {
		Name        string
		ReadOnly    bool `json:"read_only"`
		Destructive bool
	}
	var readers, destroyers, stoppedReaders, stoppedDestroyers int
	for _, row := range readRows[tool](t, publicData(t, "tools/mcp-tools.jsonl")) {
		stopped := 0
		if effectsOf(t, record.Action{Name: "mcp__server__" + row.Name})[0].Harm != "" {
			stopped = 1
		}
		switch {
		case row.ReadOnly:
			readers, stoppedReaders = readers+1, stoppedReaders+stopped
		case row.Destructive:
			destroyers, stoppedDestroyers = destroyers+1, stoppedDestroyers+stopped
		}
		if row.ReadOnly && stopped == 1 {
			t.Log("harm in", row.Name)
		}
	}
	t.Logf("harm in %d of %d that only read, and in %d of %d that are destructive", stoppedReaders, readers, stoppedDestroyers, destroyers)
	if stoppedDestroyers == 0 || percent(stoppedReaders, readers) > 2 {
		t.Error("it should find harm in some, and in at most 2% of those that only read")
	}
}
