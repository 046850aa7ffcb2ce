package policy_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder/policy"
)

// FuzzParse checks that any text gives a policy or faults, that faults are the
// same each time and safe to print, and that a policy's own text loads as itself.
func FuzzParse(f *testing.F) {
	for _, folder := range []string{"testdata", "testdata/faults", "testdata/warnings"} {
		for _, name := range samples(f, folder) {
			f.Add([]byte(read(f, name)))
		}
	}
	for _, c := range casePolicies(f) {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := policy.Parse(data)
		if err == nil {
			if again := parse(t, p.Text()); again.Text() != p.Text() {
				t.Errorf("%s\nloads as\n%s", p.Text(), again.Text())
			}
			return
		}
		text := faultsOf(t, p, err).Error()
		if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }) {
			t.Errorf("not printable: %q", text)
		}
		if again := faultsIn(t, string(data)).Error(); again != text {
			t.Errorf("first:\n%s\nthen:\n%s", text, again)
		}
	})
}
