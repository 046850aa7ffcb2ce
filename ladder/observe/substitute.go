package observe

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// insert writes the value of a variable or a substitution.
func (sh *shell) insert(x *expansion, value word, q quoting) {
	if !sh.spend(len(value.text) + len(value.from)*stepCost) {
		value = word{text: hole}
	}
	switch {
	case q != unquoted || !x.split:
		x.write(value.with(strings.ReplaceAll(value.text, gap, hole)), true)
	case sh.isSet("IFS"):
		x.write(value.with(gap), false)
	default:
		text := strings.ReplaceAll(value.text, hole, gap)
		for {
			end := strings.IndexAny(text, " \t\n")
			if end < 0 || !sh.spend(stepCost) {
				x.write(value.with(text), false)
				return
			}
			x.write(value.with(text[:end]), false)
			x.endWord()
			text = text[end+1:]
		}
	}
}

func (sh *shell) parameter(x *expansion, p *syntax.ParamExp, q quoting) {
	if p.Param == nil {
		sh.insert(x, word{text: hole}, q)
		return
	}
	name := p.Param.Value
	plain := !p.Excl && !p.Length && p.Index == nil && p.Slice == nil && p.Repl == nil
	switch {
	case plain && p.Exp == nil && name == "@" && x.split:
		for i, arg := range sh.args {
			if i > 0 {
				x.endWord()
			}
			if sh.spend(stepCost + len(arg.text)); q == unquoted {
				sh.insert(x, arg, q)
			} else {
				x.write(arg, true)
			}
		}
		return
	case plain && p.Exp == nil:
		sh.insert(x, sh.value(name), q)
		return
	}
	value := sh.value(name)
	sh.scan(p)
	if !plain || p.Exp.Op == syntax.AlternateUnset || p.Exp.Op == syntax.AlternateUnsetOrNull {
		value.secret = "" // these are the ways to check a secret without showing it
	}
	switch {
	case p.Length:
		x.write(number, true)
	case plain:
		sh.insert(x, value.with(modified(value.text, p)), q)
	case name == "@" || p.Excl || p.Index != nil: // several words, even in quotes
		x.write(word{text: gap}, true)
	default:
		sh.insert(x, value.with(hole), q)
	}
}

// modified gives the result of ${name:-word}, ${name%suffix} and the like.
func modified(value string, p *syntax.ParamExp) string {
	if value == "" || hasHole(value) {
		return hole
	}
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if value == tempFolder && p.Exp.Word != nil {
			return "/tmp"
		}
		return value
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix, syntax.RemSmallPrefix, syntax.RemLargePrefix:
		if p.Exp.Word == nil {
			return hole
		}
		if !isKnown(value) {
			return trimmedPattern(strings.ReplaceAll(value, like, ""), p.Exp)
		}
		// A tilde would make the library look a user up.
		if trim := p.Exp.Word.Lit(); trim == "" || trim[0] == '~' || len(trim) > 32 || len(value) > 256 {
			return hole
		}
		config := &expand.Config{Env: expand.ListEnviron(p.Param.Value + "=" + value)}
		if text, err := expand.Literal(config, &syntax.Word{Parts: []syntax.WordPart{p}}); err == nil {
			return text
		}
	}
	return hole
}

// trimmedPattern follows the usual ways to cut a file's name: ${f%.txt}, ${f%.*} and ${f##*/}.
func trimmedPattern(pattern string, cut *syntax.Expansion) string {
	switch trim := cut.Word.Lit(); {
	case cut.Op == syntax.RemLargePrefix && trim == "*/":
		return path.Base(pattern) + like
	case cut.Op == syntax.RemSmallSuffix && (trim == ".*" || trim == path.Ext(pattern)) && path.Ext(pattern) != "":
		return strings.TrimSuffix(pattern, path.Ext(pattern)) + like
	}
	return hole
}

// substitution reads $(...), and gives its output if the command spells it out.
func (sh *shell) substitution(subst *syntax.CmdSubst) word {
	sub := *sh
	sub.out = &stream{}
	sub.list(subst.Stmts)
	out := sub.out
	value := word{text: hole, from: out.from}
	if len(out.leaks) > 0 {
		value.secret = out.leaks[0].system
	}
	if len(subst.Stmts) != 1 || out.unread || !runsOnce(subst.Stmts[0]) {
		return value
	}
	if len(out.names) == 0 {
		return value.with(strings.TrimRight(string(out.text), "\n"))
	}
	if len(out.text) == 0 {
		return value.with(joined(out.names).text)
	}
	return value
}

// runsOnce says whether a statement's output is that of one simple command.
func runsOnce(stmt *syntax.Stmt) bool {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && isPipe(pipe.Op) {
		stmt = pipe.Y
	}
	_, simple := stmt.Cmd.(*syntax.CallExpr)
	return simple
}

// process reads <(...) or >(...), and gives what can be read from it.
func (sh *shell) process(subst *syntax.ProcSubst) *stream {
	sub := *sh
	if subst.Op == syntax.CmdOut {
		sub.in = &stream{from: union(sh.in.from, []string{hole}), unread: true}
		sub.list(subst.Stmts)
		return nil
	}
	sub.out = &stream{}
	sub.list(subst.Stmts)
	return sub.out
}

// scan reads the commands and assignments inside a node whose value is not needed.
func (sh *shell) scan(node syntax.Node) {
	depth := sh.depth
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil:
			sh.leave()
			return true
		case *syntax.CmdSubst:
			sh.substitution(node)
			return false
		case *syntax.ProcSubst:
			sh.process(node)
			return false
		case *syntax.ParamExp:
			if node.Param != nil && node.Exp != nil && (node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull) {
				sh.assign(node.Param.Value, word{text: hole}, false)
			}
		case *syntax.BinaryArithm:
			if op := node.Op.String(); strings.HasSuffix(op, "=") && !among("== != <= >=", op) {
				sh.count(node.X)
			}
		case *syntax.UnaryArithm:
			if node.Op == syntax.Inc || node.Op == syntax.Dec {
				sh.count(node.X)
			}
		}
		return sh.enter()
	})
	sh.depth = depth
}

// count notes that arithmetic assigns to a variable.
func (sh *shell) count(target syntax.ArithmExpr) {
	if name, ok := target.(*syntax.Word); ok && name.Lit() != "" {
		sh.assign(name.Lit(), number, false)
	}
}
