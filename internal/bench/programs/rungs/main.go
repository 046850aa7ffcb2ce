// Rungs is there to be weighed: it loads a policy and decides once.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/rungs/rungs/ladder"
)

func main() {
	policy, _ := ladder.Parse([]byte(os.Args[1]))
	engine, _ := ladder.New(policy)
	fmt.Println(engine.Decide(context.Background(), ladder.Action{Name: os.Args[2]}))
}
