package observe

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// builtin follows the commands that change the shell itself.
func (sh *shell) builtin(name string, line *commandLine) {
	switch name {
	case "cd":
		sh.changeFolder(line)
	case "pushd":
		from := sh.dirs
		sh.changeFolder(line)
		sh.pushed = from
		if len(line.words) != 1 || len(line.options) > 0 || strings.HasPrefix(line.words[0].text, "+") {
			sh.dirs, sh.pushed = []string{hole}, nil
		}
	case "popd":
		sh.previous, sh.dirs, sh.pushed = sh.dirs, sh.pushed, nil
		if sh.dirs == nil || len(line.words)+len(line.options) > 0 {
			sh.dirs = []string{hole}
		}
	case "export", "declare", "typeset", "local", "readonly", "nameref":
		sh.declare(name, line)
	case "read", "unset", "mapfile", "readarray", "getopts", "let":
		sh.overwrite(name, line)
	case "printf":
		for _, target := range line.values("-v") {
			sh.assignTo(target.text, word{text: hole})
		}
	case "set", "shift":
		if name == "shift" || len(line.words) > 0 || line.afterDashes >= 0 {
			sh.args = unknownArgs
		}
	case "source", ".":
		sh.forget()
	case "alias":
		for _, w := range line.words {
			if name, text, ok := strings.Cut(w.text, "="); ok {
				sh.keep(name, &function{body: sh.parse(text + ` "$@"`), alias: true})
			}
		}
	case "trap":
		if len(line.words) > 1 && line.words[0].text != "-" {
			sub := *sh
			sub.eval(line.words[0].text)
			sh.traps = append(sh.traps, line.words[0].text)
		}
	case "exit":
		sh.exited = true
	case "break", "continue", "return":
		if sh.jumped != nil {
			sh.mayJump()
			sh.exited = true
		}
	}
}

func (sh *shell) changeFolder(line *commandLine) {
	target := sh.value("HOME")
	if len(line.words) > 0 {
		target = line.words[0].word
	}
	next := within(sh.dirs, target)
	switch {
	case target.text == "-" && sh.previous != nil:
		next = sh.previous
	case target.text == "-", len(line.words) > 1, sh.isSet("CDPATH"):
		next = []string{hole}
	}
	sh.previous, sh.dirs = sh.dirs, next
}

func (sh *shell) declare(builtin string, line *commandLine) {
	export := builtin == "export" || line.has("-x")
	isReference := builtin == "nameref" || builtin != "export" && line.has("-n")
	converts := line.has("-n -i -l -u -a -A")
	for _, w := range line.words {
		name, text, hasValue := strings.Cut(w.text, "=")
		switch {
		case isReference:
			sh.incomplete = true // one variable's value now follows another's
		case !syntax.ValidName(name):
			sh.assignTo(name, word{text: hole})
		case converts, !hasValue && builtin != "export" && builtin != "readonly":
			sh.assign(name, word{text: hole}, export)
		case hasValue:
			sh.assign(name, w.with(text), export)
		default:
			sh.assign(name, sh.value(name), export)
		}
	}
}

// overwrite follows a builtin whose operands name the variables that it sets.
func (sh *shell) overwrite(builtin string, line *commandLine) {
	value := word{text: hole, from: sh.in.from}
	if in := sh.in; builtin == "read" && len(line.words) == 1 && !line.has("-n -N -u") && !in.unread {
		switch {
		case len(in.text) == 0 && len(in.names) == 1:
			value = in.names[0]
		case len(in.names) == 0 && string(in.text) == revision+"\n":
			value.text = revision
		}
	}
	for _, target := range line.values("-a") {
		sh.assignTo(target.text, word{text: hole})
	}
	for _, target := range line.words {
		if builtin == "unset" && target.text == "IFS" {
			sh.scope = sh.keeping(func(name string, _ variable) bool { return name != "IFS" })
		} else {
			sh.assignTo(target.text, value)
		}
	}
}

// assignTo sets a variable whose name is an argument, which may be unknown.
func (sh *shell) assignTo(name string, value word) {
	if syntax.ValidName(name) {
		sh.assign(name, value, false)
	} else {
		sh.forget()
	}
}

// forget follows code that was not read, and may have set any variable.
// The home folder is taken to stay, and so is the current one.
func (sh *shell) forget() {
	if !sh.spend(len(sh.vars) * stepCost / 8) {
		return
	}
	sh.scope = sh.keeping(func(name string, _ variable) bool { return among("HOME IFS CDPATH", name) })
}
