package observe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A plan is what a program goes on to run.
type plan struct {
	// argv is a command, and scripts are shell command lines.
	argv    []word
	scripts []string
	// runsCode means that it runs code that cannot be followed.
	runsCode bool
	// from lists the programs whose output reaches it through its arguments.
	from []string
	// codeFrom lists the programs whose output it runs as code.
	codeFrom []string
	// typedInto means that it is a shell that waits for commands.
	typedInto bool
	// guessed means that only the look of the arguments says that it runs anything.
	guessed bool
}

// setsUp print a script that only sets variables, for a shell to eval.
const setsUp = "ssh-agent pyenv rbenv nodenv goenv jenv fnm mise direnv conda mamba micromamba brew opam minikube dircolors"

func (p plan) runs() bool { return len(p.argv)+len(p.scripts) > 0 }

func (call *invocation) plan() plan {
	p := call.p
	next := plan{argv: call.all(command), runsCode: p.runsCode}
	switch argv, script := call.handedOn(); {
	case argv != nil:
		next.argv, next.guessed = argv, true
	case script != "":
		next.scripts, next.guessed = []string{script}, true
	}
	for len(next.argv) > 0 && call.export(next.argv[0]) {
		next.argv = next.argv[1:]
	}
	scripts := call.all(script)
	if words := call.all(scriptWords); len(words) > 0 {
		scripts = append(scripts, joined(words))
	}
	for _, w := range scripts {
		if w.isBlank() && len(w.from) == 1 && among(setsUp, path.Base(w.from[0])) {
			next.runsCode = true
			continue
		}
		if hasHole(w.text) && (p.away == "" || w.isBlank()) {
			next.codeFrom = union(next.codeFrom, w.from)
		}
		next.scripts, next.from = append(next.scripts, w.text), union(next.from, w.from)
		next.runsCode = next.runsCode || hasHole(w.text)
	}
	for _, u := range call.uses {
		if u.pipe != nil {
			next.from = union(next.from, u.pipe.from)
		}
		if u.role == code {
			next.from = union(next.from, u.from)
			next.runsCode = next.runsCode || p.codeIf == nil || hasHole(u.text) || p.codeIf().MatchString(u.text)
			// Code that is all another program's output is no better known than an eval of it.
			if len(u.from) > 0 && u.isBlank() {
				call.sh.incomplete, next.codeFrom = true, union(next.codeFrom, u.from)
			}
		}
	}
	in := call.codeInput(next)
	if in != nil && (in.unread || hasHole(string(in.text))) {
		next.codeFrom = union(next.codeFrom, in.from)
	}
	switch {
	case in != nil && p.shell:
		next.typedInto = in.terminal && !p.inShell
		next.runsCode = next.runsCode || in.unread || len(in.names) > 0 || hasHole(string(in.text))
		next.scripts = append(next.scripts, string(in.text))
		call.sh.in = &stream{from: in.from, unread: true}
	case in != nil, call.first(codeFile) != nil, p.first == codeFile && call.line.has("-m"):
		next.runsCode = true
	}
	return next
}

// export follows the NAME=value that env and sudo take before a command.
func (call *invocation) export(arg word) bool {
	if !isAssignment(arg.text) {
		return arg.text == "-" // env's old spelling of -i
	}
	name, value, _ := strings.Cut(arg.text, "=")
	call.sh.incomplete = call.sh.incomplete || arg.splits()
	call.sh.assign(name, arg.with(value), true)
	return true
}

func isAssignment(text string) bool {
	name, _, ok := strings.Cut(text, "=")
	return ok && syntax.ValidName(name)
}

// codeInput gives the pipe that an interpreter takes its code from, or nil.
func (call *invocation) codeInput(next plan) *stream {
	file, operands := call.first(codeFile), call.line.operands.known
	switch {
	case file != nil && file.pipe != nil:
		return file.pipe
	case file != nil && among("- /dev/stdin /dev/fd/0", file.text):
		return call.sh.in
	case file != nil, call.first(code) != nil:
		return nil
	case len(operands) > 1 && operands[0] == "run" && among("- /dev/stdin", operands[1]): // uv, deno and bun
		return call.sh.in
	case next.runs(), len(call.all(script)) > 0:
		return nil
	case call.p.shell, call.p.first == codeFile && !call.line.has(call.p.givesFirst):
		return call.sh.in
	}
	return nil
}

func (call *invocation) follow(next plan) {
	if call.away() == "" {
		call.followIn(&call.sh, next)
	}
}

func (call *invocation) followIn(sh *shell, next plan) {
	p := call.p
	if next.guessed {
		// What cannot be read of a mere guess may as well be prose.
		defer func(presuming, incomplete bool) {
			sh.presuming, sh.incomplete = presuming, incomplete || sh.limit != ""
		}(sh.presuming, sh.incomplete)
		sh.presuming = true
	}
	if p.fresh {
		sh.vars = map[string]variable{}
	}
	if p.elsewhere {
		sh.dirs = []string{hole}
	}
	for _, text := range next.scripts {
		if p.inShell {
			sh.eval(text)
		} else {
			sh.start(text, call.scriptScope(sh))
		}
	}
	switch {
	case len(next.argv) == 0:
	case p.appends:
		call.forEachItem(next.argv)
	default:
		sh.run(next.argv)
	}
}

// scriptScope gives the scope that `sh -c SCRIPT NAME ARGS...` starts in.
func (call *invocation) scriptScope(sh *shell) scope {
	child, words := sh.child(), call.line.plainWords()
	if !call.p.shell || call.p.first != script || len(words) < 2 || words[1].splits() || words[1].wildcard {
		return child
	}
	child.vars["0"] = variable{word: words[1]}
	child.args = words[2:]
	return child
}

// forEachItem follows xargs.
func (call *invocation) forEachItem(argv []word) {
	sh, marker := &call.sh, call.first(placeholder)
	items := sh.in.items()
	spelt := len(sh.in.text) > 0
	if call.line.has("-a --arg-file -d --delimiter") || spelt && (call.line.has("-0 --null") || marker != nil && len(items) > 1) {
		items = []word{{text: gap, from: sh.in.from}}
	}
	sh.in = &stream{from: sh.in.from, unread: true}
	if marker == nil {
		sh.run(slices.Concat(argv, items))
		return
	}
	sh.incomplete = sh.incomplete || !marker.known()
	for _, item := range items {
		sh.run(sh.replaced(argv, cmp.Or(marker.text, "{}"), item))
	}
}

// replaced gives argv with an item in place of each marker.
func (r *reader) replaced(argv []word, marker string, item word) []word {
	argv, item = slices.Clone(argv), item.asValue()
	for i, arg := range argv {
		if n := strings.Count(arg.text, marker); n > 0 {
			if !r.spend(n * len(item.text)) {
				return unknownArgs
			}
			argv[i] = word{text: strings.ReplaceAll(arg.text, marker, item.text), from: union(arg.from, item.from)}
		}
	}
	return argv
}
