package expr

import (
	"net/netip"
	"strconv"
	"strings"
	"time"
)

type op uint8

const (
	opLiteral   op = iota
	opName         // becomes one of the next three, or a type
	opVariable     // such as args
	opLocal        // the variable of a loop
	opLet          // a named expression
	opSelect       // args[0].field, or args[0][key], with the field or key in args[1]
	opHas          // has(args[0])
	opAnd          // args[0] && args[1]
	opOr           // args[0] || args[1]
	opChoice       // args[0] ? args[1] : args[2]
	opList         // [args...]
	opMap          // {args[0]: args[1], ...}
	opIfPresent    // ?args[0], in a list or a map
	opLoop         // args[0].name(args[1], args[2:]...)
	opBind         // cel.bind(args[0], args[1], args[2])
	opCall         // any other function or operator
)

// A node is a part of an expression. It does not change once it is checked.
type node struct {
	op       op
	optional bool // of opSelect: it is written with a ?
	method   bool // of opCall: args[0] is written before the name
	operator bool // of opCall: the name is a symbol
	unsigned bool // of opLiteral: it is written with a u
	offset   int
	name     string
	args     []*node

	literal   any
	variable  *variable
	slot      int // of opLocal: how many names are bound before it
	names     int // of opLoop: how many it binds
	let       *let
	overloads []overload
	pattern   *pattern // of a call such as glob, if its pattern is a literal

	origin trail // of the values that it makes
}

func newNode(op op, offset int) *node {
	n := &node{op: op, offset: offset}
	n.origin.node = n
	return n
}

// key returns what an opSelect selects, if that is constant: a string or an int.
func (n *node) key() (any, bool) {
	switch key := n.args[1].literal.(type) {
	case string:
		return n.args[1].literal, true
	case number:
		return key.index()
	}
	return nil, false
}

// isPath reports whether n is a variable with only constant keys after it.
func (n *node) isPath() bool {
	if n.op != opSelect {
		return n.op == opVariable
	}
	_, constant := n.key()
	return constant && n.args[0].isPath()
}

func (n *node) pathLength() int {
	if n.op != opSelect {
		return 0
	}
	return 1 + n.args[0].pathLength()
}

// String returns n much as it was written, for messages.
func (n *node) String() string {
	switch n.op {
	case opLiteral:
		return n.literalText()
	case opSelect:
		return n.args[0].operand() + n.args[1].asKey()
	case opChoice:
		return n.args[0].operand() + " ? " + n.args[1].operand() + " : " + n.args[2].operand()
	case opList:
		return "[" + listed(n.args) + "]"
	case opMap:
		return "{...}"
	case opIfPresent:
		return "?" + n.args[0].String()
	case opAnd, opOr, opHas, opLoop, opBind, opCall:
		return n.callText()
	}
	return n.name
}

func (n *node) literalText() string {
	switch v := n.literal.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(v)
	case number:
		return v.String()
	case bool:
		return strconv.FormatBool(v)
	case []any:
		return "[" + listed(n.args) + "]"
	case []byte:
		return "b" + strconv.Quote(string(v))
	case time.Time, time.Duration, netip.Addr, netip.Prefix, address:
		return n.callText()
	}
	return n.name
}

func (n *node) callText() string {
	switch {
	case n.method:
		return n.args[0].operand() + "." + n.name + "(" + listed(n.args[1:]) + ")"
	case !n.operator:
		return n.name + "(" + listed(n.args) + ")"
	case len(n.args) == 1:
		return n.name + n.args[0].operand()
	}
	return n.args[0].operand() + " " + n.name + " " + n.args[1].operand()
}

func (n *node) operand() string {
	if n.operator && n.op != opSelect && n.op != opLiteral {
		return "(" + n.String() + ")"
	}
	return n.String()
}

// asKey returns n as the last step of a path.
func (n *node) asKey() string {
	if field, ok := n.literal.(string); ok {
		return keyText(field)
	}
	return "[" + n.String() + "]"
}

func keyText(key string) string {
	if isIdentifier(key) {
		return "." + key
	}
	return "[" + strconv.Quote(key) + "]"
}

func listed(nodes []*node) string {
	const most = 4
	var texts []string
	for _, n := range nodes[:min(len(nodes), most)] {
		texts = append(texts, n.String())
	}
	if len(nodes) > most {
		texts = append(texts, "...")
	}
	return strings.Join(texts, ", ")
}
