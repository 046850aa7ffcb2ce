// Package expr compiles and evaluates conditions: CEL expressions that are
// true, false or undecided.
//
// Start with [NewEnv], compile with [Env.Condition], and evaluate with
// [Expr.Test]. docs/conditions.md describes the language.
//
// cel-go parses the source and supplies most functions, and apd does decimal
// arithmetic. Operators, selection and loops are evaluated here, because each
// of them has to carry a [Doubt] and the path of a value. Common conditions also
// compile to closures that allocate nothing, and that leave anything unusual to
// the plain path.
package expr

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common/ast"
)

// An Env compiles the expressions of one policy. It is safe for concurrent use.
type Env struct {
	sources map[string]string
	maxCost int

	mu        sync.Mutex
	lets      map[string]*let
	compiling []*let // the lets that are being compiled, outermost first
	paths     map[string]*Path
	compiled  map[string]*Expr
	outlines  map[string]*ast.AST
	trees     map[string]*node // of the first few sources
}

// maxTrees spares a small policy a second parse, which a process that decides
// only once would notice, and a large one the memory.
const maxTrees = 128

// A let is a named expression.
type let struct {
	name     string
	expr     *Expr // nil while it is being compiled, and if it is faulty
	problems Problems
	static   *staticType
	fast     fastLet
	alias    *node // the path that it stands for, if it is nothing more
	depth    int   // of the longest chain of lets that starts here
	weight   int   // its nodes, with every let written out
}

const maxLetDepth = 1000

// NewEnv returns an Env with the given named expressions.
func NewEnv(lets map[string]string) *Env {
	return &Env{
		sources:  maps.Clone(lets),
		maxCost:  maxCost,
		lets:     map[string]*let{},
		paths:    map[string]*Path{},
		compiled: map[string]*Expr{},
		outlines: map[string]*ast.AST{},
		trees:    map[string]*node{},
	}
}

// Condition compiles an expression that must be able to give a bool. The error
// is a [Problems].
func (e *Env) Condition(src string, at Place) (*Expr, error) {
	return e.compile(src, at.variables(), boolKind)
}

// Value compiles an expression of any type. The error is a [Problems].
func (e *Env) Value(src string, at Place) (*Expr, error) {
	return e.compile(src, at.variables(), anyKind|nullKind)
}

// CheckLet reports the faults of a named expression as a [Problems].
func (e *Env) CheckLet(name string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if _, ok := e.sources[name]; !ok {
		return Problems{{Message: fmt.Sprintf("no let is named %q", name)}}
	}
	if l := e.let(name); l.expr == nil {
		return l.problems
	}
	return nil
}

// Trim frees what only speeds up compiling.
func (e *Env) Trim() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.compiled, e.outlines = map[string]*Expr{}, map[string]*ast.AST{}
}

func (e *Env) compile(src string, allowed variableSet, want kind) (*Expr, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if x := e.compiled[src]; x != nil && x.variables&^allowed == 0 && x.kinds&want != 0 {
		return x, nil
	}
	c := checker{env: e, allowed: allowed}
	tree, result := c.source(src)
	if result.kinds&want == 0 {
		c.problems.add(0, "a condition must be a bool, and this is %s", result.kinds)
	}
	if len(c.problems) > 0 {
		return nil, c.problems.sorted()
	}
	e.compiled[src] = c.finish(src, tree, result)
	return e.compiled[src], nil
}

// tree builds again the tree of a source that is known to be sound.
func (e *Env) tree(src string) *node {
	e.mu.Lock()
	defer e.mu.Unlock()
	if kept := e.trees[src]; kept != nil {
		return kept
	}
	c := checker{env: e, allowed: allVariables}
	tree, _ := c.source(src)
	return tree
}

// let compiles a named expression the first time that it is asked for.
func (e *Env) let(name string) *let {
	if l := e.lets[name]; l != nil {
		if at := slices.Index(e.compiling, l); at >= 0 {
			reportCycle(e.compiling[at:])
		}
		return l
	}
	l := &let{name: name}
	if len(e.compiling) > maxLetDepth {
		l.depth = maxLetDepth // for this chain alone, so it is not kept
		return l
	}
	e.lets[name] = l
	e.compiling = append(e.compiling, l)
	c := checker{env: e, allowed: allVariables}
	tree, result := c.source(e.sources[name])
	e.compiling = e.compiling[:len(e.compiling)-1]

	if len(l.problems) > 0 { // on a cycle, which is why the lets that it uses are faulty
		c.problems = slices.DeleteFunc(c.problems, func(p Problem) bool { return strings.HasSuffix(p.Message, faultyLet) })
	}
	l.problems = append(l.problems, c.problems...)
	if fault := letNameFault(name); fault != "" {
		l.problems.add(0, "%q cannot name a let: %s", name, fault)
	}
	l.depth = c.letDepth + 1
	if l.depth > maxLetDepth {
		l.problems.add(0, "lets are nested deeper than the limit of %d", maxLetDepth)
	}
	l.problems = l.problems.sorted()
	if len(l.problems) > 0 {
		return l
	}
	l.expr, l.static, l.weight = c.finish(e.sources[name], tree, result), result, c.weight
	if l.weight <= maxFastWeight {
		l.fast = fastLet{l.expr.fast, e.fastText(tree), e.fastNumber(tree)}
	}
	if tree.isPath() && tree.pathLength() <= maxAliasLength {
		l.alias = tree
	}
	return l
}

const maxAliasLength = 64

func reportCycle(members []*let) {
	names := make([]string, 0, len(members)+1)
	for _, l := range members {
		names = append(names, l.name)
	}
	cycle := Problems{{Message: "lets form a cycle: " + strings.Join(append(names, names[0]), " -> ")}}
	for _, l := range members {
		if len(l.problems) == 0 {
			l.problems = cycle
		}
	}
}

func letNameFault(name string) string {
	const reserved = "true false null in as break const continue else for function if import let loop package " +
		"namespace return var void while"
	switch {
	case !isIdentifier(name):
		return "an identifier is made of letters, digits and _, and does not start with a digit"
	case variableNamed(name) != nil:
		return "it would shadow the variable of that name"
	case slices.Contains(strings.Fields(reserved), name):
		return "it is a reserved word"
	}
	return ""
}
