package yamltree_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/internal/yamltree"
)

func TestProblemsHaveAPlace(t *testing.T) {
	type found struct {
		Kind         yamltree.Kind
		Line, Column int
		Path         string
	}
	var got []found
	for _, p := range yamltree.Parse([]byte("a:\n- {b: 1, b: 2}\n- ! c"), 100).Problems {
		got = append(got, found{p.Kind, p.Line, p.Column, p.At.Path()})
	}
	want := []found{{yamltree.Repeated, 2, 10, "a[0]"}, {yamltree.Tagged, 3, 3, "a[1]"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestManyRepeatsHideNoOtherProblem(t *testing.T) {
	problems := yamltree.Parse([]byte(strings.Repeat("a: 1\n", 2000)+"b: ! c"), 0).Problems
	if len(problems) != 1001 || problems[1000].Kind != yamltree.Tagged {
		t.Errorf("got %d problems, the last %v", len(problems), problems[len(problems)-1])
	}
}

func TestAliasesStopAtTheLimit(t *testing.T) {
	text := []byte("[&a text, *a, *a]")
	size := yamltree.Parse(text, 1000).Aliased
	if yamltree.Parse(text, size).Root == nil || yamltree.Parse(text, size-1).Root != nil {
		t.Errorf("aliases that add %d bytes do not stop there", size)
	}
}

func TestEntries(t *testing.T) {
	var got []string
	for _, e := range yamltree.Entries(yamltree.Parse([]byte("{<<: [&m {a: 1, b: 2}, *m, {b: 3, c: 4}], a: 5, a: 6}"), 1000).Root) {
		if e.Repeated {
			got = append(got, "again")
		}
		got = append(got, e.Key.Value+e.Value.Value)
	}
	if want := []string{"a5", "again", "a6", "b2", "c4"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
