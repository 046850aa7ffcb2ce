package observe

import (
	"slices"
	"strings"
)

// usualSwitches take no value in any program that has them.
const usualSwitches = "--force --yes --all --recursive --verbose --quiet --silent --interactive --help --dry-run --hard --global -y"

// A sorter reads arguments as a program does.
type sorter struct {
	*commandLine
	p *program
	// global lists further options that take a value, under any subcommand.
	global string
	// abbreviated are long options for which their start will do.
	abbreviated string
	// takes are those of a line's unsure options that are read with a value.
	takes []int
	// lacking is the option just read, if the next word may be its value.
	lacking string
}

// sortArguments reads args as p does. It also gives the subcommand that they
// choose, or else p.
func sortArguments(p *program, known *service, takes []int, args []word) (*commandLine, *program) {
	s := sorter{commandLine: &commandLine{afterDashes: -1, pathspecs: p.pathspecs}, p: p, takes: takes}
	if known != nil {
		s.global, s.abbreviated = known.values, known.abbreviated
	}
	if p.bundled && len(args) > 0 && args[0].known() && !isFlag(args[0].text) {
		args = s.bundle(args[0].text, args[1:])
	}
	for len(args) > 0 {
		args = s.next(args)
	}
	return s.commandLine, s.p
}

// next reads one argument, or an option with its value, and gives those left.
func (s *sorter) next(args []word) []word {
	p, open := s.p, s.afterDashes < 0
	arg := operand{word: args[0], after: s.lacking, dashed: !open, rest: args[1:]}
	s.lacking = ""
	switch {
	case arg.text == "--" && p.dashesAreInput && !s.has(p.givesFirst):
		s.remainder(append([]word{{text: "-"}}, arg.rest...))
		return nil
	case open && arg.text == "--":
		s.afterDashes = len(s.words)
	case open && (isFlag(arg.text) || p.shell && len(s.words) == 0 && strings.HasPrefix(arg.text, "+")):
		rest := s.flag(arg.word, arg.rest)
		if n := len(s.options); n == 0 || s.options[n-1].role != scriptWords {
			return rest
		}
		for _, w := range rest {
			s.words = append(s.words, operand{word: w})
		}
		return nil
	case p.subcommands != nil:
		s.subcommand(arg)
	case p.ordered && (p.first != text && p.first != host || len(s.words) > 0):
		s.remainder(args)
		return nil
	default:
		s.operand(arg)
		if p.refspecs {
			s.refspec(arg.word)
		}
		if arg.after != "" && (len(arg.after) > 2 || p.rest == mayRead) {
			s.keepValue(arg.after, arg.word)
		}
		s.words = append(s.words, arg)
	}
	return arg.rest
}

func (s *sorter) subcommand(arg operand) {
	s.operand(arg)
	s.options = slices.DeleteFunc(s.options, func(o option) bool { return o.role != workIn })
	for i := range s.options {
		s.options[i].name = "" // git's -C is not that of git switch
	}
	switch table := s.p.subcommands; {
	case table[arg.text] != nil:
		s.p = table[arg.text]
	case table[anyOther] != nil:
		s.p = table[anyOther]
	default:
		s.p = &program{unreadable: !arg.known(), unlisted: true}
	}
}

func isFlag(text string) bool {
	return len(text) > 1 && text[0] == '-' && !strings.HasPrefix(text, "---") && text[1] != ' '
}

// remainder takes the words that belong to the command or the script that the program runs.
func (s *sorter) remainder(args []word) {
	p, options := s.p, s.options
	s.words = slices.Grow(s.words, len(args))
	inner := sorter{commandLine: s.commandLine, p: &program{}}
	for i, w := range args {
		arg := operand{word: w, rest: args[i+1:]}
		s.words = append(s.words, arg)
		switch {
		case p.rest == command || p.rest == scriptWords:
			s.operands.add(arg.text)
		case arg.text == "--":
		case isFlag(arg.text):
			inner.flag(w, nil)
		default:
			s.operand(arg)
		}
	}
	s.options = options
}

