package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"

	"github.com/rungs/rungs/internal/check"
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
	l.clone(reflect.ValueOf(&p.doc).Elem(), reflect.ValueOf(doc), p.Top())
	l.follow(p)
	return l.finish()
}

// A loader takes one policy from its sources to a checked Document.
type loader struct {
	check.Report
	fsys fs.FS
	// parts holds the policy's own file first.
	parts  []*part
	byName map[string]*part

	size, aliased, rules int // what counts against the limits
	// overLimit ends the work at once.
	overLimit bool
}

func newLoader(fsys fs.FS) *loader { return &loader{fsys: fsys, byName: map[string]*part{}} }

func (l *loader) add(name string) *part {
	p := &part{File: check.File{Report: &l.Report, Name: name, Order: len(l.parts)}}
	l.parts, l.byName[name] = append(l.parts, p), p
	return p
}

// within reports whether the policy is still inside the limits.
func (l *loader) within(at *check.Place) bool {
	switch {
	case l.overLimit:
		return false
	case l.size > maxSize:
		at.Fault(tooLarge)
	case l.rules > maxRules:
		at.Fault(tooManyRules)
	default:
		return true
	}
	l.overLimit = true
	return false
}

func (l *loader) finish() (*Policy, error) {
	if l.overLimit || l.parts[0].unreadable {
		return nil, l.locate(l.Faults)
	}
	for _, p := range l.parts {
		if !p.unreadable {
			normalizeDates(&p.doc)
			p.validate()
		}
	}
	doc, top, patternOrder := l.merge()
	build, err := compile(doc, top, patternOrder)
	l.check(doc, top, build.Env)
	if len(l.Faults) > 0 {
		return nil, l.locate(l.Faults)
	}
	if err != nil {
		return nil, err
	}
	policy, err := newPolicy(doc, patternOrder, build)
	if err != nil {
		return nil, err
	}
	policy.warnings = l.locate(l.Warnings)
	for _, p := range l.parts {
		if p.Name != "" {
			policy.files = append(policy.files, p.Name)
		}
	}
	return policy, nil
}

// validate checks a part against the tags of the document's types.
func (p *part) validate() {
	doc := p.doc
	if p.Order > 0 {
		doc.Zone = "included" // an included file need not name a zone
	}
	check.Tags(&doc, p.Top())
}
