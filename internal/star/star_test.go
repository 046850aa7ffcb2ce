package star

import (
	"regexp"
	"strings"
	"testing"
)

// words lists every text of up to n of the letters.
func words(letters string, n int) []string {
	all := []string{""}
	for i := 0; len(all[i]) < n; i++ {
		for _, letter := range letters {
			all = append(all, all[i]+string(letter))
		}
	}
	return all
}

func TestMatchAgreesWithRegexp(t *testing.T) {
	names := words("a.", 5)
	for _, pattern := range words("a.*", 5) {
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		for _, name := range names {
			if got := Match(pattern, name); got != want.MatchString(name) {
				t.Fatalf("Match(%q, %q) = %v", pattern, name, got)
			}
		}
	}
}

func TestOnlyAStarIsSpecial(t *testing.T) {
	if !IsPattern("billing.*") || IsPattern("a?[b]") || Match("a?", "ab") || Match("[a]", "a") || Match("A*", "a") || !Match("a*z", "a/\n/z") {
		t.Error("something other than a star is special, or a star stops at something")
	}
}
