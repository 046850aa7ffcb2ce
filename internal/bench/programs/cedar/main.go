// Cedar is there to be weighed: it loads a policy and decides once.
package main

import (
	"fmt"
	"os"

	"github.com/cedar-policy/cedar-go"
)

func main() {
	policies, _ := cedar.NewPolicySetFromBytes("policy", []byte(os.Args[1]))
	fmt.Println(cedar.Authorize(policies, cedar.EntityMap{}, cedar.Request{}))
}
