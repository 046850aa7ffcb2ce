package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

// touch adds the effects of the program on files and addresses.
func (call *invocation) touch() {
	sh, p := &call.sh, call.p
	operandDirs := sh.dirs
	for _, dir := range call.all(operandsIn) {
		operandDirs = within(operandDirs, dir)
	}
	reach := record.Effect{Recursive: p.deep || call.line.has(p.recursive), NamesOnly: p.namesOnly, Presumed: p.formats && p.rest == edit}
	if !reach.Recursive && p.recursive != "" && call.line.flags.partial {
		reach.Unreadable = record.FieldRecursive
	}
	for _, u := range call.uses {
		switch {
		case !sh.spend(stepCost / 8):
			return
		case u.operand || u.role == destination:
			call.use(u, reach, operandDirs)
		default:
			call.use(u, record.Effect{}, sh.dirs)
		}
	}
	if p.here != 0 && call.first(destination) == nil {
		call.use(use{word: word{text: "."}, role: p.here}, record.Effect{Recursive: true}, operandDirs)
	}
	if p.diffs {
		sh.spend(len(sh.in.text))
		sh.diff(call.by, string(sh.in.text), sh.dirs)
	}
	if p.rest == patchText && len(call.line.words) == 0 {
		sh.spend(len(sh.in.text))
		sh.patch(call.by, string(sh.in.text), sh.dirs)
	}
	if p.online && call.first(repository) == nil {
		sh.address(call.by, record.Effect{Kind: record.Network}, hole)
	}
}

// use adds the effects of one argument. They reach as far as e says.
func (call *invocation) use(u use, e record.Effect, dirs []string) {
	sh := &call.sh
	file := func(name word, kinds ...string) {
		for _, e.Kind = range kinds {
			if name.text != "-" || e.Kind == record.Delete {
				sh.file(call.by, e, name, dirs)
			}
		}
	}
	e.Presumed = e.Presumed || u.role == mayRead || u.role == mayEdit || u.presumed
	switch u.role {
	case read:
		file(u.word, record.Read)
		call.readOperand(u, dirs)
	case codeFile:
		file(u.word, record.Read)
	case write:
		file(u.word, record.Write)
	case extend:
		e.Additive = true
		file(u.word, record.Write)
	case edit:
		file(u.word, record.Read, record.Write)
	case remove:
		file(u.word, record.Delete)
	case move:
		if call.isRemote(u.text) && call.connect(u.text) {
			return
		}
		file(u.word, record.Read, record.Delete)
	case sweep:
		for _, name := range beneath(u.word, nil) {
			file(name, record.Delete)
		}
	case readIfFile:
		if _, name, ok := strings.Cut(u.text, ":"); ok {
			file(u.with(name), record.Read)
		} else if name := spelt(u.text); !isKnown(name) || looksLikeFile(name) {
			file(u.word, record.Read)
		}
	case writeIfFile:
		if !isBranch(u.text) {
			file(u.word, record.Write)
		}
	case mayRead:
		dirs = plainlyIn(dirs, u.text)
		file(u.word, record.Read)
	case mayEdit:
		dirs = plainlyIn(dirs, u.text)
		file(u.word, record.Read, record.Write)
	case upload, encode:
		file(uploaded(u.word, u.role == encode), record.Read)
	case source:
		if !call.connect(u.text) {
			file(u.word, record.Read)
		}
	case destination, mirror:
		if call.isRemote(u.text) && call.connect(u.text) {
			return
		}
		e.Additive = call.p.keeps
		for _, name := range call.targets(u) {
			file(name, record.Write)
		}
		if u.role == mirror {
			e.Additive = false
			call.use(use{word: u.word, role: sweep}, e, dirs)
		}
	case fetch:
		sh.url(call.by, record.Effect{Presumed: e.Presumed}, u.text)
		if sh.spend(len(call.line.options)) && call.p.saves && !call.line.has(call.p.savesTo) {
			name, _, _ := strings.Cut(u.text, "?")
			file(word{text: lastName(name)}, record.Write)
		}
	case host:
		sh.address(call.by, record.Effect{Kind: record.Network, Presumed: e.Presumed}, u.text)
	case repository:
		if call.connect(u.text) {
			return
		}
		if strings.HasPrefix(u.text, "/") || strings.HasPrefix(u.text, ".") {
			file(u.word, record.Read)
		} else {
			sh.address(call.by, record.Effect{Kind: record.Network}, hole)
		}
	case patchText:
		sh.patch(call.by, u.text, dirs)
	}
}

// readOperand adds what options may make of an operand that is read.
func (call *invocation) readOperand(u use, dirs []string) {
	if !u.operand {
		return
	}
	call.sh.spend(len(call.uses))
	for _, pattern := range call.all(filter) {
		if !strings.HasPrefix(pattern.text, "!") {
			call.sh.matching(call.by, record.Effect{Kind: record.Read, NamesOnly: call.p.namesOnly}, "**/"+pattern.text, within(dirs, u.word))
		}
	}
	// An unknown first word may be a flag that changes the file, as sed's -i does.
	changes := func(m mode) bool { return m.rest == edit || m.rest == move }
	if words := call.line.words; len(words) > 1 && words[0].isBlank() && call.p.first != 0 && slices.ContainsFunc(call.p.modes, changes) {
		call.sh.file(call.by, record.Effect{Unreadable: record.FieldKind}, u.word, dirs)
	}
}
