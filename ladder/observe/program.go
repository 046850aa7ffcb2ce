package observe

import (
	"regexp"
	"slices"
	"strings"
)

// A role is what a program does with an operand or with an option's value.
type role uint8

const (
	_           role = iota
	text             // nothing that touches a file or an address
	read             // reads the file
	write            // writes it
	extend           // appends to it, or makes it if it is not there
	edit             // reads and writes it
	remove           // deletes it
	move             // reads and deletes it
	sweep            // deletes some of what is in the folder
	readIfFile       // reads it, unless it is a revision; the path of revision:path
	writeIfFile      // writes it, unless it is a branch
	mayRead          // taken to read it, if it is plainly a file
	mayEdit          // taken to read and write it, if it is plainly a file
	upload           // reads the file of @file or name=@file
	encode           // as upload, and of name@file
	filter           // reads the files that match it, in the folders searched
	source           // copies from the file, or from host:path
	destination      // writes the sources to it, or into it
	mirror           // as destination, and deletes what else is there
	fetch            // fetches the address
	host             // connects to the host
	repository       // connects to the address, or to the remote of that name
	workIn           // takes all relative paths from this folder
	operandsIn       // takes the operands from this folder
	code             // runs it as code in another language
	codeFile         // runs the file's code
	script           // runs it as a shell command line
	scriptWords      // runs it and all that follows, joined, as a shell command line
	command          // runs it, with all that follows as its arguments
	placeholder      // replaces it in the command with each item of the input
	patchText        // applies it, as the apply_patch tool does
)

// An output is what a program prints, where that can be known.
type output uint8

const (
	_            output = iota
	arguments           // as echo
	formatted           // as printf
	input               // its input, when it has no file to read
	someLines           // some lines of its input, when it has no file to read
	folderName          // as pwd
	tempName            // as mktemp
	refName             // as git merge-base
	oneName             // as date
	lastPart            // as basename
	leadingParts        // as dirname
	listing             // as ls
	matches             // the names of some files that it reads, as grep -l
	tracked             // as git ls-files
)

// options lists by role the options that take a value, with spaces between.
type options map[role]string

// operands gives the roles of a program's operands. Unless set, the first and
// the last are like the rest.
type operands struct{ first, rest, last role }

// A program says what a program does with its arguments. Lists of flags have
// spaces between their members.
type program struct {
	options options
	operands
	// subcommands are chosen by the first operand, or else by anyOther, and take the rest.
	subcommands map[string]*program
	// modes are laid over the program, in order, when one of their flags is given.
	modes []mode

	// letters and switches are the short and the long options that take no
	// value. They matter where an option could move a destination or a command.
	letters, switches string
	// attached options take a value only within the same word, as -i.bak does.
	attached string
	// pairs options take a name before their value.
	pairs string
	// assigns means that an operand such as n=1 sets a variable, as in awk.
	assigns bool
	// givesFirst options stand in for the first operand, as grep's -e does.
	givesFirst string
	// wholeFlags means that -name is one flag, not four.
	wholeFlags bool
	// bundled means that a first argument without a dash is options, as tar's is.
	bundled bool
	// keyed means that options are written name=value, as dd's are.
	keyed bool
	// ordered means that it reads no options after its first operand.
	ordered bool
	// dashesAreInput means that -- in place of a file of code stands for its input.
	dashesAreInput bool
	// pathspecs means that an operand such as :!a names what to leave out.
	pathspecs bool
	// refspecs means that +ref stands for --force, and :ref for --delete.
	refspecs bool

	// recursive lists the flags that make it reach into folders; deep means always.
	recursive string
	deep      bool
	// here is what it does to the current folder; with orHere, that folder
	// is the operand when none is given.
	here   role
	orHere bool
	// saves means that it writes what it fetches under the address's last name,
	// unless one of the options in savesTo says where.
	saves   bool
	savesTo string
	// diffs means that it applies the unified diff on its input.
	diffs bool
	// formats means that its operands are only ever files to check or tidy.
	formats bool
	// namesOnly means that it touches no file's content.
	namesOnly bool
	// keeps means that it replaces no file that is there.
	keeps bool
	// discards means that what it writes held work that is kept nowhere else.
	discards bool
	// transfers means that it copies to and from name:path. With stores, the
	// name is that of a store or a container, and not of a host.
	transfers, stores bool
	// online means that it connects to an address that its arguments do not give.
	online bool

	// runsCode means that it always runs code that was not read; codeIf, that
	// it does when its script matches.
	runsCode bool
	codeIf   func() *regexp.Regexp
	// shell means that its code is in the shell's language.
	shell bool
	// wrapper means that it has no execute effect of its own when it runs a command.
	wrapper bool
	// inShell means that what it runs can change the calling shell.
	inShell bool
	// fresh means that what it runs does not inherit the shell's variables.
	fresh bool
	// elsewhere means that what it runs starts in a folder that is not known.
	elsewhere bool
	// away is the system that what it runs is in, if that is not this machine.
	// With throwaway, the files there last no longer than the command.
	away      string
	throwaway bool
	// appends means that it adds the items of its input to the command.
	appends bool
	// unlisted means that it is a subcommand that the table lacks.
	unlisted bool
	// unreadable means that it may do anything.
	unreadable bool

	// prints holds only while it is given no flags but plain ones, or any if plain is "*".
	prints output
	plain  string
}

