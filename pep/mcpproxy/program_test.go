//go:build unix

package mcpproxy

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rungs/rungs/pep/internal/programtest"
)

// fixedServer answers each request with a result that suits the handshake, the list and a call.
const fixedServer = `while read -r line; do
	id=${line#*\"id\":}
	echo '{"jsonrpc":"2.0","id":'"${id%%,*}"',"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},` +
	`"tools":[{"name":"pay"},{"name":"wipe"}],"content":[{"type":"text","text":"It ran."}]}}'
done`

// An installation is a policy and a home folder, for one process after another.
type installation struct {
	t      *testing.T
	folder string
}

func (i installation) save(policy string) {
	file, settled := filepath.Join(i.folder, "policy.yaml"), time.Now().Add(-time.Hour)
	check(i.t, os.WriteFile(file, []byte(policy), 0o600))
	check(i.t, os.Chtimes(file, settled, settled))
}

func (i installation) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(i.t.Context(), programtest.Path(i.t), args...)
	cmd.Dir, cmd.Env = i.folder, []string{"HOME=" + i.folder, "PATH=" + os.Getenv("PATH")}
	return cmd
}

func (i installation) start(flags ...string) (cmd *exec.Cmd, client peer, log *bufio.Reader) {
	cmd = i.command(slices.Concat([]string{"mcp", "-policy", "policy.yaml"}, flags, []string{"sh", "-c", fixedServer})...)
	in, err := cmd.StdinPipe()
	check(i.t, err)
	out, err := cmd.StdoutPipe()
	check(i.t, err)
	logged, err := cmd.StderrPipe()
	check(i.t, err)
	check(i.t, cmd.Start())
	return cmd, peer{i.t, in, bufio.NewReader(out)}, bufio.NewReader(logged)
}

// call starts a proxy for one call of a tool, whose answer must hold want.
func (i installation) call(tool, want string, flags ...string) {
	i.t.Helper()
	cmd, client, _ := i.start(flags...)
	client.say(`"id":1,"method":"tools/call","params":{"name":"` + tool + `"}`)
	client.hear(want)
	check(i.t, client.Close())
	check(i.t, cmd.Wait())
}

func (i installation) reviews() []string {
	listed, err := i.command("reviews", "-json").Output()
	check(i.t, err)
	return reviewID.FindAllString(string(listed), -1)
}

func TestSIGHUPReloadsThePolicy(t *testing.T) {
	t.Parallel()
	i := installation{t, t.TempDir()}
	i.save(`{zone: z, default: allow, policies: [{id: p, rules: [{id: keep, statement: Keep it., severity: hard_block, actions: [wipe]}]}]}`)
	cmd, client, log := i.start()
	reload := func(policy, last string) (logged string) {
		t.Helper()
		i.save(policy)
		check(t, cmd.Process.Signal(syscall.SIGHUP))
		for !strings.Contains(logged, last) {
			line, err := log.ReadString('\n')
			check(t, err)
			logged += line
		}
		return logged
	}
	client.say(`"id":0,"method":"initialize"`)
	client.hear(`"listChanged":true`)

	for _, unfit := range []string{`zone: [`, `{zone: other, default: allow}`} {
		reload(unfit, "the old policy stays")
		client.say(`"id":1,"method":"tools/list"`)
		client.hearWithout("wipe", "pay")
		client.say(`"id":2,"method":"tools/call","params":{"name":"wipe"}`)
		client.hear("Keep it.")
	}

	if logged := reload(`{zone: z, default: allow}`, "reloaded"); !strings.Contains(logged, "keep") {
		t.Errorf("the log does not name the removed rule: %s", logged)
	}
	client.hear("notifications/tools/list_changed")
	client.say(`"id":3,"method":"tools/list"`)
	client.hear("wipe")
	client.say(`"id":4,"method":"tools/call","params":{"name":"wipe"}`)
	client.hear("It ran.")
	check(t, client.Close())
	check(t, cmd.Wait())
}

