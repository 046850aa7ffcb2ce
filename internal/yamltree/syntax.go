package yamltree

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// yaml12 matches the directive of YAML 1.2. The parser reads that version, but
// accepts only the directive of 1.1.
var yaml12 = regexp.MustCompile(`\A((?:[ \t]*(?:#[^\r\n]*)?[\r\n])*%YAML[ \t]+1\.)2\b`)

// yamlTree returns the file's one document, or nil after a problem.
func (f *File) yamlTree() *yaml.Node {
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	for decoder := yaml.NewDecoder(strings.NewReader(yaml12.ReplaceAllString(f.Text, "${1}1"))); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			f.syntaxProblem(err)
			return nil
		case IsNull(document.Content[0]):
		case IsNull(root):
			root = document.Content[0]
		default:
			f.add(Problem{Kind: SecondDocument, Line: document.Line, Column: document.Column}, "a second document starts here; a file holds one")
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

func (f *File) syntaxProblem(err error) {
	if inside, ok := strings.CutPrefix(strings.TrimSpace(f.Text), "{"); ok && strings.HasPrefix(strings.TrimSpace(inside), `"`) {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(f.Text), new(struct{}))); ok {
			f.add(f.atOffset(int(syntax.Offset)-1), "not valid JSON: %v", syntax)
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
	if at := strings.Index(f.Text, ":\u00a0"); at >= 0 {
		f.add(f.atOffset(at+1), "not valid YAML: this is a no-break space; type a plain one")
		return
	}
	c := NewCursor(f.Text)
	c.Seek(line, 1)
	text, _, _ := strings.Cut(c.rest(), "\n")
	f.add(Problem{Line: line}, "not valid YAML: %s%s", problem, syntaxHint(f.Text, text, problem))
}

// syntaxHint names the usual cause of a syntax error.
func syntaxHint(file, line, problem string) string {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch {
	case strings.HasPrefix(file, "```"):
		return "; remove the Markdown fence around the text"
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
	case strings.HasPrefix(problem, "did not find expected ','") && (strings.Contains(line, "?}") || strings.Contains(line, "?,")):
		return "; inside {} or [], put text with a question mark in quotes"
	case strings.HasPrefix(problem, "did not find expected"):
		return "; check the indentation and brackets, and put a condition with quotes or brackets in quotes as a whole"
	}
	return ""
}
