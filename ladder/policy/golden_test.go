package policy_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder/policy"
)

var update = flag.Bool("update", false, "write the golden files again")

func golden(t *testing.T, name, got string) {
	t.Helper()
	got += "\n"
	if *update {
		if err := os.WriteFile(name, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, name), got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// samples lists the YAML and JSON files of a folder.
func samples(t testing.TB, folder string) []string {
	t.Helper()
	names, err := filepath.Glob(folder + "/*.[yj][as][mo][ln]")
	if err != nil || len(names) == 0 {
		t.Fatalf("no samples in %s: %v", folder, err)
	}
	return names
}

func faultsOf(t testing.TB, p *policy.Policy, err error) policy.Faults {
	t.Helper()
	faults, ok := errors.AsType[policy.Faults](err)
	if p != nil || !ok || len(faults) == 0 {
		t.Fatalf("got %v, %v; want faults", p != nil, err)
	}
	return faults
}

func TestFaults(t *testing.T) {
	for _, name := range samples(t, "testdata/faults") {
		t.Run(filepath.Base(name), func(t *testing.T) {
			p, err := policy.Load(os.DirFS("testdata/faults"), filepath.Base(name))
			golden(t, name+".golden", faultsOf(t, p, err).Error())
		})
	}
}

func TestWarnings(t *testing.T) {
	p, err := policy.Load(os.DirFS("testdata/warnings"), "all.yaml")
	if err != nil {
		t.Fatal(err)
	}
	golden(t, "testdata/warnings/all.yaml.golden", policy.Faults(p.Warnings()).Error())
}
