package classify_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/record"
)

const noGuess = ""

func guess(t testing.TB, name, description string, args ...string) string {
	t.Helper()
	kind, err := classify.New().Classify(t.Context(), call(name, description, args...))
	if err != nil {
		t.Errorf("%.40q: %v", name, err)
	}
	return kind
}

func call(name, description string, args ...string) record.Action {
	action := record.Action{Name: name, Description: description, Args: map[string]any{}}
	for _, arg := range args {
		action.Args[arg] = "x"
	}
	return action
}

func TestNamesAlone(t *testing.T) {
	for want, names := range map[string]string{
		record.Read: `read_file list_directory get_issue search_code web_search describe_table find_customer
			list_merge_requests get_workflow_run board_list tag_get list_deleted_items list_users_and_groups`,
		record.Write: `write_file create_issue board_list_create send_message merge_pull_request mark_all_read
			get_or_create_user search_and_replace search_replace unlock_account rerun_job create_view start_job`,
		record.Delete: `delete_file remove_member drop_table purge_cache board_list_delete list_clear
			get_and_delete_message create_or_delete_label truncate_table wipe_disk`,
		noGuess: `frobnicate frobnicate_status frobnicateURLs settings 123 ___ удалить
			bash shell python sql query run exec execute_sql run_command run_sql_query db_query read_query
			browser_evaluate eval_js call_tool call_tool_read call_tool_write graphql api_request`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := guess(t, name, ""); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestDoubtfulNamesAreNotRead(t *testing.T) {
	for name := range strings.FieldsSeq(`archive_list mcp_archive_list mcp_remove_list flag_as_read start_search
		run_check open_view fetch_and_merge get_and_frobnicate read_and_process check_in check_out checkout
		mcp__search__frobnicate mcp_search_frobnicate mcp__list__deploy list_run_command`) {
		if got := guess(t, name, ""); got == record.Read {
			t.Errorf("%s: got read", name)
		}
	}
}

func TestSpellings(t *testing.T) {
	for verb, want := range map[string]string{"get": record.Read, "update": record.Write, "delete": record.Delete} {
		title, upper := strings.ToUpper(verb[:1])+verb[1:], strings.ToUpper(verb)
		for _, name := range []string{
			verb + "_user", verb + "-user", verb + "User", verb + "URLs", "users." + verb, "users/" + verb + "_v2",
			title + "User", title + " user", "HTTP" + title + "User", "s3:" + title + "Object", upper + "_USER",
			"mcp__my-crm__" + verb + "_user", "mcp__search__" + verb + "User", "mcp__deploy__" + verb + "_user",
			"mcp_crm_" + verb + "_user", "mcp_brave_search_" + verb + "_user", "\ufeff" + verb + "_user\r\n",
		} {
			if got := guess(t, name, ""); got != want {
				t.Errorf("%q: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestDescriptions(t *testing.T) {
	for _, c := range []struct{ name, description, want string }{
		{"git_status", "Shows the working tree status", record.Read},
		{"commit_comments", "List the comments on a commit. See also: delete_comment", record.Read},
		{"weather", "\r\n  Use this tool to get the forecast.\r\nDelete nothing.", record.Read},
		{"tabs", "List, create or close tabs.", record.Write},
		{"settings", "Modifies the settings.", record.Write},
		{"next_message", "Gets the next message and deletes it.", record.Delete},
		{"get_item", "Permanently deletes an item.", record.Delete},
		{"delete_item", "Gets an item. Read-only and safe.", record.Delete},
		{"frobnicate", "Frobnicates a widget.", noGuess},
		{"get_rows", "Run any SQL statement.", noGuess},
		{"bash", "Get the output of a command line.", noGuess},
		{"", "", noGuess},
	} {
		if got := guess(t, c.name, c.description); got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.name, c.description, got, c.want)
		}
	}
}

func TestArguments(t *testing.T) {
	for _, c := range []struct{ name, args, want string }{
		{"list_issues", "owner repo page per_page query", record.Read},
		{"get_country", "country_code", record.Read},
		{"get_rows", "sqlQuery", noGuess},
		{"get_output", "command", noGuess},
		{"fetch", "url method", noGuess},
		{"get_message", "id delete_after", noGuess},
		{"delete_issue", "page per_page query filter read_only dry_run", record.Delete},
		{"frobnicate", "page per_page query filter", noGuess},
		{"frobnicate", "title body content", noGuess},
	} {
		if got := guess(t, c.name, "", strings.Fields(c.args)...); got != c.want {
			t.Errorf("%s(%s): got %q, want %q", c.name, c.args, got, c.want)
		}
	}
}

func FuzzArgumentsOnlyWithdrawRead(f *testing.F) {
	f.Add("delete_file", "", "page,read_only")
	f.Add("get_file", "Gets a file, and\xff", "command,,é")
	f.Add("mcp__", "or", "content")
	f.Add("", "Lists things", "")
	f.Fuzz(func(t *testing.T, name, description, args string) {
		without, with := guess(t, name, description), guess(t, name, description, strings.Split(args, ",")...)
		if with != without && (without != record.Read || with != noGuess) {
			t.Errorf("arguments turned %q into %q", without, with)
		}
	})
}

func manyArgs(n int) []string {
	args := make([]string, n)
	for i := range args {
		args[i] = fmt.Sprint("k", i)
	}
	return args
}

func TestHugeActions(t *testing.T) {
	filler := strings.Repeat("thing_", 1<<18)
	for name, c := range map[string]struct {
		action record.Action
		want   string
	}{
		"name":             {call("get_"+filler+"delete", ""), noGuess},
		"description":      {call("get_user", "Get a "+filler), record.Read},
		"argument name":    {call("get_user", "", filler), record.Read},
		"arguments":        {call("get_user", "", manyArgs(10_000)...), noGuess},
		"delete arguments": {call("delete_user", "", manyArgs(10_000)...), record.Delete},
	} {
		result := testing.AllocsPerRun(1, func() {
			if got, _ := classify.New().Classify(t.Context(), c.action); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		})
		if result > 500 {
			t.Errorf("%s: %v allocations", name, result)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if kind, err := classify.New().Classify(ctx, call("get_user", "")); kind != noGuess || !errors.Is(err, context.Canceled) {
		t.Errorf("got %q, %v", kind, err)
	}
}

func TestConcurrentUse(t *testing.T) {
	classifier, action := classify.New(), call("get_user", "Get a user.", "id", "fields")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if kind, err := classifier.Classify(t.Context(), action); kind != record.Read || err != nil {
				t.Errorf("got %q, %v", kind, err)
			}
		})
	}
	group.Wait()
}

func TestWeightsAreSmall(t *testing.T) {
	info, err := os.Stat("weights.txt")
	if err != nil {
		t.Fatal(err)
	}
	if info.Size() >= 200_000 {
		t.Errorf("the weights take %d bytes", info.Size())
	}
}

func BenchmarkNewAndClassify(b *testing.B) {
	for _, c := range []struct {
		name   string
		action record.Action
	}{
		{"hook", call("mcp__github__list_issues", "", "owner", "repo", "page")},
		{"described", call("list_issues", "List the issues in a repository, newest first.", "owner", "repo", "page")},
		{"huge", call("list_issues", "List "+strings.Repeat("thing ", 1<<20), manyArgs(100_000)...)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := classify.New().Classify(b.Context(), c.action); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
