// Bench runs one workload through rungs, cedar-go, OPA and Casbin, checks that
// all give the same verdicts, and prints how long they take. It then measures
// how rungs scales. Name sections to run only those:
//
//	go run . [peers] [scaling] [loading] [sessions] [inputs] [growth] [features] [size]
package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
)

func main() {
	sections := []struct {
		name string
		run  func()
	}{
		{"peers", peers}, {"scaling", scaling}, {"loading", loading}, {"sessions", sessions},
		{"inputs", inputs}, {"growth", growth}, {"features", features}, {"size", size},
	}
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	ran := 0
	for _, section := range sections {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], section.name) {
			fmt.Printf("\n## %s\n\n", section.name)
			section.run()
			ran++
		}
	}
	if ran < len(os.Args)-1 {
		fmt.Fprintln(os.Stderr, "bench: no such section; see go doc")
		os.Exit(2)
	}
}

func figure(what string, value float64) { fmt.Printf("%s: %.2f\n", what, value) }
