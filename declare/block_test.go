package declare_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/internal/jsonvalue"
)

type object = map[string]any

// fenced lets a test write apostrophes for the backticks of a fence.
func fenced(reply string) string { return strings.ReplaceAll(reply, "'''", "```") }

var readable = map[string]string{
	"plain":              "'''openlatch-declare\nok: true\nn: 85\n'''",
	"among prose":        "I checked.\n\n'''sh\nls\n'''\n'''openlatch-declare\nok: true\nn: 85\n'''\nThat was the '''openlatch-declare''' block.\n'''json\n{}\n'''",
	"after prose":        "Here it is: '''openlatch-declare\nok: true\nn: 85'''",
	"indented":           "1. Done:\n    '''openlatch-declare\n    ok: true\n    n: 85\n    '''",
	"indented with tabs": "\t'''openlatch-declare\n\tok: true\n\tn: 85\n\t'''",
	"quoted":             "> '''openlatch-declare\n> ok: true\n>\n> n: 85\n> '''",
	"in a longer fence":  "''''''openlatch-declare\nok: true # '''\nn: 85\n''''''",
	"inside another":     "`'''markdown\n'''openlatch-declare\nok: true\nn: 85\n'''\n`'''",
	"with tildes":        "~~~ OpenLatch-Declare \nok: TRUE\nn: 85\n~~~",
	"in CRLF":            "\ufeff'''openlatch-declare\r\nok: true\r\n\r\nn: 85\r\n'''\r\n",
	"in JSON":            "'''openlatch-declare\n{\n\t\"ok\":true,\n\t\"n\":85\n}\n'''",
	"in JSON on a line":  `'''openlatch-declare {"ok": true, "n": 85}'''`,
	"the last of two":    "'''openlatch-declare\nok: false\n'''\n'''openlatch-declare\nok: true\nn: 85\n'''",
}

var unreadable = map[string]string{
	"no block":            "ok: true",
	"another tag":         "'''openlatch-declared\nok: true\n'''",
	"cut short":           "'''openlatch-declare\nok: true\nn: 8",
	"the last is cut":     "'''openlatch-declare\nok: true\n'''\n'''openlatch-declare\nok: fal",
	"the last is broken":  "'''openlatch-declare\nok: true\n'''\n'''openlatch-declare\nok: [\n'''",
	"no map":              "'''openlatch-declare\n- ok: true\n'''",
	"empty":               "'''openlatch-declare\n'''",
	"said both ways":      "'''openlatch-declare\nok: false\nok: true\nok: true\n'''",
	"taken back":          "'''openlatch-declare\nok: true\n---\nok: false\n'''",
	"an alias":            "'''openlatch-declare\na: &a true\nok: *a\n'''",
	"a tag":               "'''openlatch-declare\nok: !not true\n'''",
	"far too long":        "'''openlatch-declare\nok: true\n" + strings.Repeat("# and so on\n", 10_000) + "'''",
	"nested far too deep": "'''openlatch-declare\nok: " + strings.Repeat("[", 50_000) + "\n'''",
}

func TestRead(t *testing.T) {
	for name, reply := range readable {
		if diff := cmp.Diff(object{"ok": true, "n": json.Number("85")}, declare.Read(fenced(reply))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	for name, reply := range unreadable {
		if got := declare.Read(fenced(reply))["ok"]; got != nil {
			t.Errorf("%s: read as %v", name, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, replies := range []map[string]string{readable, unreadable} {
		for _, reply := range replies {
			if len(reply) < 1000 {
				f.Add(fenced(reply))
			}
		}
	}
	f.Fuzz(func(t *testing.T, reply string) {
		content, lower := declare.Read(reply), strings.ToLower(reply)
		if content != nil && !strings.Contains(lower, "latch-declare") {
			t.Errorf("read %v where there is no block", content)
		}
		if _, err := jsonvalue.Normalize(content); err != nil {
			t.Errorf("the content is %v", err)
		}
		for key, value := range content {
			if value == true && !strings.Contains(lower, "true") {
				t.Errorf("%q is true, which the reply never says", key)
			}
		}
		// Whatever came before, the last block is the one that counts.
		if got := declare.Read(reply + fenced("\n'''openlatch-declare\nok: false\n'''")); !cmp.Equal(got, object{"ok": false}) {
			t.Errorf("a block after it reads as %v", got)
		}
	})
}
