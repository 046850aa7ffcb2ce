package main

import (
	"context"
	"flag"
	"slices"
	"strings"
)

// Each script asks the program for the words that may come next, and offers
// files where there are none.
var completionScripts = map[string]string{
	"bash": `_rungs() { COMPREPLY=($(rungs completion -- next "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _rungs rungs`,
	"zsh": `_rungs() { compadd -- $(rungs completion -- next "${(@)words[2,CURRENT]}") || _files }
compdef _rungs rungs`,
	"fish": `complete -c rungs -a '(set -l word (commandline -ct); rungs completion -- next (commandline -opc)[2..] "$word")'`,
}

func completionCommand() command {
	return command{
		name: "completion", operands: "bash|zsh|fish", summary: "print a shell's completion script",
		help: `Completion prints a script that completes commands and flags. Load it with:

  source <(rungs completion bash)    # or zsh, after compinit
  rungs completion fish | source`,
		define: func(*flag.FlagSet) runFunc { return complete },
	}
}

func complete(_ context.Context, c *console, operands []string) error {
	switch {
	case len(operands) == 1 && completionScripts[operands[0]] != "":
		c.say("%s", completionScripts[operands[0]])
	case len(operands) > 1 && operands[0] == "next":
		c.say("%s", strings.Join(nextWords(operands[1:len(operands)-1], operands[len(operands)-1]), "\n"))
	default:
		return usageError("name a shell: bash, zsh or fish")
	}
	return nil
}

func nextWords(before []string, begun string) (words []string) {
	for _, cmd := range commands() {
		if name := strings.Fields(cmd.name); slices.Equal(name[:len(name)-1], before) {
			words = append(words, name[len(name)-1])
		}
	}
	if cmd, _ := find(before); cmd.name != "" && strings.HasPrefix(begun, "-") {
		flags, _ := cmd.flags()
		flags.VisitAll(func(f *flag.Flag) { words = append(words, "-"+f.Name) })
	}
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, begun) })
}
