// Package programtest builds the rungs program, for tests that start it.
package programtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

var (
	folder string
	build  = sync.OnceValues(func() ([]byte, error) {
		const source = "../../cmd/rungs"
		_, _ = os.ReadDir(source) // so that a change there runs cached tests again
		return exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", folder, source).CombinedOutput()
	})
)

// Main is the TestMain of a package directly under pep.
func Main(m *testing.M) {
	var err error
	folder, err = os.MkdirTemp("", "rungs")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	m.Run()
}

// Path returns the program, which it builds the first time. That is slow, so it
// skips a test unless the run is a thorough one.
func Path(t testing.TB) string {
	if _, isTest := t.(*testing.T); isTest && os.Getenv("RUNGS_WALKTHROUGH") == "" {
		t.Skip("set RUNGS_WALKTHROUGH=1 to build and start the program")
	}
	if output, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(folder, "rungs")
}
