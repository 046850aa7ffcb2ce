package observe

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// rewriteFlags make a formatter or a linter change the files that it is given.
	rewriteFlags = "--write --fix --in-place --inplace"
	// takeNames are given a file's name, and show nothing of what it holds.
	takeNames = "test [ cd pushd trap : true false basename dirname which type df virtualenv direnv ssh-add"
)

// settingFlag is an option whose value a program loads for its own use, or
// that is no file at all, as in --env-file .env and --query a.key.
var settingFlag = regexp.MustCompile(`^-[ei]$|^--[^=]*(env|key|cert|ssl|tls|identity|exclude|ignore|query)[^=]*$`)

var rewrites = []mode{{flags: rewriteFlags, operands: mayEdits}}

// unknownProgram presumes what a program outside the table does. A function
// is read instead.
func (sh *shell) unknownProgram(name string) *program {
	p := &program{runsCode: strings.Contains(name, "/"), unreadable: name == hole}
	if !p.unreadable && !among(takeNames, name) && sh.functions[name] == nil {
		p.operands, p.modes = mayReads, rewrites
	}
	return p
}

func (line *commandLine) isSetting(index int) bool {
	_, found := slices.BinarySearch(line.settings, index)
	return found
}

func (line *commandLine) mayBeValue(index int) bool {
	_, found := slices.BinarySearch(line.doubtful, index)
	return found
}

// plainlyIn gives those of dirs from which text is plainly a file. A mere
// presumption is never unreadable, which would hold every `tool "$X"`.
func plainlyIn(dirs []string, text string) []string {
	if strings.ContainsAny(text, " \t:=@") || !looksLikeFile(text) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		full := absolute(dir, text)
		return full == hole || !isPattern(full)
	})
}
