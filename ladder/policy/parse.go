package policy

import (
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// read adds a file to the policy, as far as it can be read.
func (l *loader) read(name string, data []byte) *part {
	p := l.add(name)
	p.unreadable = true
	if l.size += len(data); !l.within(p.top()) {
		return p
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		l.fault(p.top(), "cannot read the text: %v", err)
		return p
	}
	p.text = strings.TrimLeft(string(data), "\ufeff") // joining files can leave a second mark
	if !l.plainText(p) {
		return p
	}
	var root *yaml.Node
	if json.Valid(data) {
		root = jsonTree(p.text)
	} else if root = l.yamlTree(p); root == nil {
		return p
	}
	switch {
	case isNull(root):
		l.fault(p.top(), "the document is empty; a policy needs at least the key zone")
	case root.Kind != yaml.MappingNode:
		l.fault(p.top().on(root), "a policy is a map with keys such as zone, but this is %s", describe(root))
	case l.screen(p, root):
		p.root, p.unreadable = root, false
		l.decode(reflect.ValueOf(&p.doc).Elem(), root, p.top())
	}
	return p
}

// plainText reports the first character that no policy holds, since the
// parsers would not say where it is.
func (l *loader) plainText(p *part) bool {
	for i, r := range p.text {
		if r == utf8.RuneError && !strings.HasPrefix(p.text[i:], string(r)) {
			l.fault(p.atOffset(i), "this is not UTF-8; save the file as UTF-8")
			return false
		}
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			l.fault(p.atOffset(i), "the control character %U is not allowed; save the file as plain UTF-8 text", r)
			return false
		}
	}
	return true
}

func (p *part) atOffset(offset int) *place {
	c := newCursor(p.text)
	c.advance(offset)
	return p.top().on(&yaml.Node{Line: c.line, Column: c.column})
}

// yaml12 matches the directive of YAML 1.2. The parser reads that version, but
// accepts only the directive of 1.1.
var yaml12 = lazyRegexp(`\A((?:[ \t]*(?:#[^\r\n]*)?[\r\n])*%YAML[ \t]+1\.)2\b`)

// yamlTree returns the file's one document, or nil after a fault.
func (l *loader) yamlTree(p *part) *yaml.Node {
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	for decoder := yaml.NewDecoder(strings.NewReader(yaml12().ReplaceAllString(p.text, "${1}1"))); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			l.syntaxFault(p, err)
			return nil
		case isNull(document.Content[0]):
		case isNull(root):
			root = document.Content[0]
		default:
			l.fault(p.top().on(&document), "a second document starts here; a file holds one, and include joins files")
			return root
		}
	}
}

// blockProblems are the YAML parser's complaints about a whole map or list.
// They give its first line, counted from 0; all others count from 1.
var blockProblems = []string{
	"did not find expected key",
	"did not find expected '-' indicator",
	"did not find expected ',' or ']'",
	"did not find expected ',' or '}'",
	"did not find expected node content",
	"did not find expected <document start>",
}

func (l *loader) syntaxFault(p *part, err error) {
	if inside, ok := strings.CutPrefix(strings.TrimSpace(p.text), "{"); ok && strings.HasPrefix(strings.TrimSpace(inside), `"`) {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(p.text), new(struct{}))); ok {
			l.fault(p.atOffset(int(syntax.Offset)-1), "not valid JSON: %v", syntax)
			return
		}
	}
	problem, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if rest, ok := strings.CutPrefix(problem, "line "); ok {
		number, rest, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		problem = rest
	}
	if slices.Contains(blockProblems, problem) {
		line++
		problem += ", on this line or below it"
	} else if !strings.HasPrefix(problem, "unknown anchor") {
		line = max(line, 1)
	}
	if at := strings.Index(p.text, ":\u00a0"); at >= 0 {
		l.fault(p.atOffset(at+1), "not valid YAML: this is a no-break space; type a plain one")
		return
	}
	c := newCursor(p.text)
	c.seek(line, 1)
	text, _, _ := strings.Cut(c.rest(), "\n")
	l.fault(p.top().on(&yaml.Node{Line: line}), "not valid YAML: %s%s", problem, syntaxHint(p.text, text, problem))
}

// syntaxHint names the usual cause of a syntax error.
func syntaxHint(file, line, problem string) string {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch {
	case strings.HasPrefix(file, "```"):
		return "; remove the Markdown fence around the policy"
	case strings.HasPrefix(file, "//") || strings.HasPrefix(file, "/*"):
		return "; JSON has no comments, and those of YAML start with #"
	case strings.Contains(indent, "\t") || strings.Contains(problem, "tab character"):
		return "; indent with spaces, not tabs"
	case strings.Contains(line, ": !"):
		return "; " + quoteNegation
	case strings.Contains(line, "*") && (strings.Contains(problem, "alphabetic") || strings.Contains(problem, "anchor")):
		return "; put a pattern that starts with * in quotes"
	case strings.HasPrefix(problem, "mapping values are not allowed"):
		return `; check the indentation, and put text that holds ": " in quotes`
	case strings.HasPrefix(problem, "did not find expected"):
		return "; check the indentation and brackets, and put a condition with quotes or brackets in quotes as a whole"
	}
	return ""
}
