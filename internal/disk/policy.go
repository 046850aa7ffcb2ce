package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
	_ "time/tzdata" // a policy may name a time zone that this machine lacks

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/policy"
)

// A file counts as whole once it has gone unchanged for quiet. Half of a policy
// can parse, and would lack the rules that block.
const (
	quiet    = 500 * time.Millisecond
	patience = 5 * time.Second
)

// LoadPolicy reads a policy once it and its includes have stopped changing.
// Files that are old cost no wait.
func LoadPolicy(ctx context.Context, file string) (*ladder.Policy, error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		read := watched{}
		loaded, err := ladder.Load(read, Name(file))
		select {
		case <-time.After(read.wait()):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		if !read.changed() {
			return loaded, withPaths(err)
		}
	}
	return nil, fmt.Errorf("the policy %s, or a file that it includes, was still being written after %v", file, patience)
}

// Warnings returns a policy's warnings, each on one line with its place.
func Warnings(p *ladder.Policy) (lines []string) {
	for _, w := range p.Warnings() {
		lines = append(lines, Shorten(fmt.Sprintf("%s:%d: %s", w.File, w.Line, w.Message)))
	}
	return lines
}

func withPaths(err error) error {
	if faults, ok := errors.AsType[policy.Faults](err); ok {
		for i, fault := range faults {
			faults[i].File, faults[i].Message = Shorten(fault.File), Shorten(fault.Message)
		}
		return faults
	}
	if err != nil {
		return errors.New(Shorten(err.Error()))
	}
	return nil
}

// watched is an [FS] that notes the state of each file as it is first opened.
type watched map[string]fs.FileInfo

func (w watched) Open(name string) (fs.File, error) {
	if info, err := os.Stat(Path(name)); err == nil && info.Mode().IsRegular() && w[name] == nil {
		w[name] = info
	}
	return FS{}.Open(name)
}

// wait is at most quiet, since a file server's clock may be ahead of ours.
func (w watched) wait() (longest time.Duration) {
	for _, info := range w {
		longest = max(longest, time.Until(info.ModTime().Add(quiet)))
	}
	return min(longest, quiet)
}

func (w watched) changed() bool {
	for name, before := range w {
		now, err := os.Stat(Path(name))
		if err != nil || !os.SameFile(before, now) || before.Size() != now.Size() || !before.ModTime().Equal(now.ModTime()) {
			return true
		}
	}
	return false
}
