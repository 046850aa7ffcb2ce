package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

const maxOptions = 1000

// A commandLine is a program's arguments, sorted into options and operands.
type commandLine struct {
	// flags and operands are as conditions see them.
	flags, operands partialList
	// options are the flags that the program itself reads, with their values.
	options []option
	// words are the operands after any subcommand.
	words []word
	// afterDashes is the index in words of what follows --, or -1.
	afterDashes int
	// loose means that an option's value may split and so give further words.
	loose bool
	// settings are the indexes in words of those that follow a settingFlag.
	settings []int
	// doubtful are the indexes in words of those that follow an option that the
	// table lacks, and so may be its value.
	doubtful []int
	// pathspecs is the program's own, and holds for its subcommands.
	pathspecs bool
}

type option struct {
	name  string
	role  role // zero if it has no value
	value word
}

// A partialList is the known members of a list that may have others.
type partialList struct {
	known   []string
	partial bool
	// placed counts the members before the first unknown one.
	placed int
}

func (l *partialList) add(text string) {
	if isKnown(text) {
		l.known = append(l.known, text)
	} else {
		l.doubt()
	}
}

func (l *partialList) doubt() {
	if !l.partial {
		l.partial, l.placed = true, len(l.known)
	}
}

func (line *commandLine) has(flags string) bool {
	return slices.ContainsFunc(line.options, func(o option) bool { return among(flags, o.name) })
}

func (line *commandLine) values(flag string) []word {
	var values []word
	for _, o := range line.options {
		if o.name == flag {
			values = append(values, o.value)
		}
	}
	return values
}

// effect gives the fields that all effects of the command share.
func (line *commandLine) effect() record.Effect {
	e := record.Effect{
		Flags: line.flags.known, PlacedFlags: line.flags.placed,
		Operands: line.operands.known, PlacedOperands: line.operands.placed,
	}
	if line.flags.partial || line.full() {
		e.Unreadable |= record.FieldFlags
	}
	if line.operands.partial {
		e.Unreadable |= record.FieldOperands
	}
	return e
}

// sortArguments reads args as p does. It also gives the subcommand that they
// choose, or else p.
func sortArguments(p *program, args []word) (*commandLine, *program) {
	line := &commandLine{afterDashes: -1, pathspecs: p.pathspecs}
	if p.bundled && len(args) > 0 && args[0].known() && !isFlag(args[0].text) {
		args = line.bundle(p, args[0].text, args[1:])
	}
	var previous, arg word
	for len(args) > 0 {
		previous, arg, args = arg, args[0], args[1:]
		open := line.afterDashes < 0
		switch {
		case arg.text == "--" && p.dashesAreInput && !line.has(p.givesFirst):
			line.rest(p, append([]word{{text: "-"}}, args...))
			return line, p
		case open && arg.text == "--":
			line.afterDashes = len(line.words)
		case open && (isFlag(arg.text) || p.shell && len(line.words) == 0 && strings.HasPrefix(arg.text, "+")):
			args = line.flag(p, arg, args)
			if n := len(line.options); n > 0 && line.options[n-1].role == scriptWords {
				line.words = args
				return line, p
			}
		case p.subcommands != nil:
			line.operand(arg)
			line.options = slices.DeleteFunc(line.options, func(o option) bool { return o.role != workIn })
			for i := range line.options {
				line.options[i].name = "" // git's -C is not that of git switch
			}
			if p = p.subcommands[arg.text]; p == nil {
				p = &program{unreadable: !arg.known()}
			}
		case p.ordered && (p.first != text || len(line.words) > 0):
			line.rest(p, append([]word{arg}, args...))
			return line, p
		default:
			if p.rest == mayRead && isFlag(previous.text) && settingFlag.MatchString(previous.text) {
				line.settings = append(line.settings, len(line.words))
			}
			if n := len(line.options); n > 0 && line.options[n-1].role == 0 && line.options[n-1].name == previous.text && len(previous.text) > 2 {
				line.doubtful = append(line.doubtful, len(line.words)+1)
			}
			if line.operand(arg); p.refspecs {
				line.refspec(arg)
			}
			line.words = append(line.words, arg)
		}
	}
	return line, p
}

func isFlag(text string) bool {
	return len(text) > 1 && text[0] == '-' && !strings.HasPrefix(text, "---") && text[1] != ' '
}

func (line *commandLine) operand(arg word) {
	line.operands.add(arg.text)
	if line.afterDashes < 0 && arg.mayBeFlag() {
		line.flags.doubt()
	}
}

// rest takes the words that belong to the command or the script that p runs.
func (line *commandLine) rest(p *program, args []word) {
	line.words = append(line.words, args...)
	if p.rest == command || p.rest == scriptWords {
		for _, arg := range args {
			line.operands.add(arg.text)
		}
		return
	}
	options := line.options
	for _, arg := range args {
		switch {
		case arg.text == "--":
		case isFlag(arg.text):
			line.flag(&program{}, arg, nil)
		default:
			line.operand(arg)
		}
	}
	line.options = options
}

// flag reads a word that starts with a dash, and gives the arguments left.
func (line *commandLine) flag(p *program, arg word, args []word) []word {
	if arg.splits() {
		line.loosen()
	}
	if name, value, attached := strings.Cut(arg.text, "="); p.wholeFlags || strings.HasPrefix(name, "--") || isNumber(name[1:]) {
		if attached {
			line.keep(name, p.options.roleOf(name), arg.with(value))
			return args
		}
		return line.take(p, name, args)
	}
	for i := 1; i < len(arg.text) && !line.full(); i++ {
		name, value := arg.text[:1]+arg.text[i:i+1], arg.text[i+1:]
		switch {
		case !isKnown(arg.text[i:min(i+len(hole), len(arg.text))]):
			line.flags.doubt()
			return args
		case i > 1 && !isAlphanumeric(arg.text[i]): // the value of an option that is not known
			return args
		case value == "":
			return line.take(p, name, args)
		case p.options.roleOf(name) != 0 || among(p.attached, name):
			line.keep(name, p.options.roleOf(name), arg.with(value))
			return args
		}
		line.keep(name, 0, word{})
	}
	return args
}

// take keeps a flag, with the next argument as its value if it has one.
func (line *commandLine) take(p *program, name string, args []word) []word {
	role := p.options.roleOf(name)
	switch {
	case among(p.attached, name):
		line.keep(name, role, word{})
		if len(args) > 0 && args[0].text == "" { // as in BSD's sed -i ''
			return args[1:]
		}
		return args
	case role == 0 || len(args) == 0:
		line.keep(name, 0, word{})
		return args
	}
	if line.keep(name, role, args[0]); args[0].splits() {
		line.loosen()
	}
	if among(p.pairs, name) && len(args) > 1 && !args[1].splits() {
		return args[2:]
	}
	return args[1:]
}

// bundle reads the letters of `tar czf FILE`, whose values follow in turn.
func (line *commandLine) bundle(p *program, letters string, args []word) []word {
	for _, letter := range letters[:min(len(letters), maxOptions)] {
		args = line.take(p, "-"+string(letter), args)
	}
	return args
}

func (line *commandLine) keep(name string, role role, value word) {
	if !line.full() {
		line.flags.add(name)
		line.options = append(line.options, option{name, role, value})
	}
}

// full means that further options were not kept.
func (line *commandLine) full() bool { return len(line.flags.known) >= maxOptions }

func (line *commandLine) loosen() {
	line.loose = true
	line.flags.doubt()
	line.operands.doubt()
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
