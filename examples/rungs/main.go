// Rungs is the policy author's tool. See docs/tool.md, or run it with -h.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rungs/rungs/ladder/laddertest"
)

func main() {
	if len(os.Args) < 3 || os.Args[1] != "test" {
		fmt.Fprintln(os.Stderr, "usage: rungs test FILE...")
		os.Exit(2)
	}
	passed, failed := 0, 0
	for _, name := range os.Args[2:] {
		results, err := laddertest.Run(context.Background(), os.DirFS(filepath.Dir(name)), filepath.Base(name))
		if err != nil {
			fmt.Println(err)
			failed++
		}
		for _, result := range results {
			if len(result.Failures) == 0 {
				passed++
				continue
			}
			failed++
			fmt.Println("FAIL", result.Name)
			for _, failure := range result.Failures {
				fmt.Println(failure)
			}
		}
	}
	fmt.Printf("%d passed, %d failed\n", passed, failed)
	if failed > 0 {
		os.Exit(1)
	}
}
