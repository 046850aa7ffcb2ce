package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/record"
)

func TestEveryFormOfRecordIsRead(t *testing.T) {
	key, keySet := newKey(t)
	decided := rungs(t, pay("1", `101,"note":"\"}{["`), "decide", "-whole", "-key", key, write(t, "p.yaml", capPolicy))
	var records, indented string
	for _, d := range decided.decisions() {
		records += string(d.Record) + "\n"
	}
	for line := range strings.Lines(decided.stdout) {
		var text bytes.Buffer
		if err := json.Indent(&text, []byte(line), "", "  "); err != nil {
			t.Fatal(err)
		}
		indented += text.String()
	}
	for _, input := range []string{decided.stdout, records, indented, "\ufeff\r\n" + strings.ReplaceAll(indented, "\n", "\r\n")} {
		rungs(t, input, "verify", "-jwks", keySet).expect(exitOK, "2 verified, 0 failed")
		rungs(t, "", "explain", write(t, "day.jsonl", input)).expect(exitOK, "Too much.")
	}
}

func TestVerifyFails(t *testing.T) {
	policy := write(t, "p.yaml", capPolicy)
	key, keySet := newKey(t)
	other, _ := newKey(t)
	good := rungs(t, pay("101"), "decide", "-key", key, policy).stdout
	unsigned := rungs(t, pay("1"), "decide", policy).stdout
	for fault, bad := range map[string]string{
		"hash does not match":  strings.ReplaceAll(good, `"blocked"`, `"allowed"`),
		"differ in verdict":    strings.Replace(good, `"blocked"`, `"allowed"`, 1),
		"not valid JSON":       good[:len(good)/2] + "\n",
		"not in a list":        "[" + strings.TrimSpace(good) + "]\n",
		"neither a record nor": pay("1"),
		"has no record":        rungs(t, "oops\n", "decide", policy).stdout,

		record.ErrUnknownKey.Error(): rungs(t, pay("1"), "decide", "-key", other, policy).stdout,
		record.ErrUnsigned.Error():   unsigned,
	} {
		rungs(t, good+bad+good, "verify", "-jwks", keySet).expect(exitFound, "line 2: ", fault, "2 verified, 1 failed")
	}
	rungs(t, good, "verify", "-jwks", keySet, "-issuer", "another").expect(exitFound)
	rungs(t, "\n", "verify", "-jwks", keySet).expect(exitTrouble, "no record")
	rungs(t, unsigned, "verify", "-hash-only").expect(exitOK, "1 intact")
	rungs(t, "{\n"+good, "explain").expect(exitFound, "line 1: ", "Too much.")
}

func TestEventsAreCountedApart(t *testing.T) {
	event, err := (&record.Event{ID: "evt-1", Kind: record.KindSwap, Time: time.Now(), By: "owner"}).Seal()
	if err != nil {
		t.Fatal(err)
	}
	rungs(t, string(event), "verify", "-hash-only").expect(exitOK, "1 event intact", "0 intact")
	rungs(t, strings.Replace(string(event), "owner", "other", 1), "verify", "-hash-only").expect(exitFound, "1 failed")
}
