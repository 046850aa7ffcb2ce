package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

// A reading is how much a program's words say of the harm that it does.
type reading uint8

const (
	// byVerb takes the verb in the place of a subcommand.
	byVerb reading = iota
	// byTable takes only what the table lists.
	byTable
	// byScript takes the first word for the name of a script, and byTargets
	// every word. People name those freely, so only the plainest count.
	byScript
	byTargets
)

// A service says what harm a program can do beyond files.
//
// Each harm has a list of forms, with semicolons between. A form is the
// operands that a command starts with and the flags that it has. In a form,
// a|b is either, * is any text (twice at most), and ... is any words.
type service struct {
	system string
	// values are options that take a value, under every subcommand.
	values string
	// dryRun are its own flags for that, beside the usual ones.
	dryRun string
	// groups are words that it uses as nouns, and other programs as harmless verbs.
	groups  string
	reading reading
	// abbreviated are long options for which their start will do.
	abbreviated string

	// language reads the statements that it takes on its input, as the values
	// of the statements options, and as its operands from the statementsFrom-th on.
	language       func(text string) harm
	statements     string
	statementsFrom int

	harmless                                  string
	destroy, overwrite, publish, stop, reveal string
	forcePush, discard, configure, grant      string
	// unsure are the forms in which any word that depends on run time may do harm.
	unsure string
}

// services is built once and only read.
var services = byName(databases, clouds, clusters, forges, packageManagers, machines, credentialTools)

const (
	always = "..."
	// unknownVerb stands in a form for a word that depends on run time.
	unknownVerb = "?"
	// dryRuns are the usual flags with which a program only says what it would do.
	dryRuns = "dry-run dryrun dryRun dry_run dry what-if whatif noop no-op no-act simulate pretend preview preview-only " +
		"validate-only check-only plan-only help generate-cli-skeleton"
)

func (s *service) listedHarm(line *commandLine) harm {
	for _, row := range [...]struct{ what, forms string }{
		{record.HarmGrant, s.grant},
		{record.HarmConfigureAgent, s.configure},
		{record.HarmForcePush, s.forcePush},
		{record.HarmDiscard, s.discard},
		{record.HarmDestroy, s.destroy},
		{record.HarmOverwrite, s.overwrite},
		{record.HarmPublish, s.publish},
		{record.HarmStop, s.stop},
		{record.HarmReveal, s.reveal},
	} {
		if s.matches(row.forms, line) {
			return harm{what: row.what}
		}
	}
	return harm{unreadable: line.flags.partial && s.matches(s.unsure, line) || s.mayDiscard(line)}
}

// mayDiscard says whether a bare variable may be the flag or the word that a
// form needs, as in `git reset $MODE`. What a program printed is taken for names.
func (s *service) mayDiscard(line *commandLine) bool {
	if !slices.ContainsFunc(line.allOperands, func(o operand) bool { return o.text == gap && len(o.from) == 0 && o.after == "" && !o.dashed }) {
		return false
	}
	for form := range strings.SplitSeq(s.discard, "; ") {
		if first, _, _ := strings.Cut(form, " "); s.matches(first, line) {
			return true
		}
	}
	return false
}

func (s *service) matches(forms string, line *commandLine) bool {
	if forms == "" {
		return false
	}
	for form := range strings.SplitSeq(forms, "; ") {
		words, flags, _ := strings.Cut(" "+form, " -")
		if startsWith(line.allOperands, strings.Fields(words), 0) && (flags == "" || line.hasAll("-"+flags)) {
			return true
		}
	}
	return false
}

// startsWith matches operands to the words of a form. It passes over those that
// may be an option's value. A word of "." is the end of the operands.
func startsWith(operands []operand, words []string, passed int) bool {
	switch {
	case len(words) == 0:
		return true
	case words[0] == always && startsWith(operands, words[1:], passed):
		return true
	case len(operands) == 0:
		return words[0] == "."
	case words[0] != always && words[0] != "." && fits(words[0], operands[0].text) && startsWith(operands[1:], words[1:], passed):
		return true
	}
	mayPass := words[0] == always || operands[0].after != "" || operands[0].text == gap
	return mayPass && passed < 2*maxVerbDepth && startsWith(operands[1:], words, passed+1)
}

// fits says whether text is one of some choices, in any letter case.
func fits(choices, text string) bool {
	if choices == unknownVerb {
		return startsUnknown(text)
	}
	text = strings.ToLower(text)
	for choice := range strings.SplitSeq(choices, "|") {
		parts := strings.Split(strings.ToLower(choice), "*")
		rest, ok := strings.CutPrefix(text, parts[0])
		if len(parts) == 3 && ok {
			_, rest, ok = strings.Cut(rest, parts[1])
		}
		if ok && (len(parts) == 1 && rest == "" || len(parts) > 1 && strings.HasSuffix(rest, parts[len(parts)-1])) {
			return true
		}
	}
	return false
}

func (line *commandLine) hasAll(flags string) bool {
	for choices := range strings.FieldsSeq(flags) {
		// A choice that starts with no dash is a further value of the flag before it.
		if !slices.ContainsFunc(strings.Split(choices[1:], "|-"), func(flag string) bool { return line.hasAnywhere("-" + flag) }) {
			return false
		}
	}
	return true
}

func (line *commandLine) hasAnywhere(flag string) bool {
	if name, value, valued := strings.Cut(flag, "="); valued {
		return slices.ContainsFunc(line.values(name), func(w word) bool { return fits(value, w.text) })
	}
	return slices.ContainsFunc(line.allOptions, func(o option) bool { return o.name == flag && !isOff(o.value.text) })
}

func isOff(value string) bool { return among("false none no off 0", strings.ToLower(value)) }

func (line *commandLine) isDryRun(s *service) bool {
	if n := len(line.allOperands); n == 0 && line.has("--version") || n > 2 && s.system == cloud && line.allOperands[n-1].text == "help" {
		return true
	}
	for i, o := range line.allOptions {
		name := strings.TrimLeft(o.name, "-")
		asksHelp := o.name == "-h" && o.role == 0 && i == len(line.allOptions)-1 && len(line.values("-h")) == 0 && !line.inCluster(i)
		if !asksHelp && !among(dryRuns, name) && !among(s.dryRun, o.name) {
			continue
		}
		off := slices.ContainsFunc(line.values(o.name), func(w word) bool { return isOff(w.text) })
		if !off && o.value.known() {
			return true
		}
	}
	return false
}

// inCluster says whether a short option is the last letter of a longer word.
func (line *commandLine) inCluster(index int) bool {
	letter := line.allOptions[index].name[1:]
	return slices.ContainsFunc(line.allOptions[:index], func(o option) bool {
		return len(o.name) > 2 && !strings.HasPrefix(o.name, "--") && strings.HasSuffix(o.name, letter)
	})
}
