package star_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/rungs/rungs/internal/star"
)

func TestFoldAgreesWithEqualFold(t *testing.T) {
	for r := range rune(0x20000) {
		folded := star.Fold(string(r))
		if !strings.EqualFold(folded, string(r)) || folded != star.Fold(string(unicode.SimpleFold(r))) {
			t.Fatalf("%q folds to %q", r, folded)
		}
	}
}
