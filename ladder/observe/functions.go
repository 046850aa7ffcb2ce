package observe

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// definitions holds what a shell keeps to run later. A definition is never
// dropped or replaced, since it may have been made in only one branch.
type definitions struct {
	functions map[string][]*function
	// own lists the functions that this shell defined, in order.
	own   []*function
	traps []string
}

// A function is a shell function or an alias.
type function struct {
	body            []*syntax.Stmt
	alias           bool
	called, running bool
}

// forChild passes functions on, as `export -f` may have done.
func (d *definitions) forChild() *definitions {
	if d == nil {
		return &definitions{}
	}
	return &definitions{functions: maps.Clone(d.functions)}
}

func (sh *shell) define(decl *syntax.FuncDecl) {
	if decl.Name == nil { // the parser lets `coproc f() a` through
		sh.incomplete = true
		return
	}
	name, body := decl.Name.Value, decl.Body
	sh.spend(len(sh.functions[name]))
	same := func(f *function) bool { return !f.alias && f.body[0] == body }
	if !slices.ContainsFunc(sh.functions[name], same) {
		f := &function{body: []*syntax.Stmt{body}}
		sh.own = append(sh.own, f)
		sh.keep(name, f)
	}
}

func (sh *shell) keep(name string, f *function) {
	if sh.functions == nil {
		sh.functions = map[string][]*function{}
	}
	if len(sh.functions) >= maxVariables || len(sh.functions[name]) >= maxVariables {
		sh.exceed("256 functions")
		return
	}
	sh.functions[name] = append(slices.Clip(sh.functions[name]), f)
}

// runOrCall reads argv as a program, and as each function or alias of its name.
func (sh *shell) runOrCall(argv []word) {
	start, ended := sh.scope, never
	for _, f := range sh.functions[argv[0].text] {
		sh.invoke(f, argv[1:])
		ended, sh.scope = sh.either(ended, sh.scope), start
	}
	sh.run(argv)
	sh.scope = sh.either(sh.scope, ended)
}

func (sh *shell) invoke(f *function, args []word) {
	if f.running {
		// An alias does not expand within itself. A function calls itself
		// with arguments that are not followed.
		sh.incomplete = sh.incomplete || !f.alias
		return
	}
	outer := sh.args
	f.called, f.running, sh.args = true, true, args
	sh.catchJumps(func() { sh.list(f.body) })
	f.running, sh.args = false, outer
}

// finish reads what may run once the text has ended: traps, and functions
// that it did not call, which a later command in the same shell can.
func (sh *shell) finish() {
	for _, trap := range sh.traps {
		sub := *sh
		sub.eval(trap)
	}
	for i := 0; i < len(sh.own); i++ { // a function may define more
		if sub := *sh; !sh.own[i].called {
			sub.invoke(sh.own[i], unknownArgs)
		}
	}
}
