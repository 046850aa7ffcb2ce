package laddertest

import (
	"context"
	"fmt"
	"io/fs"
	"testing"

	"github.com/rungs/rungs/ladder"
)

// Test runs the case files of fsys that match pattern, with a subtest for each
// file and each case. It fails if no file matches.
//
//	laddertest.Test(t, os.DirFS("policies"), "*.cases.yaml")
func Test(t *testing.T, fsys fs.FS, pattern string, options ...Option) {
	t.Helper()
	names, err := fs.Glob(fsys, pattern)
	if err != nil {
		t.Fatalf("%s: %v", pattern, err)
	}
	if len(names) == 0 {
		t.Fatalf("no case file matches %s", pattern)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			s, err := open(fsys, name, options)
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range s.cases {
				t.Run(c.name, func(t *testing.T) {
					for _, failure := range s.run(t.Context(), c) {
						t.Error(failure)
					}
				})
			}
		})
	}
}

// Run runs the cases of one file, in order. It returns an error, and runs none,
// if the file cannot be read or has a fault outside its cases. A fault inside a
// case fails that case alone.
func Run(ctx context.Context, fsys fs.FS, name string, options ...Option) ([]Result, error) {
	s, err := open(fsys, name, options)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(s.cases))
	for i, c := range s.cases {
		results[i] = Result{Name: c.name, Failures: s.run(ctx, c)}
	}
	return results, nil
}

// A Result is how one case ended. It passed if it has no Failures.
type Result struct {
	Name     string
	Failures []Failure
}

// A Failure is one thing that was not as a case expects, or is wrong with its file.
type Failure struct {
	File    string
	Line    int
	Message string
}

func (f Failure) Error() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

type place struct {
	file string
	line int
}

func (p place) failure(format string, args ...any) Failure {
	return Failure{p.file, p.line, fmt.Sprintf(format, args...)}
}

// An Option configures [Test] or [Run].
type Option func(*suite)

// WithStore runs the cases on s, each in a new namespace whose name starts with
// "laddertest-". The default is a new store in memory for each case.
func WithStore(s ladder.Store) Option {
	return func(suite *suite) { suite.store = s }
}

// WithEngineOptions gives each engine more options, such as the host's real
// functions. A stand-in of the same name wins, and calls lists only stand-ins.
func WithEngineOptions(options ...ladder.Option) Option {
	return func(s *suite) { s.engineOptions = append(s.engineOptions, options...) }
}

// OnDecision calls f with each decision, and the policy that made it.
func OnDecision(f func(*ladder.Policy, ladder.Decision)) Option {
	return func(s *suite) { s.onDecision = f }
}

// A suite is one case file, ready to run.
type suite struct {
	cases    []testCase
	policies policies

	store         ladder.Store
	engineOptions []ladder.Option
	onDecision    func(*ladder.Policy, ladder.Decision)
}

func open(fsys fs.FS, name string, options []Option) (*suite, error) {
	cases, err := readCases(fsys, name)
	if err != nil {
		return nil, err
	}
	s := &suite{cases: cases, policies: policies{fsys, name, map[*node]*ladder.Policy{}}}
	for _, option := range options {
		option(s)
	}
	return s, nil
}
