//go:build unix

package mcpproxy

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// fixedServer answers each request with a result that suits the handshake, the list and a call.
const fixedServer = `while read -r line; do
	id=${line#*\"id\":}
	echo '{"jsonrpc":"2.0","id":'"${id%%,*}"',"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},` +
	`"tools":[{"name":"pay"},{"name":"wipe"}],"content":[{"type":"text","text":"It ran."}]}}'
done`

// An installation is a policy and a store, for one process after another.
type installation struct {
	t      *testing.T
	folder string
}

func (i installation) save(policy string) {
	file, settled := filepath.Join(i.folder, "policy.yaml"), time.Now().Add(-time.Hour)
	check(i.t, os.WriteFile(file, []byte(policy), 0o600))
	check(i.t, os.Chtimes(file, settled, settled))
}

func (i installation) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(i.t.Context(), program(i.t), append([]string{name, "-policy", "policy.yaml", "-store", "sqlite:rungs.db"}, args...)...)
	cmd.Dir = i.folder
	return cmd
}

func (i installation) start(flags ...string) (cmd *exec.Cmd, client peer, log *bufio.Reader) {
	cmd = i.command("mcp", append(flags, "sh", "-c", fixedServer)...)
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

func TestAReviewLastsAsLongAsItsSession(t *testing.T) {
	t.Parallel()
	i := installation{t, t.TempDir()}
	i.save(`{zone: z, default: ask, ask: {behavior: hold}}`)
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
