package main

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

func TestBadLinesAreBlockedAndTheRestGoOn(t *testing.T) {
	lines := []struct{ text, fault string }{
		{"\ufeff" + pay("1"), ""},
		{"not JSON\n", "one JSON object on each line"},
		{pay(`1,"amount":2`), `line 3: malformed action: args is given the key "amount" twice`},
		{" \r\n\n" + strings.Replace(pay("1"), "\n", "\r\n", 1), ""},
		{`{"name":"pay"}` + "\n", "line 7: malformed action: principal.id"},
		{"null\n", "line 8: "},
		{`{"title":"pay"}` + "\n", "title"},
		{pay("\"\xff\""), "UTF-8"},
		{"\ufeff" + strings.TrimSpace(pay("1")), ""},
	}
	var input string
	for _, l := range lines {
		input += l.text
	}
	got := rungs(t, input, "decide", write(t, "p.yaml", capPolicy)).expect(exitOK, "rungs: line 2: ").decisions()
	if len(got) != len(lines) {
		t.Fatalf("%d decisions for %d lines", len(got), len(lines))
	}
	for i, l := range lines {
		if d := got[i]; d.Proceed() != (l.fault == "") || !strings.Contains(d.Reason, l.fault) || l.fault != "" && d.Verdict != ladder.Blocked {
			t.Errorf("%q: %s, %q; want the fault %q", l.text, d.Verdict, d.Reason, l.fault)
		}
	}
}

func TestALineThatIsTooLong(t *testing.T) {
	input := strings.Repeat("x", maxLine) + "\n" + pay("1")
	got := rungs(t, input, "decide", write(t, "p.yaml", capPolicy)).expect(exitOK, "line 1: it is longer than the limit").decisions()
	if len(got) != 2 || got[0].Verdict != ladder.Blocked || !got[1].Proceed() {
		t.Errorf("got %+v", got)
	}
}

func TestEachLineIsAnsweredAsItArrives(t *testing.T) {
	stdin, actions := io.Pipe()
	decisions, stdout := io.Pipe()
	code, policy := make(chan int), write(t, "p.yaml", capPolicy)
	go func() { code <- run(t.Context(), []string{"decide", policy}, stdin, stdout, io.Discard) }()
	answers := bufio.NewReader(decisions)
	for amount, verdict := range map[string]string{"1": "allowed", "101": "blocked"} {
		if _, err := io.WriteString(actions, pay(amount)); err != nil {
			t.Fatal(err)
		}
		if answer, err := answers.ReadString('\n'); !strings.Contains(answer, `"verdict":"`+verdict) {
			t.Errorf("%s: %s, %v", amount, answer, err)
		}
	}
	decisions.Close()
	if _, err := io.WriteString(actions, pay("1")); err != nil || <-code != exitTrouble {
		t.Errorf("a decision that could not be written was no failure: %v", err)
	}
}

func TestAFailedReadIsNotTheEnd(t *testing.T) {
	stdin := io.MultiReader(strings.NewReader(pay("1")), iotest.ErrReader(errors.New("gone")))
	if code := run(t.Context(), []string{"decide", write(t, "p.yaml", capPolicy)}, stdin, io.Discard, io.Discard); code != exitTrouble {
		t.Errorf("exit code %d", code)
	}
}

func TestDecideStandsInForTheHost(t *testing.T) {
	const refund = `{"name":"refund","principal":{"id":"me","roles":["support"]},"args":{"order_id":"A","amount":5,"iban":"XX00"},"set_by":{"iban":"person"}}`
	rungs(t, refund, "decide", shopPolicy).expect(exitOK, `the check "eligible"`, `the update "quoteFee"`, "random key",
		`"verdict":"blocked"`, `"rule":"eligible"`, `"action_digest":"hmac-sha256:`)

	key := write(t, "digest.key", "sixteen bytes or more\n")
	digest := func() string {
		r, err := rungs(t, refund, "decide", "-digest-key", key, shopPolicy).decisions()[0].Record.Open()
		if err != nil {
			t.Fatal(err)
		}
		return r.ActionDigest
	}
	if first, second := digest(), digest(); first != second {
		t.Errorf("one key gave the digests %s and %s", first, second)
	}
}

func TestDecideFlags(t *testing.T) {
	policy := write(t, "p.yaml", capPolicy)
	rungs(t, pay("9007199254740993"), "decide", policy, "-now", "2024-05-15T15:00:00-05:00").
		expect(exitOK, `"time":"2024-05-15T20:00:00Z"`, `"amount":9007199254740993`).without("whole_action")
	rungs(t, "", "decide", "-now", "2024-05-15", policy).expect(exitTrouble, "with its zone")
	rungs(t, "", "decide", "-home", "/home/me", policy).expect(exitTrouble, "-builtin")
	rungs(t, "", "decide", "-key", policy, policy).expect(exitTrouble, "no unencrypted P-256 key")
	rungs(t, pay("1"), "decide", write(t, "p.yaml", "zoen: z")).expect(exitTrouble, "zoen").without("verdict")
}

const (
	homePolicy = `
zone: laptop
default: allow
policies:
  - id: p
    rules:
      - {id: home, statement: Not there., severity: hard_block, kinds: [delete], when: 'effect.resource == "/home/me/notes"'}
`
	removal = `{"name":"Bash","principal":{"id":"me"},"args":{"command":"rm ~/notes"}}`
)

func TestDecideWithTheBuiltins(t *testing.T) {
	policy := write(t, "p.yaml", homePolicy)
	rungs(t, removal, "decide", "-builtin", "-home", "/home/me", policy).expect(exitOK, `"verdict":"blocked"`, `"rule":"home"`)
	rungs(t, removal, "decide", "-builtin", "-home", "/home/you", policy).expect(exitOK, `"verdict":"allowed"`)
	rungs(t, removal, "decide", policy).expect(exitOK, "without -builtin", `"verdict":"blocked"`)
}

// newKey returns the files of a new signing key and of its key set.
func newKey(t *testing.T) (key, keySet string) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		t.Fatal(err)
	}
	key = write(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})))
	return key, write(t, "keys.json", rungs(t, "", "jwks", key).expect(exitOK).stdout)
}

func TestASignedVerdictOpensTheTool(t *testing.T) {
	key, keySet := newKey(t)
	decision := rungs(t, pay("5"), "decide", "-key", key, write(t, "p.yaml", capPolicy)).decisions()[0]
	verifier, err := readVerifier(keySet, "till")
	if err != nil {
		t.Fatal(err)
	}
	call := record.Action{Name: "pay", Principal: record.Principal{ID: "me"}, Args: map[string]any{"amount": 5}}
	if err := verifier.Verify(t.Context(), decision.SignedVerdict, call); err != nil {
		t.Error(err)
	}
}