// A mode is how some flags change a program.
type mode struct {
	flags   string
	options options
	operands
	here                                                                                        role
	prints                                                                                      output
	saves, orHere, fresh, elsewhere, shell, unreadable, namesOnly, keeps, replaces, doesNothing bool
}

func (o options) roleOf(name string) role {
	for role, names := range o {
		if among(names, name) {
			return role
		}
	}
	return 0
}

// inModes gives the program as the flags of line change it.
func (p program) inModes(line *commandLine) *program {
	for _, m := range p.modes {
		if !line.has(m.flags) {
			continue
		}
		if m.doesNothing {
			for i := range line.options {
				line.options[i].role = text
			}
			return &program{}
		}
		for i, option := range line.options {
			if role := m.options.roleOf(option.name); role != 0 {
				line.options[i].role = role
			}
		}
		if m.operands != (operands{}) {
			p.operands = m.operands
		}
		p.here, p.shell = max(p.here, m.here), p.shell || m.shell
		p.saves, p.orHere = p.saves || m.saves, p.orHere || m.orHere
		p.elsewhere, p.prints = p.elsewhere || m.elsewhere, max(p.prints, m.prints)
		p.fresh, p.unreadable = p.fresh || m.fresh, p.unreadable || m.unreadable
		p.namesOnly, p.keeps = p.namesOnly || m.namesOnly, (p.keeps || m.keeps) && !m.replaces
		if m.prints > refName {
			p.plain = "*"
		}
	}
	return &p
}

// isSwitch says whether an option is known to take no value.
func (p *program) isSwitch(name string) bool {
	return len(name) == 2 && strings.Contains(p.letters, name[1:]) || isNumber(name[1:]) || strings.HasPrefix(name, "--no-") ||
		among(p.switches, name) || among(usualSwitches, name) || among(p.recursive, name) ||
		slices.ContainsFunc(p.modes, func(m mode) bool { return among(m.flags, name) })
}

const anyOther = "*"

// programs is built once and only read.
var programs = byName(filePrograms, textPrograms, networkPrograms, runners, developerTools, containerPrograms)

// byName joins tables whose keys are names with spaces between.
func byName[T any](tables ...map[string]*T) map[string]*T {
	all := map[string]*T{}
	for _, table := range tables {
		for names, row := range table {
			for name := range strings.FieldsSeq(names) {
				all[name] = row
			}
		}
	}
	return all
}
