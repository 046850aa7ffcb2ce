package observe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rungs/rungs/record"
)

// Past any of these limits, a call has one further effect that is wholly unreadable.
const (
	maxEffects    = 1000
	maxCommand    = 1 << 20 // bytes
	maxStatements = 1 << 16
	maxDepth      = 1000
	// maxWork bounds what loops, functions and variables can multiply. A byte
	// that is parsed or expanded costs 1, and a statement or word stepCost.
	maxWork  = 8 << 20
	stepCost = 128
	// maxSkim bounds the further work of looking for what is plain past a limit.
	maxSkim = 8 * maxWork
)

// A budget counts the work on one call.
type budget struct {
	work, depth int
	// cut means that some command was passed over for lack of work or depth.
	cut      bool
	skimming bool
	skimmed  int
}

// spend counts work, and says whether reading may go on.
func (r *reader) spend(work int) bool {
	r.work += work
	if r.work > maxWork || r.ctx.Err() != nil {
		r.cut = true
		r.exceed("work on one call")
		return false
	}
	return true
}

// enter says whether reading may go one level deeper. If so, leave must follow.
func (r *reader) enter() bool {
	if r.depth >= maxDepth {
		r.cut = true
		r.exceed("1,000 levels of nesting")
		return false
	}
	if !r.spend(stepCost) {
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

// skim reads each simple command alone, with work in proportion to its length.
// So what is plainly forbidden is still found behind what used up the budget.
func (sh shell) skim(stmts []*syntax.Stmt, at scope) {
	before := sh.budget
	sh.skimming, sh.depth = true, 0
	step := func(allowance int, read func(sub shell)) {
		start := maxWork - min(allowance+16*stepCost, maxSkim-sh.skimmed)
		sub := sh
		sub.work, sub.scope, sub.definitions = start, at, &definitions{}
		sub.in, sub.out = &stream{unread: true}, &stream{}
		read(sub)
		sh.skimmed += min(sh.work, maxWork) - start
	}
	visit := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			step(literalSize(node.Word), func(sub shell) { sub.redirect(node) })
		case *syntax.CallExpr:
			var argv []word
			step(2*stepCost*literalSize(node.Args...), func(sub shell) { argv = sub.words(node.Args) })
			if len(argv) == 0 {
				break
			}
			step(workFor(argv), func(sub shell) { sub.run(argv) })
			if among("cd pushd popd", argv[0].text) {
				at.dirs = []string{hole}
			}
		}
		return sh.skimmed < maxSkim && sh.ctx.Err() == nil
	}
	for _, stmt := range stmts {
		syntax.Walk(stmt, visit)
	}
	before.skimmed = sh.skimmed
	sh.budget = before
}

// workFor is enough to read a command, and the words of any script that it has.
func workFor(argv []word) int {
	work := 0
	for _, arg := range argv {
		work += 4*stepCost*(1+strings.Count(arg.text, " ")) + 16*len(arg.text)
	}
	return work
}

// literalSize is the length of words without the commands that they hold.
func literalSize(words ...*syntax.Word) int {
	size := 0
	for _, w := range words {
		for _, part := range w.Parts {
			switch part := part.(type) {
			case *syntax.Lit, *syntax.SglQuoted:
				size += int(part.End().Offset() - part.Pos().Offset())
			case *syntax.DblQuoted:
				size += literalSize(&syntax.Word{Parts: part.Parts})
			}
			size++
		}
	}
	return size
}

// mostVaried keeps those of too many effects that are least like the others,
// in their order. A rule is likelier to be about the odd one than about the
// thousandth file of one folder.
func mostVaried(effects []record.Effect, count int) []record.Effect {
	seen := map[string]bool{}
	novelty, order := make([]int, len(effects)), make([]int, len(effects))
	for i, e := range effects {
		order[i], novelty[i] = i, maxPath
		key := ""
		for level, trait := range traits(e) {
			key += "\x00" + trait
			if !seen[key] {
				seen[key], novelty[i] = true, min(novelty[i], level)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(novelty[a], novelty[b]) })
	slices.Sort(order[:count])
	kept := make([]record.Effect, count, count+1)
	for i, index := range order[:count] {
		e := effects[index]
		if e.Kind != record.Execute && len(e.Operands) > maxEffects { // or each would carry them all
			if e.Unreadable&record.FieldOperands == 0 || e.PlacedOperands > maxEffects {
				e.PlacedOperands = maxEffects
			}
			e.Operands = e.Operands[:maxEffects]
			e.Unreadable |= record.FieldOperands
		}
		kept[i] = e
	}
	return kept
}

// traits describes an effect, from the general to the particular. The start of
// a hidden name and the end of any other come before the name itself.
func traits(e record.Effect) []string {
	all := []string{e.Kind + " " + e.Harm + " " + e.System, e.Program}
	if e.Kind == record.Execute {
		return slices.Concat(all, e.Operands[:min(len(e.Operands), 1)], []string{strings.Join(e.Flags, " ")})
	}
	for _, name := range strings.SplitN(cmp.Or(e.Resource, e.Pattern), "/", 12) {
		shape := path.Ext(name)
		if shape == "" || shape == name {
			shape = name[:min(len(name), 2)]
		}
		all = append(all, shape, name)
	}
	return all
}
