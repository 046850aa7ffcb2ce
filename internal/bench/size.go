package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// size builds the programs under programs/, each of which loads a policy and
// decides once, and compares them with one that only prints.
func size() {
	dir := must(os.MkdirTemp("", "rungs-size"))
	defer os.RemoveAll(dir)
	built := func(name string) float64 {
		binary := filepath.Join(dir, name)
		build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./programs/"+name)
		build.Stderr = os.Stderr
		must(build.Output())
		return float64(must(os.Stat(binary)).Size()) / 1e6
	}
	bare := built("bare")
	for _, name := range []string{"rungs", "verifier", "cedar", "opa", "casbin"} {
		fmt.Printf("%s adds %.1f MB to a stripped binary\n", name, built(name)-bare)
	}
}
