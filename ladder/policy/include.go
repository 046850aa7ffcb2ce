package policy

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/yamltree"
	"github.com/rungs/rungs/severity"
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

	includers []*part
	// following is the file that this one is in the middle of including.
	following *part
	// inherited caches the Ask behaviour that the includers give.
	inherited *severity.Behavior
}

func (p *part) top() *place { return &place{part: p} }

// follow reads the files that p includes, and theirs, each once.
func (l *loader) follow(p *part) {
	for i, written := range p.doc.Include {
		at := p.top().key("include").item(i)
		name := path.Join(path.Dir(p.name), written)
		known := l.byName[name]
		switch {
		case l.overLimit || written == "":
		case l.fsys == nil:
			l.skipInclude(at, "include needs files to read from: use Load")
		case path.IsAbs(written) || !fs.ValidPath(name):
			l.skipInclude(at, "%s is outside the folder that the policy is loaded from", quote(written))
		case known == p || known != nil && known.following != nil:
			l.fault(at, "the includes form a cycle: %s", includeCycle(known, p))
		case known != nil:
			known.includers = append(known.includers, p)
		default:
			l.include(at, name)
		}
	}
}

func (l *loader) include(at *place, name string) {
	data, err := yamltree.ReadFile(l.fsys, name, maxSize-l.size)
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		l.skipInclude(at, "cannot read %s: %v", quote(name), err)
		return
	}
	included := l.read(name, data)
	included.includers = []*part{at.part}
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

// behavior returns the Ask behaviour of the file's policies. Among several
// includers hold wins, so that the order of includes does not matter.
func (p *part) behavior() severity.Behavior {
	if p.doc.Ask.Behavior != "" {
		return p.doc.Ask.Behavior
	}
	if p.inherited == nil {
		var given []severity.Behavior
		for _, includer := range p.includers {
			given = append(given, includer.behavior())
		}
		p.inherited = new(cmp.Or(given...))
		if slices.Contains(given, severity.Hold) {
			*p.inherited = severity.Hold
		}
	}
	return *p.inherited
}
