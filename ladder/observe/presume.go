package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
)

const (
	// rewriteFlags make a formatter or a linter change the files that it is given.
	rewriteFlags = "--write --fix --in-place --inplace"
	// takeNames are given names or prose, and show nothing of what a file holds.
	takeNames = "test [ cd pushd popd trap : true false which type df virtualenv ssh-add man info help tldr whatis apropos " +
		"whereis hash alias unalias unset export declare typeset local readonly printenv tr expr seq yes sleep kill pkill pgrep pidof " +
		"killall ps say espeak cowsay figlet banner logger wall notify-send tput stty history compgen complete getopts let exit return"
	// usualSettings take a value in any program that has them, and that is no file.
	usualSettings = "--profile --region --zone --namespace --context --project --account --subscription --org --team --cluster " +
		"--host --hostname --port --server --endpoint --endpoint-url --user --username --password --token --api-key --timeout --log-level"
)

// settingFlag is an option whose value a program loads for its own use, or
// that is no file at all, as in --env-file .env and --query a.key.
var settingFlag = lazyregexp.New(`^-[ei]$|^--[^=]*(env|key|cert|ssl|tls|identity|credential|secret|kubeconfig|exclude|ignore|query)[^=]*$`)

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

// handedOn gives the command or the command line that an unknown program
// plainly runs, as in `tool run -- rm a`, `tool exec psql` and `tool --run 'rm a'`.
func (call *invocation) handedOn() (argv []word, script string) {
	if call.p.rest != mayRead {
		return nil, ""
	}
	runs := false
	for i, o := range call.line.allOperands {
		name, _, hasArgs := strings.Cut(o.text, " ")
		known := name != "." && (lookUp(programs, name) != nil || lookUp(call.sh.services, name) != nil)
		switch {
		case known && hasArgs && (runs && !among(proseOptions, o.after) || o.dashed || among("--run --exec", o.after)):
			return nil, o.text
		case known && (o.dashed || runs) && o.after == "" && len(o.rest) > 0, o.dashed && runs && o.known():
			return slices.Concat([]word{o.word}, o.rest), ""
		case o.dashed, i > maxVerbDepth, o.after == "" && isDestroying(o.text):
			return nil, ""
		}
		runs = runs || among("run exec ssh exec-env cmd.run", o.text) && (call.service == nil || !among(call.service.groups, o.text))
	}
	return nil, ""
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
