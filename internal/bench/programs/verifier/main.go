// Verifier is there to be weighed: it checks one signed verdict.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/rungs/rungs/record"
)

func main() {
	verifier, _ := record.NewVerifier([]byte(os.Args[1]))
	fmt.Println(verifier.Verify(context.Background(), os.Args[2], record.Action{}))
}
