package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"

	"github.com/rungs/rungs/internal/yamltree"
)

// The limits of a policy, with all of the files that it includes.
const (
	maxSize  = 32 << 20
	maxRules = 100_000
)

const (
	tooLarge     = "the policy is larger than the limit of 32 MiB"
	tooManyRules = "the policy has more than the limit of 100,000 rules"
)

// Load reads the YAML or JSON policy called name, and the files that it
// includes, from fsys. If the policy is faulty the error is a [Faults]; if the
// file cannot be read it wraps the error of fsys.
func Load(fsys fs.FS, name string) (*Policy, error) {
	if fsys == nil {
		return nil, errors.New("reading the policy: the file system is nil")
	}
	data, err := yamltree.ReadFile(fsys, path.Clean(name), maxSize)
	if err != nil {
		return nil, fmt.Errorf("reading the policy: %w", err)
	}
	return ParseIn(fsys, name, data)
}

// Parse reads a YAML or JSON policy that includes no files. The error is a
// [Faults].
func Parse(data []byte) (*Policy, error) { return ParseIn(nil, "", data) }

// ParseIn reads data as if it were the file called name in fsys: faults carry
// that name, and includes are found beside it. The error is a [Faults].
func ParseIn(fsys fs.FS, name string, data []byte) (*Policy, error) {
	if name != "" {
		name = path.Clean(name)
	}
	l := newLoader(fsys)
	l.follow(l.read(name, data))
	return l.finish()
}

// New builds a policy from Go structs, which it neither changes nor keeps. The
// error is a [Faults], with paths in place of positions.
func New(doc Document) (*Policy, error) {
	l := newLoader(nil)
	p := l.add("")
	l.clone(reflect.ValueOf(&p.doc).Elem(), reflect.ValueOf(doc), p.top())
	l.follow(p)
	return l.finish()
}

// A loader takes one policy from its sources to a checked Document.
type loader struct {
	report
	fsys fs.FS
	// parts holds the policy's own file first.
	parts  []*part
	byName map[string]*part

	size, aliased, rules int // what counts against the limits
	// overLimit ends the work at once.
	overLimit bool
	// incomplete means that a file could not be read, so that a name which
	// seems undeclared may well be declared.
	incomplete bool
}

func newLoader(fsys fs.FS) *loader { return &loader{fsys: fsys, byName: map[string]*part{}} }

func (l *loader) add(name string) *part {
	p := &part{name: name, order: len(l.parts)}
	l.parts, l.byName[name] = append(l.parts, p), p
	return p
}

// within reports whether the policy is still inside the limits.
func (l *loader) within(at *place) bool {
	switch {
	case l.overLimit:
		return false
	case l.size > maxSize:
		l.fault(at, tooLarge)
	case l.rules > maxRules:
		l.fault(at, tooManyRules)
	default:
		return true
	}
	l.overLimit = true
	return false
}

func (l *loader) finish() (*Policy, error) {
	if l.overLimit || l.parts[0].unreadable {
		return nil, l.faults.sorted()
	}
	for _, p := range l.parts {
		if !p.unreadable {
			normalizeDates(&p.doc)
			l.validate(p)
		}
	}
	doc, patternOrder := l.merge()
	env := l.check(doc)
	if len(l.faults.findings) > 0 {
		return nil, l.faults.sorted()
	}
	policy, err := compile(doc, patternOrder, env)
	if err != nil {
		return nil, err
	}
	policy.warnings = l.warnings.sorted()
	for _, p := range l.parts {
		if p.name != "" {
			policy.files = append(policy.files, p.name)
		}
	}
	return policy, nil
}
