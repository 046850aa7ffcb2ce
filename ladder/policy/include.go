package policy

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/yamltree"
)

// A part is one file of a policy, or a Document that was built in Go.
type part struct {
	name  string
	order int
	text  string     // empty for Go structs
	root  *yaml.Node // nil for Go structs
	doc   Document
	// unreadable means that the text gave no document at all.
	unreadable bool

	inclusions []inclusion
	// following is the file that this one is in the middle of including.
	following *part
	// inherited caches what the inclusions give.
	inherited *inheritance
}

// An inclusion is an entry that names a file, and the file that has the entry.
type inclusion struct {
	Include
	by *part
}

func (p *part) top() *place { return &place{part: p} }

// follow reads the files that p includes, and theirs, each once.
func (l *loader) follow(p *part) {
	for i, entry := range p.doc.Include {
		at, written := p.top().key("include").item(i), entry.File
		name := path.Join(path.Dir(p.name), written)
		known := l.byName[name]
		switch {
		case l.overLimit:
		case written == "": // which is reported as missing
			l.incomplete = true
		case l.fsys == nil:
			l.skipInclude(at, "include needs files to read from: use Load")
		case path.IsAbs(written) || !fs.ValidPath(name):
			l.skipInclude(at, "%s is outside the folder that the policy is loaded from", check.Quote(written))
		case known == p || known != nil && known.following != nil:
			l.fault(at, "the includes form a cycle: %s", includeCycle(known, p))
		case known != nil:
			known.inclusions = append(known.inclusions, inclusion{entry, p})
		default:
			l.include(entry, name, at)
		}
	}
}

func (l *loader) include(entry Include, name string, at *place) {
	data, err := yamltree.ReadFile(l.fsys, name, maxSize-l.size)
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		l.skipInclude(at, "cannot read %s: %v", check.Quote(name), err)
		return
	}
	included := l.read(name, data)
	included.inclusions = []inclusion{{entry, at.part}}
	l.incomplete = l.incomplete || included.unreadable
	at.part.following = included
	l.follow(included)
	at.part.following = nil
}

func (l *loader) skipInclude(at *place, format string, args ...any) {
	l.fault(at, format, args...)
	l.incomplete = true
}

func includeCycle(first, last *part) string {
	var names []string
	for p := first; p != last; p = p.following {
		names = append(names, p.name)
	}
	return strings.Join(append(names, last.name, first.name), " -> ")
}
