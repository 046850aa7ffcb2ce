package laddertest

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/ladder/policy"
)

// policies loads the policies of one case file.
type policies struct {
	fsys fs.FS
	file string
	// plain holds those that were loaded with no key replaced, which cases share.
	plain map[*node]*policy.Policy
}

// load returns the policy that source holds or names, with the keys of with in
// place of its own.
func (p *policies) load(source, with *node) (loaded *policy.Policy, err error) {
	if with == nil {
		if loaded = p.plain[source]; loaded != nil {
			return loaded, nil
		}
		defer func() { p.plain[source] = loaded }()
	}
	if !source.isScalar() {
		return p.parse(p.file, overlay(source, with))
	}
	name := path.Join(path.Dir(p.file), source.text)
	if path.IsAbs(source.text) || !fs.ValidPath(name) {
		return nil, misstep(fmt.Sprintf("the policy %q is outside the folder that the cases are loaded from", source.text))
	}
	if _, err := fs.Stat(p.fsys, name); err != nil {
		return nil, misstep(fmt.Sprintf("reading the policy: %v", err))
	}
	if with == nil {
		return policy.Load(p.fsys, name)
	}
	tree, err := readTree(p.fsys, name)
	if err != nil {
		return nil, err
	}
	return p.parse(name, overlay(tree, with))
}

// firstOnLine is in the one message of the loader that holds a line's number.
const firstOnLine = " is repeated; it is first on line "

// parse loads a tree as if it were the file called name, and puts each fault
// where its text was written.
func (p *policies) parse(name string, tree *node) (*policy.Policy, error) {
	var w treeWriter
	w.write(tree, "")
	loaded, err := policy.ParseIn(p.fsys, name, []byte(w.text.String()))
	faults, faulty := errors.AsType[policy.Faults](err)
	if !faulty {
		return loaded, err
	}
	for i, f := range faults {
		if f.File == path.Clean(name) {
			at := w.origin(f.Line)
			if start, number, found := strings.Cut(f.Message, firstOnLine); found {
				if line, err := strconv.Atoi(number); err == nil {
					f.Message = start + firstOnLine + strconv.Itoa(w.origin(line).line)
				}
			}
			faults[i] = policy.Fault{File: at.file, Line: at.line, Path: f.Path, Message: f.Message}
		}
	}
	return nil, faults
}

// A treeWriter writes YAML with one value a line, and notes where each came from.
type treeWriter struct {
	text  strings.Builder
	lines []place
}

func (w *treeWriter) origin(line int) place { return w.lines[min(max(line, 1), len(w.lines))-1] }

func (w *treeWriter) line(n *node, text string) {
	w.text.WriteString(" " + text + "\n")
	w.lines = append(w.lines, n.place)
}

func (w *treeWriter) write(n *node, end string) {
	switch {
	case n.kind == yaml.MappingNode:
		w.line(n, "{")
		for _, f := range n.fields {
			w.line(f.key, "? "+strconv.Quote(f.key.text)+" :")
			w.write(f.value, ",")
		}
		w.line(n, "}"+end)
	case n.kind == yaml.SequenceNode:
		w.line(n, "[")
		for _, item := range n.items {
			w.write(item, ",")
		}
		w.line(n, "]"+end)
	case n.isNull():
		w.line(n, "null"+end)
	case n.tag == "!!bool" || n.tag == "!!int" || n.tag == "!!float" || n.plain && jsonNumber.MatchString(n.text):
		w.line(n, n.text+end)
	default:
		w.line(n, strconv.Quote(n.text)+end)
	}
}

// message returns an error's words without the source lines that it shows,
// in which load_error would find anything that the policy says.
func message(err error) string {
	if faults, ok := errors.AsType[policy.Faults](err); ok {
		return strings.Join(each(faults, func(f policy.Fault) string { return f.Message }), "\n")
	}
	return err.Error()
}
