// Casbin is there to be weighed: it loads a policy and decides once.
package main

import (
	"fmt"
	"os"

	"github.com/casbin/casbin/v2"
)

func main() {
	enforcer, _ := casbin.NewEnforcer(os.Args[1], os.Args[2])
	fmt.Println(enforcer.Enforce(os.Args[3]))
}
