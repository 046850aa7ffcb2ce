//go:build unix

package server

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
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

// launch returns once the process listens.
func launch(t *testing.T, cmd *exec.Cmd) client {
	log := new(logbook)
	cmd.Stderr = log
	check(t, cmd.Start())
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(log)
		}
	})
	listening := regexp.MustCompile(`msg=listening address=(\S+) `)
	eventually(t, "the address", func() bool { return listening.MatchString(log.String()) })
	return client{t: t, url: "http://" + listening.FindStringSubmatch(log.String())[1], http: &http.Client{}, log: log}
}

// receive keeps the path and body of each request, unless it is down.
func receive(t *testing.T, down *atomic.Bool) (url string, received *logbook) {
	received = new(logbook)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(received, "%s %s\n", r.URL.Path, body)
	}))
	t.Cleanup(web.Close)
	return web.URL, received
}

func TestAWebhookOutlastsTheProcess(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	receiver, received := receive(t, &down)
	config := configFor(t, shop)
	serve := func() (*exec.Cmd, client) {
		cmd := command(t, config, callerToken)
		cmd.Args = append(cmd.Args, "-webhook", receiver+"/a-secret-path", "-url", "https://pdp.example.com")
		cmd.Env = append(cmd.Env, "RUNGS_WEBHOOK_SECRET=whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3")
		return cmd, launch(t, cmd)
	}
	down.Store(true)
	cmd, c := serve()
	id := c.resolve("refund", `{"amount": 300}`).Review
	eventually(t, "a failure", func() bool { return strings.Contains(c.log.String(), "answered 502") })
	check(t, cmd.Process.Signal(syscall.SIGTERM))
	check(t, cmd.Wait())
	if strings.Contains(c.log.String(), "a-secret-path") {
		t.Error("the log has the webhook's URL")
	}

	// An answer at a terminal, while no server runs.
	check(t, exec.CommandContext(t.Context(), programtest.Path(t), "answer", "-store", config.Store, "-by", "dana", "-role", "finance", id, "approve").Run())
	down.Store(false)
	cmd, _ = serve()
	eventually(t, "both messages", func() bool { return strings.Count(received.String(), "\n") == 2 })
	check(t, cmd.Process.Signal(syscall.SIGTERM))
	check(t, cmd.Wait())
	want := regexp.MustCompile(`review\.opened.*"https://pdp\.example\.com/reviews/` + id + `".*\n.*review\.closed.*"approved".*"by":"dana"`)
	if got := received.String(); !want.MatchString(got) || strings.Contains(got, "amount") {
		t.Errorf("the receiver got:\n%s", got)
	}
}

func TestTheProcessExportsByTheStandardVariables(t *testing.T) {
	t.Parallel()
	collector, received := receive(t, new(atomic.Bool))
	cmd := command(t, configFor(t, shop), callerToken)
	cmd.Env = append(cmd.Env, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector, "OTEL_SERVICE_NAME=the-gate")
	const trace = "a-trace-16-bytes"
	launch(t, cmd).send(callerToken, "POST /v1/resolve", action("a", `{}`), "Traceparent", fmt.Sprintf("00-%x-0102030405060708-01", trace)).is(200)
	check(t, cmd.Process.Signal(syscall.SIGTERM))
	check(t, cmd.Wait())
	for _, want := range []string{"/v1/traces", "/v1/metrics", "rungs.decision.duration", "the-gate", trace} {
		if !strings.Contains(received.String(), want) {
			t.Errorf("the collector did not get %s", want)
		}
	}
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
	cmd := command(t, config, callerToken)
	c := launch(t, cmd)
	signal := func(s os.Signal, message string) {
		t.Helper()
		before := strings.Count(c.log.String(), message)
		check(t, cmd.Process.Signal(s))
		eventually(t, message, func() bool { return strings.Count(c.log.String(), message) > before })
	}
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
	connection, err := net.Dial("tcp", strings.TrimPrefix(c.url, "http://"))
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
