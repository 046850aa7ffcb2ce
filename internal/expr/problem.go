package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/check"
)

// A Problem is one fault in the source of an expression.
type Problem struct {
	// Offset counts bytes into the source.
	Offset  int
	Message string
}

// Problems is all the faults of an expression, in the order of its source.
type Problems []Problem

func (p Problems) Error() string {
	messages := make([]string, len(p))
	for i, problem := range p {
		messages[i] = problem.Message
	}
	return strings.Join(messages, "; ")
}

func (p *Problems) add(offset int, format string, args ...any) {
	*p = append(slices.Clip(*p), Problem{offset, fmt.Sprintf(format, args...)})
}

func (p Problems) sorted() Problems {
	slices.SortStableFunc(p, func(a, b Problem) int { return cmp.Compare(a.Offset, b.Offset) })
	return slices.Compact(p)
}

// suggestion returns words that offer the known name nearest to name, if any is near.
func suggestion(name string, known []string) string {
	nearest, least := "", min(len(name)/3+2, len(name), 4)
	for _, candidate := range slices.Sorted(slices.Values(known)) {
		distance := check.Distance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < least {
			nearest, least = candidate, distance
		}
	}
	return check.DidYouMean(nearest)
}
