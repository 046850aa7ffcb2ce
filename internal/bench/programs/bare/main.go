// Bare is the program that the others' sizes are compared with.
package main

import (
	"fmt"
	"os"
)

func main() { fmt.Println(os.Args[1]) }
