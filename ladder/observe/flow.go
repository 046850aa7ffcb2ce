package observe

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// maxItems is the longest list that a for loop is followed through item by item.
const maxItems = 64

// A link is a statement of a chain or a pipeline, with the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// links flattens a chain or a pipeline, so that a long one is not a deep one.
func links(cmd *syntax.BinaryCmd) []link {
	var all []link
	for {
		all = append(all, link{cmd.Op, cmd.Y})
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left.Op) != isPipe(cmd.Op) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			all = append(all, link{stmt: cmd.X})
			slices.Reverse(all)
			return all
		}
		cmd = left
	}
}

func (sh *shell) pipeline(stages []link) {
	in := sh.in
	for i, stage := range stages {
		sub := *sh
		if sub.in = in; i < len(stages)-1 {
			sub.out = &stream{from: in.from}
		} else {
			sub.out.from = union(sub.out.from, in.from)
		}
		sub.statement(stage.stmt)
		in = sub.out
	}
}

// chain reads a && b || c. A cd is taken to succeed, except by what runs
// because it failed.
func (sh *shell) chain(chain []link) {
	succeeded, failed, ended := sh.scope, never, never
	for _, link := range chain {
		start := succeeded
		if link.op == syntax.OrStmt {
			start, failed = failed, never
		} else {
			succeeded = never
		}
		sh.scope = start
		sh.statement(link.stmt)
		succeeded = sh.either(succeeded, sh.scope)
		failed = sh.either(failed, sh.either(start, sh.scope))
		ended = sh.either(ended, sh.scope)
	}
	sh.scope = ended
}

func (sh *shell) branches(clause *syntax.IfClause) {
	ended := never
	for ; clause != nil; clause = clause.Else {
		before := sh.scope
		sh.list(clause.Cond)
		otherwise := sh.either(before, sh.scope)
		sh.list(clause.Then)
		ended, sh.scope = sh.either(ended, sh.scope), otherwise
		if len(clause.Cond) == 0 { // an else
			sh.scope = never
		}
	}
	sh.scope = sh.either(ended, sh.scope)
}

func (sh *shell) cases(clause *syntax.CaseClause) {
	sh.scan(clause.Word)
	start, ended := sh.scope, sh.scope
	for _, item := range clause.Items {
		sh.scope = start
		for _, pattern := range item.Patterns {
			sh.scan(pattern)
		}
		sh.list(item.Stmts)
		if ended = sh.either(ended, sh.scope); item.Op != syntax.Break {
			start = sh.either(start, sh.scope)
		}
	}
	sh.scope = ended
}

func (sh *shell) forLoop(clause *syntax.ForClause) {
	iter, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		sh.scan(clause.Loop)
		sh.repeat(func() { sh.list(clause.Do) })
		return
	}
	items := sh.args
	if iter.InPos.IsValid() {
		items = sh.words(iter.Items)
	}
	if len(items) > maxItems {
		items = append(items[:maxItems:maxItems], word{text: hole})
	}
	round := func(item word) {
		sh.assign(iter.Name.Value, item.asValue(), false)
		sh.list(clause.Do)
	}
	for _, item := range items {
		if item.known() && !item.wildcard && !clause.Select {
			sh.catchJumps(func() { round(item) })
		} else {
			sh.repeat(func() { round(item) })
		}
	}
}

// repeat reads a body that runs any number of times, until another round
// would start from nothing new. Each round can only forget, so this ends.
func (sh *shell) repeat(body func()) {
	for sh.spend(stepCost) {
		start := sh.scope
		sh.catchJumps(body)
		if sh.scope = sh.either(start, sh.scope); sh.equal(start) {
			return
		}
	}
}

// catchJumps reads a body that break, continue or return may leave early.
func (sh *shell) catchJumps(body func()) {
	outer, jumped := sh.jumped, never
	sh.jumped = &jumped
	body()
	sh.scope, sh.jumped = sh.either(sh.scope, jumped), outer
	if outer != nil { // the jump may have been out of that too
		*outer = sh.either(*outer, jumped)
	}
}

func (sh *shell) mayJump() { *sh.jumped = sh.either(*sh.jumped, sh.scope) }