// flag reads a word that starts with a dash, and gives the arguments left.
func (s *sorter) flag(arg word, args []word) []word {
	name, value, attached := strings.Cut(arg.text, "=")
	if strings.Contains(name, gap) {
		s.loosen()
	}
	for full := range strings.FieldsSeq(s.abbreviated) {
		if len(name) > len("--ab") && strings.HasPrefix(full, name) {
			name = full
		}
	}
	if s.p.wholeFlags || strings.HasPrefix(name, "--") || isNumber(name[1:]) || len(name) > 2 && among(s.global, name) {
		if attached {
			s.keep(name, s.roleOf(name), arg.with(value))
			return args
		}
		return s.take(name, args)
	}
	if len(name) <= 2 {
		return s.cluster(arg, args)
	}
	s.note(option{name: name, value: arg.with(value)})
	if s.p.rest != mayRead || len(name) < 5 || attached || s.roleOf("-"+name[len(name)-1:]) != 0 || among(s.p.attached, name[:2]) {
		return s.cluster(arg, args)
	}
	// To an unknown program, -name may as well be one option.
	s.cluster(arg, nil)
	s.lacking = name
	return args
}

func (s *sorter) cluster(arg word, args []word) []word {
	for i := 1; i < len(arg.text) && i <= maxOptions; i++ {
		name, value := arg.text[:1]+arg.text[i:i+1], arg.text[i+1:]
		switch {
		case !isKnown(arg.text[i:min(i+len(hole), len(arg.text))]):
			s.flags.doubt()
			return args
		case i > 1 && !isAlphanumeric(arg.text[i]): // the value of an option that is not known
			return args
		case value == "":
			return s.take(name, args)
		case among(s.global, name):
			s.keep(name, text, arg.with(strings.TrimPrefix(value, "=")))
			return args
		case s.roleOf(name) != 0 || among(s.p.attached, name):
			s.keep(name, s.roleOf(name), arg.with(value))
			return args
		}
		s.keep(name, 0, word{})
	}
	return args
}

func (s *sorter) roleOf(name string) role {
	role := s.p.options.roleOf(name)
	switch {
	case role != 0:
		return role
	case among(s.global, name), s.p.rest == mayRead && among(usualSettings, name):
		return text
	}
	return 0
}

// take keeps a flag, with the next argument as its value if it has one.
func (s *sorter) take(name string, args []word) []word {
	role := s.roleOf(name)
	if among(s.p.attached, name) {
		s.keep(name, role, word{})
		if len(args) > 0 && args[0].text == "" { // as in BSD's sed -i ''
			return args[1:]
		}
		return args
	}
	if role == 0 && len(args) > 0 && s.takesValue(name, args) {
		role = text
	}
	if role == 0 || len(args) == 0 {
		s.keep(name, 0, word{})
		return args
	}
	if among(s.p.pairs, name) && len(args) > 1 && !args[1].splits() {
		args = args[1:]
	}
	s.keep(name, role, args[0])
	if args[0].text == gap {
		s.loosen()
	}
	return args[1:]
}

// takesValue settles an option that the table lacks, or notes that it cannot.
func (s *sorter) takesValue(name string, args []word) bool {
	p := s.p
	switch {
	case isFlag(args[0].text), p.isSwitch(name):
		return false
	case slices.Contains(s.takes, len(args)):
		return true
	case p.subcommands != nil && p.subcommands[args[0].text] == nil:
		later := slices.IndexFunc(args[1:], func(w word) bool { return !isFlag(w.text) })
		if later >= 0 && p.subcommands[args[1+later].text] != nil {
			return true
		}
	case p.rest == command, p.rest == scriptWords, p.last != 0, p.first == write:
		s.unsure = append(s.unsure, len(args))
	}
	s.lacking = name
	return false
}

// bundle reads the letters of `tar czf FILE`, whose values follow in turn.
func (s *sorter) bundle(letters string, args []word) []word {
	for _, letter := range letters[:min(len(letters), maxOptions)] {
		args = s.take("-"+string(letter), args)
	}
	return args
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
