package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

// find's arguments are a language of their own, so it is not in the table.
const (
	findValues = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname " +
		"-type -xtype -size -perm -user -group -uid -gid -links -inum -samefile -fstype -maxdepth -mindepth " +
		"-mtime -atime -ctime -mmin -amin -cmin -used -newer -anewer -cnewer -newermt -newerat -newerct -printf -D"
	findWrites = "-fprint -fprint0 -fprintf -fls"
	findRuns   = "-exec -execdir -ok -okdir"
)

// A search is a find command.
type search struct {
	line     commandLine
	roots    []word
	commands [][]word // each with its -exec first

	// names are patterns of which every file found matches one, unless anyName.
	names   []word
	anyName bool
	// named means that the alternative being read has a name, or finds nothing.
	named bool
	// empty means that -empty comes before any -delete; tangled, that a comma or
	// a negated group may get round a test.
	empty, tangled bool
}

func (sh *shell) find(name string, args []word) {
	s := parseSearch(args)
	by := sh.callerOf(name, &s.line, sh.in.from)
	sh.add(by, record.Effect{Kind: record.Execute})
	var found []word
	for _, root := range s.roots {
		if !sh.spend(len(s.names) * (stepCost + len(root.text))) {
			return
		}
		sh.file(by, record.Effect{Kind: record.Read, Recursive: true, NamesOnly: true}, root, sh.dirs)
		found = append(found, beneath(root, s.names)...)
	}
	for _, o := range s.line.options {
		if among(findWrites, o.name) {
			sh.file(by, record.Effect{Kind: record.Write}, o.value, sh.dirs)
		}
	}
	deletes, onlyEmpty := s.line.has("-delete"), s.empty && !s.tangled && !s.line.has("-o -or")
	for _, item := range found {
		if deletes {
			sh.file(by, record.Effect{Kind: record.Delete, Recursive: !onlyEmpty, NamesOnly: onlyEmpty}, item, sh.dirs)
		}
		for _, argv := range s.commands {
			if !sh.spend(len(argv) * stepCost) {
				return
			}
			sub, item := *sh, item
			if strings.HasSuffix(argv[0].text, "dir") { // it runs in the folder of each file
				item.text, sub.dirs = absolute(sh.value("PWD").text, item.text), []string{hole}
			}
			sub.run(sh.replaced(argv[1:], "{}", item))
		}
	}
	if s.line.loose { // the further words may be -delete or -exec
		sh.incomplete = true
	}
	sh.out.from = union(sh.out.from, []string{name})
	sh.out.names = append(sh.out.names, found...)
	sh.out.unread = sh.out.unread || len(s.commands) > 0 || s.line.has("-printf -ls")
}

func parseSearch(args []word) *search {
	s := &search{}
	negated, inExpression := false, false
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		// The first word is taken for a folder, and so is one that is partly known.
		if arg.text == gap && (inExpression || len(s.roots) > 0) {
			s.line.loosen()
		}
		switch {
		case among("! -not", arg.text):
			negated, inExpression = true, true
			continue
		case among("( ) ,", arg.text):
			s.tangled = s.tangled || negated || arg.text == ","
			inExpression = true
		case isFlag(arg.text):
			inExpression = inExpression || !among("-H -L -P -E -x --", arg.text)
			args = s.primary(arg.text, negated, args)
		default:
			s.line.operand(operand{word: arg})
			if !inExpression {
				s.roots = append(s.roots, arg)
			}
		}
		negated = false
	}
	if s.anyName || s.tangled || !s.named && !s.line.has("-delete -print -print0 "+findRuns) {
		s.names = nil
	}
	if len(s.roots) == 0 {
		s.roots = []word{{text: "."}}
	}
	return s
}

// primary reads a test or an action, and gives the arguments left.
func (s *search) primary(name string, negated bool, args []word) []word {
	var value word
	switch {
	case among(findRuns, name):
		end := 0
		for end < len(args) && args[end].text != ";" && (args[end].text != "+" || end == 0 || args[end-1].text != "{}") {
			end++
		}
		if end > 0 {
			s.commands = append(s.commands, slices.Concat([]word{{text: name}}, args[:end]))
		}
		args = args[min(end+1, len(args)):]
	case len(args) > 0 && (among(findValues, name) || among(findWrites, name)):
		value, args = args[0], args[1:]
	}
	s.line.keep(name, 0, value)
	switch {
	case among("-name -iname", name) && !negated && !s.named && !value.isBlank():
		s.names, s.named = append(s.names, value), true
		if lower := strings.ToLower(value.text); name == "-iname" && lower != value.text {
			s.names = append(s.names, value.with(lower))
		}
	case name == "-empty":
		s.empty = s.empty || !negated && !s.line.has("-delete")
	case among("-o -or", name):
		pruned := len(s.line.options) > 1 && s.line.options[len(s.line.options)-2].name == "-prune"
		s.anyName, s.named = s.anyName || !s.named && !pruned, false
	case among("-delete -print -print0", name), among(findRuns, name):
		s.anyName = s.anyName || !s.named
	}
	return args
}

// beneath gives patterns for what is in or under root and has one of some
// names, or any name.
func beneath(root word, names []word) []word {
	prefix := strings.TrimSuffix(root.text, "/") + "/**"
	if len(names) == 0 {
		all := []word{{text: prefix + like}}
		if last := lastName(root.text); last != "." && strings.Contains(last, ".") { // it may be a file
			all = append(all, root.asValue())
		}
		return all
	}
	patterns := make([]word, len(names))
	for i, name := range names {
		patterns[i] = word{text: prefix + "/" + name.text + like}
	}
	return patterns
}
