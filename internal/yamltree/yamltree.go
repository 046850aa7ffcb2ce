// Package yamltree reads a YAML or JSON file that a person wrote into a tree of
// nodes with positions. It finds what the parser would pass over in silence,
// such as a repeated key or a dropped !, and bounds what aliases can add.
package yamltree

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rungs/rungs/internal/check"
)

// A File is what [Parse] made of some bytes.
type File struct {
	// Text is the file in UTF-8, without a byte-order mark.
	Text string
	// Root is a null for an empty file, and nil if a problem left nothing that
	// is safe to read.
	Root *yaml.Node
	// Aliased is the size that aliases add.
	Aliased  int
	Problems []Problem

	counts [SecondDocument + 1]int
}

// A Problem is one thing that is wrong with a file.
type Problem struct {
	Kind Kind
	// Line and Column count from 1, and are 0 where they are not known.
	Line, Column int
	// At is nil for a problem of the text as a whole.
	At      *check.Place
	Message string
}

// A Kind marks the problems that a reader may treat in its own way.
type Kind int

// The kinds of problem.
const (
	Malformed      Kind = iota
	Repeated            // the map has a name twice
	Tagged              // the value has lost its start
	SecondDocument      // Root is the first
)

// maxProblems bounds those of each kind, so that no kind crowds out another.
const maxProblems = 1000

// ReadFile stops one byte past limit, which is enough to refuse the file.
func ReadFile(fsys fs.FS, name string, limit int) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(limit)+1))
}

// Parse reads the one document of a file, whose aliases may add maxAliased
// bytes at most.
func Parse(data []byte, maxAliased int) *File {
	f := &File{}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		f.add(Problem{}, "cannot read the text: %v", err)
		return f
	}
	f.Text = strings.TrimLeft(string(data), "\ufeff") // joining files can leave a second mark
	switch {
	case !f.isPlainText():
	case json.Valid(data):
		f.Root = jsonTree(f.Text)
	default:
		f.Root = f.yamlTree()
	}
	if f.Root != nil {
		f.screen(maxAliased)
	}
	return f
}

func (f *File) add(p Problem, format string, args ...any) {
	if f.counts[p.Kind] < maxProblems || f.Root == nil {
		f.counts[p.Kind]++
		p.Message = fmt.Sprintf(format, args...)
		f.Problems = append(f.Problems, p)
	}
}

func (f *File) atOffset(offset int) Problem {
	c := NewCursor(f.Text)
	c.advance(offset)
	return Problem{Line: c.Line, Column: c.Column}
}

// isPlainText reports the first character that no text file holds, since the
// parsers would not say where it is.
func (f *File) isPlainText() bool {
	for i, r := range f.Text {
		if r == utf8.RuneError && !strings.HasPrefix(f.Text[i:], string(r)) {
			f.add(f.atOffset(i), "this is not UTF-8; save the file as UTF-8")
			return false
		}
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			f.add(f.atOffset(i), "the control character %U is not allowed; save the file as plain UTF-8 text", r)
			return false
		}
	}
	return true
}