func TestNoKindIsGuessedWithoutTheFlag(t *testing.T) {
	t.Parallel()
	i := installation{t, t.TempDir()}
	i.save(`{zone: z, policies: [{id: p, rules: [{id: r, statement: Read on., severity: allow, kinds: [read]}]}]}`)
	i.call("list_issues", `"isError":true`)
	i.call("list_issues", "It ran.", "-classify")
}

const allHeld = `{zone: z, default: ask, ask: {behavior: hold}}`

func TestARunningProxysReviewIsAnsweredWithNoFlags(t *testing.T) {
	t.Parallel()
	i := installation{t, t.TempDir()}
	i.save(allHeld)
	cmd, client, _ := i.start()
	const pay = `"id":1,"method":"tools/call","params":{"name":"pay"}`
	client.say(pay)
	client.hear("Held for approval.")
	waiting := i.reviews()
	if len(waiting) != 1 {
		t.Fatalf("the open reviews are %v", waiting)
	}
	check(t, i.command("answer", waiting[0], "approve").Run())
	for _, want := range []string{"It ran.", "Held for approval."} {
		client.say(pay)
		client.hear(want)
	}
	check(t, client.Close())
	check(t, cmd.Wait())
}

func TestAServerOnTheProxysStoreTellsItsWebhook(t *testing.T) {
	t.Parallel()
	i := installation{t, t.TempDir()}
	i.save(allHeld)
	i.call("pay", "Held for approval.", "-store", "sqlite:rungs.db")

	posts := make(chan string, 9)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- string(body)
	}))
	defer receiver.Close()
	server := i.command("serve", "-policy", "policy.yaml", "-store", "sqlite:rungs.db", "-listen", "127.0.0.1:0", "-webhook", receiver.URL)
	server.Env = append(server.Env, "RUNGS_TOKEN="+strings.Repeat("otter", 8), "RUNGS_WEBHOOK_SECRET=whsec_"+strings.Repeat("otter", 8))
	check(t, server.Start())
	for _, want := range []string{`"review.opened"`, `"withdrawn"`} {
		if post := await(t, want, posts); !strings.Contains(post, want) {
			t.Errorf("the webhook got %s, want %s", post, want)
		}
	}
	check(t, server.Process.Signal(syscall.SIGTERM))
	check(t, server.Wait())
}

func TestAReviewLastsAsLongAsItsSession(t *testing.T) {
	t.Parallel()
	i := installation{t, t.TempDir()}
	i.save(allHeld)
	i.call("pay", "Held for approval.")
	if left := i.reviews(); len(left) > 0 {
		t.Fatalf("no call can use an approval of %v", left)
	}

	i.call("pay", "Held for approval.", "-session", "job")
	check(t, i.command("answer", i.reviews()[0], "approve").Run())
	i.call("pay", "Held for approval.")
	i.call("pay", "It ran.", "-session", "job")
	i.call("pay", "Held for approval.", "-session", "job")
}

func TestTheReviewOfACallThatRanOutlastsTheProxy(t *testing.T) {
	t.Parallel()
	i := installation{t, t.TempDir()}
	i.save(`{zone: z, default: allow, ask: {behavior: pass_and_review}, policies: [{id: p, fallback: ask, rules: [
		{id: kind, statement: Be kind., severity: hard_block, actions: [pay], assess: "Is this unkind?"}]}]}`)
	cmd, client, _ := i.start()
	for tries, ran := 0, false; !ran && tries < 9; tries++ {
		client.say(`"id":1,"method":"tools/call","params":{"name":"pay"}`)
		line, err := client.lines.ReadString('\n')
		check(t, err)
		ran = strings.Contains(line, "It ran.")
	}
	check(t, client.Close())
	check(t, cmd.Wait())
	if left := i.reviews(); len(left) != 1 {
		t.Errorf("the open reviews are %v", left)
	}
}
