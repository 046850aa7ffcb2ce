// Package policyfile loads a policy from a path on the command line.
package policyfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	_ "time/tzdata" // a policy may name a time zone that this machine lacks

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/policy"
)

// Load reads the policy at path. It may include files from any folder, as in
// ../company.yaml. Faults name their files by absolute path.
func Load(path string) (*ladder.Policy, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	root := filepath.VolumeName(absolute) + string(filepath.Separator)
	loaded, err := ladder.Load(os.DirFS(root), filepath.ToSlash(absolute[len(root):]))
	if faults, ok := errors.AsType[policy.Faults](err); ok {
		for i, fault := range faults {
			faults[i].File = filepath.Join(root, fault.File)
		}
		return nil, faults
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read the policy %s: %w", absolute, unreadable.Err)
	}
	return loaded, err
}
