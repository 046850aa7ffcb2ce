//go:build unix

package server

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/rungs/rungs/pep/internal/programtest"
)

func TestMain(m *testing.M) { programtest.Main(m) }

func command(t *testing.T, c Config, token string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), programtest.Path(t), "serve", "-policy", c.Policy, "-store", c.Store, "-directory", c.Directory, "-listen", "127.0.0.1:0")
	cmd.Env = []string{"RUNGS_TOKEN=" + token, "RUNGS_REVIEWER_TOKEN=" + reviewerToken}
	return cmd
}

func TestTheProcessNeedsAToken(t *testing.T) {
	t.Parallel()
	if output, err := command(t, configFor(t, shop), "").CombinedOutput(); err == nil || !strings.Contains(string(output), "RUNGS_TOKEN") {
		t.Errorf("it ended with %v: %s", err, output)
	}
}

func TestTheProcessReloadsAndStops(t *testing.T) {
	t.Parallel()
	const admins = `{zone: z, targets: {admins: {roles: [admin]}}, policies: [{id: p, rules: [
		{id: r, statement: Admins may., severity: allow, targets: [admins], actions: [%s]}]}]}`
	config := configFor(t, fmt.Sprintf(admins, "a"))
	config.Directory = write(t, config.Policy+".json", `{"ana": {"roles": ["admin"]}}`)
	c := client{t: t, http: &http.Client{}, log: new(logbook)}
	cmd := command(t, config, callerToken)
	cmd.Stderr = c.log
	check(t, cmd.Start())
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(c.log)
		}
	})
	signal := func(s os.Signal, message string) {
		t.Helper()
		before := strings.Count(c.log.String(), message)
		check(t, cmd.Process.Signal(s))
		eventually(t, message, func() bool { return strings.Count(c.log.String(), message) > before })
	}
	listening := regexp.MustCompile(`msg=listening address=(\S+) `)
	eventually(t, "the address", func() bool { return listening.MatchString(c.log.String()) })
	address := listening.FindStringSubmatch(c.log.String())[1]
	c.url = "http://" + address
	wantNext(t, c.resolve("a", `{}`), "run")

	write(t, config.Policy, fmt.Sprintf(admins, "b"))
	signal(syscall.SIGHUP, "msg=reloaded")
	wantNext(t, c.resolve("a", `{}`), "refuse")
	c.review("GET /v1/journal", "").is(200, "SIGHUP")

	for _, files := range [][2]string{{"zone: [", `{}`}, {"", `{}`}, {"zone: other", `{}`}, {"zone: z", `{`}} {
		write(t, config.Policy, files[0])
		write(t, config.Directory, files[1])
		signal(syscall.SIGHUP, "reload failed")
		wantNext(t, c.resolve("b", `{}`), "run")
	}

	// The server asks for the body once the request is being handled.
	connection, err := net.Dial("tcp", address)
	check(t, err)
	defer connection.Close()
	body, replies := action("b", `{}`), bufio.NewReader(connection)
	fmt.Fprintf(connection, "POST /v1/resolve HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", callerToken, len(body))
	expect := func(status int) {
		t.Helper()
		reply, err := http.ReadResponse(replies, nil)
		check(t, err)
		reply.Body.Close()
		if reply.StatusCode != status {
			t.Fatalf("status %d, want %d", reply.StatusCode, status)
		}
	}
	expect(http.StatusContinue)
	signal(syscall.SIGTERM, "msg=stopping")
	fmt.Fprint(connection, body)
	expect(http.StatusOK)
	check(t, cmd.Wait())
}
