// Opa is there to be weighed: it loads a policy and decides once.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/open-policy-agent/opa/v1/rego"
)

func main() {
	query, _ := rego.New(rego.Query("data.policy.allow"), rego.Module("policy", os.Args[1])).PrepareForEval(context.Background())
	fmt.Println(query.Eval(context.Background(), rego.EvalInput(os.Args[2])))
}
