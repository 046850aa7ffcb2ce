package observe

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A shell follows a command line as Bash would run it, down every branch.
// A copy of it is a subshell.
type shell struct {
	*reader
	scope
	*definitions
	in, out *stream
	// jumped gathers the scopes at each break, continue and return. It is nil
	// outside loops and functions.
	jumped *scope
}

// commands reads the arguments of a shell tool.
func (r *reader) commands(args map[string]any, dirs []string) {
	texts := required(args, commandKeys)
	sh := shell{reader: r, in: &stream{unread: true, terminal: true}, out: &stream{}}
	defer r.reveal(sh.out)
	start := newScope(r.home, r.workFolder(args, dirs))
	if _, isText := args["command"].(string); isText || args["command"] == nil {
		for _, text := range texts {
			sh.start(text, start)
		}
		return
	}
	// A list under "command" is one program and its arguments, with no shell.
	argv := make([]word, len(texts))
	for i, text := range texts {
		argv[i] = word{text: text}
	}
	sh.scope, sh.definitions = start, &definitions{}
	sh.run(argv)
	if strings.ContainsAny(texts[0], " \t\n") { // or else it is a list of command lines
		r.incomplete = true
	}
}

// start reads text as a new shell runs it.
func (sh shell) start(text string, at scope) {
	inherited := sh.definitions
	sh.scope, sh.jumped, sh.definitions = at, nil, inherited.forChild()
	stmts := sh.parse(text)
	sh.list(stmts)
	sh.finish()
	if sh.cut && !sh.skimming {
		sh.skim(stmts, at)
	}
}

// eval reads text as this shell runs it.
func (sh *shell) eval(text string) { sh.list(sh.parse(text)) }

// parse gives the statements of text, up to the first that does not parse.
func (r *reader) parse(text string) []*syntax.Stmt {
	parser := syntax.NewParser()
	if len(text) >= maxCommand {
		// The cut leaves quotes and brackets open. The dots keep the word that it
		// falls in from being taken for a pattern.
		parser = syntax.NewParser(syntax.RecoverErrors(maxDepth))
		text = strings.ToValidUTF8(text[:maxCommand], hole) + gap + "/.."
		r.exceed("1 MiB of command")
	}
	// What fills a hole is parsed too, so it may hold further commands.
	r.incomplete = r.incomplete || hasHole(text)
	if !r.spend(len(text) + stepCost) {
		return nil
	}
	var stmts []*syntax.Stmt
	source := strings.NewReader(strings.TrimPrefix(text, "\uFEFF"))
	for stmt, err := range parser.StmtsSeq(source) {
		if len(stmts) == maxStatements {
			r.exceed("65,536 statements")
			break
		}
		if err != nil {
			r.incomplete = true
			break
		}
		stmts = append(stmts, stmt)
	}
	return stmts
}

func (sh *shell) list(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		sh.statement(stmt)
	}
}

func (sh *shell) statement(stmt *syntax.Stmt) {
	if stmt == nil || !sh.enter() {
		return
	}
	defer sh.leave()
	before, in, out := sh.scope, sh.in, sh.out
	for _, redirect := range stmt.Redirs {
		sh.redirect(redirect)
	}
	leaks := len(out.leaks)
	sh.command(stmt.Cmd)
	if slices.ContainsFunc(stmt.Redirs, hidesOutput) {
		out.leaks = out.leaks[:leaks]
	}
	sh.in, sh.out = in, out
	switch {
	case stmt.Background:
		sh.scope = before
	case stmt.Negated:
		sh.scope = sh.either(before, sh.scope)
	}
}

func (sh *shell) command(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		sh.call(cmd)
	case *syntax.DeclClause:
		sh.declaration(cmd)
	case *syntax.BinaryCmd:
		if isPipe(cmd.Op) {
			sh.pipeline(links(cmd))
		} else {
			sh.chain(links(cmd))
		}
	case *syntax.Block:
		sh.list(cmd.Stmts)
	case *syntax.Subshell:
		sub := *sh
		sub.list(cmd.Stmts)
	case *syntax.IfClause:
		sh.branches(cmd)
	case *syntax.CaseClause:
		sh.cases(cmd)
	case *syntax.WhileClause:
		sh.repeat(func() { sh.list(cmd.Cond); sh.mayJump(); sh.list(cmd.Do) })
	case *syntax.ForClause:
		sh.catchJumps(func() { sh.forLoop(cmd) })
	case *syntax.FuncDecl:
		sh.define(cmd)
	case *syntax.TimeClause:
		sh.statement(cmd.Stmt)
	case *syntax.CoprocClause:
		sub := *sh
		sub.in = &stream{from: []string{hole}, unread: true}
		sub.statement(cmd.Stmt)
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		sh.scan(cmd)
	default:
		sh.incomplete = true
	}
}

// call reads a simple command. Assignments before a program last only for it.
func (sh *shell) call(call *syntax.CallExpr) {
	argv, before := sh.words(call.Args), sh.scope
	for _, assign := range call.Assigns {
		sh.assign(assign.Name.Value, sh.assigned(assign), len(argv) > 0)
	}
	if len(argv) == 0 {
		return
	}
	sh.runOrCall(argv)
	if len(call.Assigns) == 0 {
		return
	}
	sh.scope = sh.keeping(func(name string, _ variable) bool {
		return !slices.ContainsFunc(call.Assigns, func(a *syntax.Assign) bool { return a.Name.Value == name })
	})
	for _, assign := range call.Assigns {
		if old, ok := before.vars[assign.Name.Value]; ok {
			sh.assign(assign.Name.Value, old.word, old.exported)
		}
	}
}

// declaration reads export, local and the like, whose values are not split.
func (sh *shell) declaration(decl *syntax.DeclClause) {
	argv := []word{{text: decl.Variant.Value}}
	for _, assign := range decl.Args {
		switch {
		case assign.Name == nil:
			argv = append(argv, sh.words([]*syntax.Word{assign.Value})...)
		case assign.Naked:
			argv = append(argv, word{text: assign.Name.Value})
		default:
			value := sh.assigned(assign)
			argv = append(argv, value.with(assign.Name.Value+"="+value.text))
		}
	}
	for _, assign := range decl.Assigns {
		sh.scan(assign)
	}
	sh.run(argv)
}

func (sh *shell) assigned(assign *syntax.Assign) word {
	if assign.Index != nil || assign.Array != nil {
		sh.scan(assign)
		return word{text: hole}
	}
	value := sh.single(assign.Value, assignment)
	if assign.Append {
		value.text = sh.value(assign.Name.Value).text + value.text
	}
	return value
}
