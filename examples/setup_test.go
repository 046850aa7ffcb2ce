package examples_test

import (
	"context"
	"log"

	"github.com/rungs/rungs/ladder"
)

var (
	ctx   = context.Background()
	agent = ladder.Principal{ID: "agent-7", Roles: []string{"support"}}
	lead  = ladder.Principal{ID: "lead-1", Roles: []string{"lead"}}
)

func newEngine(policy string, options ...ladder.Option) *ladder.Engine {
	return must(ladder.New(must(ladder.Parse([]byte(policy))), options...))
}

// must and check stand in for a real program's handling of errors.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
