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
	check.File
	text string     // empty for Go structs
	root *yaml.Node // nil for Go structs
	doc  Document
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

// follow reads the files that p includes, and theirs, each once.
func (l *loader) follow(p *part) {
	for i, entry := range p.doc.Include {
		at, written := p.Top().Key("include").Item(i), entry.File
		name := path.Join(path.Dir(p.Name), written)
		known := l.byName[name]
		switch {
		case l.overLimit:
		case written == "": // which is reported as missing
			l.Incomplete = true
		case l.fsys == nil:
			skipInclude(at, "include needs files to read from: use Load")
		case path.IsAbs(written) || !fs.ValidPath(name):
			skipInclude(at, "%s is outside the folder that the policy is loaded from", check.Quote(written))
		case known == p || known != nil && known.following != nil:
			at.Fault("the includes form a cycle: %s", includeCycle(known, p))
		case known != nil:
			known.inclusions = append(known.inclusions, inclusion{entry, p})
		default:
			l.include(p, entry, name, at)
		}
	}
}

func (l *loader) include(by *part, entry Include, name string, at *check.Place) {
	data, err := yamltree.ReadFile(l.fsys, name, maxSize-l.size)
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		skipInclude(at, "cannot read %s: %v", check.Quote(name), err)
		return
	}
	included := l.read(name, data)
	included.inclusions = []inclusion{{entry, by}}
	l.Incomplete = l.Incomplete || included.unreadable
	by.following = included
	l.follow(included)
	by.following = nil
}

func skipInclude(at *check.Place, format string, args ...any) {
	at.Fault(format, args...)
	at.File.Incomplete = true
}

func includeCycle(first, last *part) string {
	var names []string
	for p := first; p != last; p = p.following {
		names = append(names, p.Name)
	}
	return strings.Join(append(names, last.Name, first.Name), " -> ")
}
