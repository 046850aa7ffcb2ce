package observe

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/rungs/rungs/record"
)

const systemFolders = "/bin/ /sbin/ /usr/bin/ /usr/sbin/ /usr/local/bin/ /usr/local/sbin/ /opt/homebrew/bin/"

// An invocation is one simple command, with what its program makes of it.
type invocation struct {
	// sh is a copy, in the folder that the program's own options move it to.
	sh   shell
	p    *program
	line *commandLine
	by   caller
	// uses are the options' values and then the operands, each with its role.
	uses []use
}

type use struct {
	word
	role    role
	operand bool
	// index is an operand's place among the line's words, from 1.
	index int
}

// run reads one simple command whose words are expanded.
func (sh *shell) run(argv []word) {
	if !sh.enter() {
		return
	}
	defer sh.leave()
	for _, arg := range argv {
		if !sh.spend(stepCost/8 + len(arg.text)) {
			return
		}
	}
	name := programName(argv[0])
	p := lookUp(name)
	if p == nil {
		p = sh.unknownProgram(name)
	}
	if path.Base(name) == "find" {
		sh.find(name, argv[1:])
		return
	}
	line, p := sortArguments(p, argv[1:])
	call := &invocation{sh: *sh, p: p.inModes(line), line: line}
	call.assignRoles()
	sh.incomplete = sh.incomplete || call.p.unreadable

	plan := call.plan()
	call.by = sh.callerOf(name, line, union(sh.in.from, plan.from))
	// A wrapper that is called by another path may be any program.
	if plan.runsCode || !plan.runs() || !call.p.wrapper || strings.Contains(name, "/") {
		sh.add(call.by, record.Effect{Kind: record.Execute, RunsCode: plan.runsCode})
		sh.out.from = union(union(sh.out.from, plan.from), []string{shown(name)})
		call.print(argv[1:])
	}
	call.touch()
	if call.follow(plan); call.p.inShell && plan.runs() && !strings.Contains(name, "/") {
		sh.scope = call.sh.scope
	}
	sh.builtin(name, line)
}

// programName gives the bare name of a program in a system folder, else the
// path as written, or a hole.
func programName(first word) string {
	name := first.text
	if !first.known() || first.wildcard || len(name) > maxPath || strings.ContainsAny(name, "\n\x00") {
		return hole
	}
	if dir, base := path.Split(path.Clean(name)); among(systemFolders, dir) {
		return base
	}
	return name
}

// shown gives a program's name, or nothing for a word that is plainly none.
// Such a word is often a secret that slipped, as in `KEY= sk_live_... make`.
func shown(name string) string {
	rooted := strings.HasPrefix(name, "/") || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	if name == hole || rooted {
		return name
	}
	odd := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("/._+-", c)
	}
	if name != "[" && name != ":" && strings.ContainsFunc(name, odd) {
		return ""
	}
	for part := range strings.FieldsFuncSeq(name, func(c rune) bool { return strings.ContainsRune("/._-", c) }) {
		random := strings.ContainsAny(part, "0123456789") || part == strings.ToUpper(part)
		if len(part) > 24 || len(part) >= 12 && random {
			return ""
		}
	}
	return name
}

func (r *reader) callerOf(name string, line *commandLine, from []string) caller {
	r.spend(len(from) * stepCost / 8)
	r.incomplete = r.incomplete || line.full()
	shared := line.effect()
	if shared.Program = shown(name); name == hole {
		shared.Program = ""
		shared.Unreadable |= record.FieldProgram | record.FieldRunsCode
	}
	if shared.PipedFrom = from; slices.Contains(from, hole) {
		shared.PipedFrom = slices.DeleteFunc(slices.Clone(from), func(name string) bool { return name == hole })
		shared.Unreadable |= record.FieldPipedFrom
	}
	return r.newCaller(shared)
}

func (call *invocation) assignRoles() {
	p, line := call.p, call.line
	for _, o := range line.options {
		if o.role == workIn {
			call.sh.dirs = within(call.sh.dirs, o.value)
		}
		if o.role != 0 {
			call.uses = append(call.uses, use{word: o.value, role: o.role})
		}
	}
	first, last := p.first, p.last
	if line.has(p.givesFirst) {
		first = 0
	}
	if len(line.words) < 2 || call.first(destination) != nil {
		last = 0
	}
	loose, given := line.loose, false
	for i, w := range line.words {
		role := p.rest
		switch {
		case p.keyed:
			key, value, _ := strings.Cut(w.text, "=")
			role, w = p.options.roleOf(key), w.with(value)
			call.sh.incomplete = call.sh.incomplete || !isKnown(key)
		case i == 0 && first != 0:
			role = first
		case p.assigns && isAssignment(w.text), line.isSetting(i),
			line.pathspecs && (role == read || role == readIfFile) && exclusion.MatchString(w.text):
			role = text
		case i == len(line.words)-1 && last != 0:
			role = last
		default:
			given = true
		}
		if line.afterDashes >= 0 && i >= line.afterDashes || i > 0 && role == writeIfFile {
			role = certain(role)
		}
		loose = loose || w.splits() && role != p.rest
		call.uses = append(call.uses, use{w, role, true, i + 1})
	}
	if len(line.words) == 1 && line.words[0].splits() && p.last != 0 && call.first(destination) == nil {
		call.uses = append(call.uses, use{word{text: hole}, p.last, true, 0})
	}
	switch {
	case loose && (p.rest == command || p.rest == scriptWords):
		call.sh.incomplete = true
	case loose:
		call.uses = append(call.uses, use{word{text: gap}, p.rest, true, 0})
	case p.orHere && !given:
		call.uses = append(call.uses, use{word{text: "."}, certain(p.rest), true, 0})
	}
}

// certain gives the role of an operand that can only be a path.
func certain(r role) role {
	switch r {
	case readIfFile:
		return read
	case writeIfFile:
		return write
	}
	return r
}

// first gives the first use in a role, or nil.
func (call *invocation) first(r role) *use {
	if i := slices.IndexFunc(call.uses, func(u use) bool { return u.role == r }); i >= 0 {
		return &call.uses[i]
	}
	return nil
}

func (call *invocation) all(r role) []word {
	var words []word
	for _, u := range call.uses {
		if u.role == r {
			words = append(words, u.word)
		}
	}
	return words
}
