package observe

import (
	"maps"
	"slices"
	"strconv"
)

const (
	maxVariables = 256
	// maxFolders is how many folders a shell may be in before it could be anywhere.
	maxFolders = 4
)

// A scope is what is known of a shell at one point. It is a value: a change
// makes a new one, so a subshell or a branch only has to keep the old.
type scope struct {
	// dirs lists the folders that the shell may be in. A hole is any other.
	dirs []string
	// previous and pushed are where `cd -` and popd lead, if that is known.
	previous, pushed []string
	vars             map[string]variable
	// args are $1 and on.
	args []word
	// exited means that the shell does not get here.
	exited bool
}

type variable struct {
	word
	exported bool
}

var (
	unknownArgs = []word{{text: gap}}
	// never is the scope of no way at all: either(never, s) is s.
	never = scope{exited: true}
)

func newScope(home string, dirs []string) scope {
	vars := map[string]variable{"HOME": {word{text: home}, true}}
	return scope{dirs: dirs, vars: vars, args: unknownArgs}
}

// value gives a variable's value, or a hole.
func (s scope) value(name string) word {
	if v, ok := s.vars[name]; ok {
		return v.word
	}
	n, err := strconv.Atoi(name)
	switch {
	case err == nil && n > 0 && n <= len(s.args) && !slices.ContainsFunc(s.args[:n-1], word.isMany) && !s.args[n-1].splits():
		return s.args[n-1].asValue()
	case name == "PWD" && len(s.dirs) == 1:
		return word{text: s.dirs[0]}
	case name == "OLDPWD" && len(s.previous) == 1:
		return word{text: s.previous[0]}
	case among("$ ! ? # RANDOM BASHPID PPID UID EUID SECONDS LINENO", name):
		return number
	case among("USER LOGNAME HOSTNAME", name):
		return someName
	case name == "TMPDIR":
		return word{text: tempFolder}
	case isSecretName(name):
		return word{text: hole, secret: environment}
	}
	return word{text: hole}
}

// number stands for any whole number, so that /tmp/out.$$ is still in /tmp.
var number = word{text: like + "[0-9]*"}

// someName stands for a word that is no path and no flag, such as a date.
var someName = word{text: "*" + like}

// tempFolder is $TMPDIR. The dot tells it from /tmp, since it may also be unset.
const tempFolder = "/tmp/."

func (s scope) isSet(name string) bool {
	_, ok := s.vars[name]
	return ok
}

func (sh *shell) assign(name string, value word, export bool) {
	if len(sh.vars) >= maxVariables && !sh.isSet(name) {
		sh.exceed("256 variables")
		return
	}
	if !sh.spend(len(value.text) + len(sh.vars)*stepCost/8) {
		return
	}
	vars := make(map[string]variable, len(sh.vars)+1)
	maps.Copy(vars, sh.vars)
	vars[name] = variable{value, export || sh.vars[name].exported}
	sh.vars = vars
}

// keeping forgets the values of all variables but some.
func (s scope) keeping(keep func(name string, v variable) bool) scope {
	s.vars = maps.Clone(s.vars)
	maps.DeleteFunc(s.vars, func(name string, v variable) bool { return !keep(name, v) })
	return s
}

// child gives the scope that a new shell starts with.
func (s scope) child() scope {
	exported := s.keeping(func(_ string, v variable) bool { return v.exported })
	return scope{dirs: s.dirs, vars: exported.vars, args: unknownArgs}
}

// either gives what is known after one of two ways was taken.
func (r *reader) either(a, b scope) scope {
	r.spend((len(a.vars) + len(b.vars) + len(a.args)) * stepCost / 8)
	switch {
	case a.dirs == nil, b.dirs != nil && a.exited && !b.exited:
		return b
	case b.dirs == nil, a.exited != b.exited, a.equal(b):
		return a
	}
	both := scope{dirs: bounded(union(a.dirs, b.dirs)), args: unknownArgs, exited: a.exited, vars: map[string]variable{}}
	if slices.EqualFunc(a.args, b.args, word.equal) {
		both.args = a.args
	}
	if slices.Equal(a.previous, b.previous) {
		both.previous = a.previous
	}
	if slices.Equal(a.pushed, b.pushed) {
		both.pushed = a.pushed
	}
	for _, vars := range []map[string]variable{a.vars, b.vars} {
		for name := range vars {
			x, y := a.vars[name], b.vars[name]
			if a.isSet(name) != b.isSet(name) || !x.equal(y) {
				x = variable{word: word{text: hole, from: union(x.from, y.from)}}
			}
			both.vars[name] = x
		}
	}
	return both
}

func (v variable) equal(other variable) bool {
	return v.word.equal(other.word) && v.exported == other.exported
}

func (s scope) equal(other scope) bool {
	return slices.Equal(s.dirs, other.dirs) && slices.Equal(s.previous, other.previous) &&
		slices.Equal(s.pushed, other.pushed) && slices.EqualFunc(s.args, other.args, word.equal) &&
		maps.EqualFunc(s.vars, other.vars, variable.equal)
}

// within gives the folders that a change to name leads to from dirs.
func within(dirs []string, name word) []string {
	if name.wildcard {
		name.text += like
	}
	var next []string
	for _, dir := range dirs {
		next = union(next, []string{absolute(dir, name.text)})
	}
	return next
}

func bounded(dirs []string) []string {
	if len(dirs) > maxFolders {
		return union(dirs[:maxFolders], []string{hole})
	}
	return dirs
}
