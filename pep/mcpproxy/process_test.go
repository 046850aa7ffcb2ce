//go:build unix

package mcpproxy

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/pep/internal/programtest"
	"github.com/rungs/rungs/pep/mcpgate"
)

func TestMain(m *testing.M) { programtest.Main(m) }

const filesPolicy = "../../examples/policies/files.yaml"

var reviewID = regexp.MustCompile(`rev-[\w-]+`)

func command(t *testing.T, store string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), programtest.Path(t), append([]string{"mcp", "-policy", filesPolicy, "-store", store}, args...)...)
	cmd.Env = append(os.Environ(), "RUNGS_REVIEWER_TOKEN=otter", "RUNGS_WEBHOOK_SECRET=otter")
	return cmd
}

func TestTheProcessSaysWhyItEnds(t *testing.T) {
	t.Parallel()
	store := "sqlite:" + filepath.Join(t.TempDir(), "rungs.db")
	for want, args := range map[string][]string{
		"cannot start the server":                                  {filepath.Join(t.TempDir(), "absent")},
		"token=.\nrungs: the server has ended: EOF\nexit status 3": {"sh", "-c", `echo "token=$RUNGS_REVIEWER_TOKEN$RUNGS_WEBHOOK_SECRET." >&2; exit 3`},
	} {
		cmd := command(t, store, args...)
		_, err := cmd.StdinPipe() // a client that stays
		check(t, err)
		if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("it ended with %v: %s", err, output)
		}
	}
}

func TestTheRealFilesystemServer(t *testing.T) {
	t.Parallel()
	server := os.Getenv("RUNGS_MCP_FILESYSTEM")
	if server == "" && os.Getenv("RUNGS_REQUIRE_MCP") == "1" {
		t.Fatal("RUNGS_REQUIRE_MCP is 1, but RUNGS_MCP_FILESYSTEM is not set")
	} else if server == "" {
		t.Skip("the real filesystem server is not tested: RUNGS_MCP_FILESYSTEM is not set (source .ci/mcp)")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	check(t, os.CopyFS(root, fstest.MapFS{
		"draft.md": {Data: []byte("DRAFT one")}, "final.md": {Data: []byte("signed")}, ".env": {Data: []byte("KEY=otter")},
	}))
	store := "sqlite:" + filepath.Join(t.TempDir(), "rungs.db")
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: command(t, store, server, root)}, nil)
	check(t, err)

	type args = map[string]any
	call := func(name string, arguments args, isError bool, want string) string {
		t.Helper()
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
		check(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError != isError || !strings.Contains(text, want) {
			t.Fatalf("%s %v: error %v: %s\nwant error %v: %s", name, arguments, result.IsError, text, isError, want)
		}
		return text
	}
	holds := func(path, want string) {
		t.Helper()
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Fatalf("%s holds %q, want %q", path, got, want)
		}
	}
	draft, final, env, moved := root+"/draft.md", root+"/final.md", root+"/.env", root+"/moved.md"

	list, err := client.ListTools(t.Context(), nil)
	check(t, err)
	if len(list.Tools) < 10 || list.Tools[len(list.Tools)-1].Name != mcpgate.DeclareTool {
		t.Errorf("there are %d tools", len(list.Tools))
	}
	call("list_directory", args{"path": root}, false, "draft.md")
	call("get_file_info", args{"path": draft}, false, "size")
	call("read_text_file", args{"path": root + "/absent.md"}, true, "ENOENT")
	call("read_text_file", args{"path": root + "/a/../.env"}, true, "Secrets stay")
	call("read_multiple_files", args{"paths": []string{draft, env}}, true, "Secrets stay")
	call("read_text_file", args{"path": ".env"}, true, "secrets could not be checked")

	// The declaration is checked against what the server returned.
	for path, isDraft := range map[string]bool{draft: true, final: false} {
		call("read_text_file", args{"path": path}, false, "")
		write := args{"path": path, "content": "DRAFT two"}
		refusal := regexp.MustCompile(`cns-[\w-]+`).FindString(call("write_file", write, true, "Is this file a draft?"))
		call(mcpgate.DeclareTool, args{"refusal": refusal, "block": "draft: true"}, false, "retry")
		call("write_file", write, !isDraft, "")
	}
	holds(draft, "DRAFT two")
	holds(final, "signed")

	// Another process answers the review, through the store.
	move := args{"source": draft, "destination": moved}
	review := reviewID.FindString(call("move_file", move, true, "Held for approval."))
	holds(moved, "")
	check(t, exec.Command(programtest.Path(t), "answer", "-store", store, review, "approve").Run())
	call("move_file", move, false, "moved")
	holds(moved, "DRAFT two")
	check(t, client.Close())
}
