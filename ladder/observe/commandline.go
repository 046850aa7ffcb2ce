package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

const maxOptions = 1000

// A commandLine is a program's arguments, sorted into options and operands.
type commandLine struct {
	// flags, operands and valued are as conditions see them.
	flags, operands, valued partialList
	// options are the flags that the program itself reads, with their values.
	options []option
	// words are the operands after any subcommand.
	words []operand
	// allOptions and allOperands also hold the subcommands and what precedes
	// them, and a cluster such as -force both split and whole.
	allOptions  []option
	allOperands []operand
	// afterDashes is the index in words of what follows --, or -1.
	afterDashes int
	// loose means that an option's value may split and so give further words.
	loose bool
	// unsure are the options that the table lacks and that may take a value,
	// each by the number of arguments after it.
	unsure []int
	// pathspecs is the program's own, and holds for its subcommands.
	pathspecs bool
}

type option struct {
	name  string
	role  role // zero if it has no value
	value word
}

type operand struct {
	word
	// after is the option before it, if the table lacks that and this may be its value.
	after string
	// dashed means that it follows --.
	dashed bool
	// rest are the arguments that follow it.
	rest []word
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

// isAmong says whether a list has the option's name, or its name=value.
func (o option) isAmong(flags string) bool {
	return among(flags, o.name) || o.value.text != "" && strings.Contains(flags, "=") && among(flags, o.name+"="+o.value.text)
}

func (line *commandLine) has(flags string) bool {
	return slices.ContainsFunc(line.options, func(o option) bool { return o.isAmong(flags) })
}

// values gives the values of some options, wherever they stand. Of an option
// that the table lacks, that is the word after it.
func (line *commandLine) values(flags string) []word {
	var values []word
	for _, o := range line.allOptions {
		if among(flags, o.name) && (o.role != 0 || o.value.text != "") {
			values = append(values, o.value)
		}
	}
	for _, o := range line.allOperands {
		if o.after != "" && among(flags, o.after) {
			values = append(values, o.word)
		}
	}
	return values
}

func (line *commandLine) plainWords() []word {
	words := make([]word, len(line.words))
	for i, w := range line.words {
		words[i] = w.word
	}
	return words
}

// effect gives the fields that all effects of the command share.
func (line *commandLine) effect() record.Effect {
	e := record.Effect{
		Flags: line.flags.known, PlacedFlags: line.flags.placed,
		Operands: line.operands.known, PlacedOperands: line.operands.placed,
		Options: line.valued.known, MoreOptions: line.valued.partial,
	}
	if line.flags.partial || line.full() {
		e.Unreadable |= record.FieldFlags
	}
	if line.operands.partial {
		e.Unreadable |= record.FieldOperands
	}
	return e
}

func (line *commandLine) operand(arg operand) {
	line.operands.add(arg.text)
	line.allOperands = append(line.allOperands, arg)
	if !arg.dashed && arg.mayBeFlag() {
		line.flags.doubt()
	}
}

func (line *commandLine) keep(name string, role role, value word) {
	line.note(option{name, role, value})
	if line.full() {
		return
	}
	line.flags.add(name)
	line.options = append(line.options, option{name, role, value})
	if role != 0 || value.text != "" {
		line.keepValue(name, value)
	}
}

// note keeps an option for judging harm. Past the limit it still keeps some new names.
func (line *commandLine) note(o option) {
	n := len(line.allOptions)
	if n < maxOptions || n < 2*maxOptions && !slices.ContainsFunc(line.allOptions[maxOptions:], func(kept option) bool { return kept.name == o.name }) {
		line.allOptions = append(line.allOptions, o)
	}
}

func (line *commandLine) keepValue(name string, value word) {
	if len(value.text) > maxPath || len(line.valued.known) >= maxOptions {
		line.valued.doubt()
	} else {
		line.valued.add(name + "=" + value.text)
	}
}

// full means that further options were not kept.
func (line *commandLine) full() bool { return len(line.flags.known) >= maxOptions }

func (line *commandLine) loosen() {
	line.loose = true
	line.flags.doubt()
	line.operands.doubt()
}
