package expr

import (
	"fmt"
	"strings"
	"unicode/utf8"
	"unique"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
)

const (
	maxSource   = 100_000
	maxOutlines = 1024
)

// parse returns the tree of src with its names unresolved. Macros stay calls.
func parse(src string, outlines map[string]*ast.AST) (*node, Problems) {
	switch {
	case len(src) > maxSource:
		return nil, Problems{{Message: "the expression is longer than the limit of 100,000 bytes"}}
	case strings.TrimSpace(src) == "":
		return nil, Problems{{Message: "the expression is empty"}}
	}
	o := outlineOf(src)
	parsed := outlines[o.text]
	if parsed == nil {
		var problems Problems
		parsed, problems = parseOutline(src, o)
		if problems != nil {
			return nil, problems
		}
		if len(outlines) == maxOutlines {
			clear(outlines)
		}
		outlines[o.text] = parsed
	}
	return (&converter{o, parsed.SourceInfo()}).node(parsed.Expr()), nil
}

func parseOutline(src string, o outline) (*ast.AST, Problems) {
	p, err := parser.NewParser(
		parser.EnableOptionalSyntax(true),
		parser.EnableIdentEscapeSyntax(true),
		parser.ExpressionSizeCodePointLimit(blankLength*maxSource),
	)
	if err != nil {
		return nil, Problems{{Message: err.Error()}}
	}
	source := common.NewTextSource(o.text)
	parsed, faults := p.Parse(source)
	if len(faults.GetErrors()) == 0 {
		return parsed, nil
	}
	// What follows a first syntax error is mostly its echo.
	fault := faults.GetErrors()[0]
	at, _ := source.LocationOffset(fault.Location)
	offset, _ := o.locate(int(at))
	return nil, Problems{{offset, syntaxMessage(fault.Message, src[offset:])}}
}

var syntaxHints = map[string]string{
	"=": "==", "&": "&&", "|": "||", "and": "&&", "or": "||", "AND": "&&", "OR": "||", "not": "!(x in list)",
}

// syntaxMessage puts the parser's message in plain words. rest is the source
// from the fault on.
func syntaxMessage(message, rest string) string {
	if !strings.HasPrefix(message, "Syntax error") {
		return "syntax error: " + message
	}
	rest = strings.TrimSpace(rest)
	if rest == "" {
		return "syntax error: the expression ends too soon"
	}
	if strings.Contains(message, "token recognition") && (rest[0] == '"' || rest[0] == '\'') {
		return `syntax error: this string is not closed, or has an unknown \ escape`
	}
	length, _ := scanToken(rest)
	_, first := utf8.DecodeRuneInString(rest)
	token := rest[:max(length, first)]
	if hint := syntaxHints[token]; hint != "" && !strings.HasPrefix(rest, hint) {
		return fmt.Sprintf("syntax error: unexpected %q; write %s", token, hint)
	}
	return fmt.Sprintf("syntax error: unexpected %q", token)
}

// A converter turns the parsed outline into nodes, and fills in the blanks.
type converter struct {
	outline outline
	info    *ast.SourceInfo
}

func (c *converter) node(e ast.Expr) *node {
	span, _ := c.info.GetOffsetRange(e.ID())
	offset, literal := c.outline.locate(int(span.Start))
	n := newNode(opLiteral, offset)
	switch e.Kind() {
	case ast.LiteralKind:
		n.literal = literal
		if text, ok := literal.(string); ok {
			// Rules that share a text then share its bytes, which stay in the processor's cache.
			n.literal = unique.Make(text).Value()
		} else if literal == nil {
			n.literal, n.unsigned = fromCEL(e.AsLiteral()), e.AsLiteral().Type() == types.UintType
		}
	case ast.IdentKind:
		n.op, n.name = opName, e.AsIdent()
		if _, blanked := c.outline.locate(int(span.Start) + 1); n.name[0] == '.' && blanked != nil {
			n.name = fmt.Sprint(".", blanked)
		}
	case ast.SelectKind:
		field := newNode(opLiteral, offset+1)
		_, field.literal = c.outline.locate(int(span.Start) + 1)
		if field.literal == nil {
			field.literal = e.AsSelect().FieldName()
		}
		n.op, n.args = opSelect, []*node{c.node(e.AsSelect().Operand()), field}
	case ast.CallKind:
		c.call(n, e.AsCall())
	case ast.ListKind:
		n.op = opList
		for i, item := range e.AsList().Elements() {
			n.args = append(n.args, c.entry(item, e.AsList().IsOptional(int32(i))))
		}
	case ast.MapKind:
		n.op = opMap
		for _, entry := range e.AsMap().Entries() {
			pair := entry.AsMapEntry()
			n.args = append(n.args, c.node(pair.Key()), c.entry(pair.Value(), pair.IsOptional()))
		}
	default:
		n.op, n.name = opName, "{}" // a protobuf message, of which no type is known
	}
	return n
}

func (c *converter) entry(e ast.Expr, optional bool) *node {
	item := c.node(e)
	if !optional {
		return item
	}
	n := newNode(opIfPresent, item.offset)
	n.args = []*node{item}
	return n
}

func (c *converter) call(n *node, call ast.CallExpr) {
	n.op, n.name, n.method = opCall, call.FunctionName(), call.IsMemberFunction()
	n.args = make([]*node, 0, len(call.Args())+1)
	if n.method {
		n.args = append(n.args, c.node(call.Target()))
	}
	for _, arg := range call.Args() {
		n.args = append(n.args, c.node(arg))
	}
	switch n.name {
	case operators.LogicalAnd:
		n.op = opAnd
	case operators.LogicalOr:
		n.op = opOr
	case operators.Conditional:
		n.op = opChoice
	case operators.Index:
		n.op = opSelect
	case operators.OptIndex, operators.OptSelect:
		n.op, n.optional = opSelect, true
	case operators.Negate:
		if operand, ok := n.args[0].literal.(number); ok {
			n.op, n.literal, n.args = opLiteral, operand.negated(), nil
		}
	}
	if symbol, ok := operators.FindReverse(n.name); ok && n.name != operators.OldIn {
		n.name, n.operator = symbol, true
		return
	}
	n.offset = max(n.offset-len(n.name), 0)
	if len(n.args) == 1 && n.name == "has" && !n.method {
		n.op = opHas
	}
}
