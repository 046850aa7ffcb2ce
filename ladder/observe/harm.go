package observe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// The systems that a harm can be done to.
const (
	database    = "database"
	cloud       = "cloud"
	cluster     = "cluster"
	container   = "container"
	forge       = "forge"
	registry    = "registry"
	disk        = "disk"
	machine     = "host"
	backup      = "backup"
	credentials = "credentials"
	environment = "environment"
	checkout    = "repository"
	agent       = "agent"
	otherSystem = "other"
)

// downloaders print what they fetch.
const downloaders = "curl wget http https xh nc ncat gh glab aws gsutil"

// takesPatterns is the name of a program whose operands choose tests or lines.
var takesPatterns = lazyregexp.New(`(?i)tests?([._-]|$)|spec$|^bats$|grep|lint|bench|^test|^(find|search|locate)|(find|locate)$`)

// A harm is what a command does that is hard to take back. The zero harm is none.
type harm struct {
	what, system, place string
	// unreadable means that it depends on run time.
	unreadable bool
	// whole means that the secrets are printed with all the other variables.
	whole bool
}

func (h harm) found() bool { return h.what != "" || h.unreadable }

// in names the system, unless it is known already.
func (h harm) in(system string) harm {
	if h.what != "" {
		h.system = cmp.Or(h.system, system, otherSystem)
	}
	return h
}

func (h harm) on(e record.Effect) record.Effect {
	e.Harm, e.System, e.Place = h.what, h.system, h.place
	if h.unreadable {
		e.Unreadable |= record.FieldHarm
	}
	return e
}

func (call *invocation) harms(next plan) []harm {
	if !call.sh.spend((len(call.line.allOperands) + len(call.line.allOptions)) * stepCost / 8) {
		return nil
	}
	harms := append(call.placed(call.ownHarm(next.guessed)), call.printsSecret(), call.transferHarm())
	harms = append(harms, call.harmsAway(next)...)
	if slices.ContainsFunc(next.codeFrom, func(name string) bool { return among(downloaders, path.Base(name)) }) {
		harms = append(harms, harm{what: record.HarmRunDownload, system: machine})
	}
	if next.typedInto && call.p.away == "" {
		harms = append(harms, harm{what: record.HarmOpenShell, system: machine})
	}
	return slices.DeleteFunc(harms, func(h harm) bool { return !h.found() })
}

// ownHarm judges the arguments: by the table, and then by the general rules,
// unless the words are those of a command that the program hands on.
func (call *invocation) ownHarm(handsOn bool) harm {
	line, s := call.line, call.service
	if s == nil {
		s = &service{reading: call.reading()}
	}
	if line.isDryRun(s) || s.matches(s.harmless, line) {
		return harm{}
	}
	h := s.listedHarm(line)
	if !h.found() && call.p.discards {
		h = call.discarded()
	}
	if !h.found() && s.language != nil {
		h = call.queryHarm(s)
	}
	if h.found() || handsOn {
		return h.in(s.system)
	}
	if inner := call.delegate(s); inner != nil {
		return inner.ownHarm(false)
	}
	if s.reading == byVerb || call.p.rest == fetch {
		h = call.requestHarm()
	}
	if !h.found() && s.reading != byTable {
		h = call.verbHarm(s)
	}
	if h.what != "" && s.system != "" && h.system != credentials {
		h.system = s.system
	}
	return h.in(s.system)
}

// reading says how far to trust the words of a program that is no known service.
func (call *invocation) reading() reading {
	switch p := call.p; {
	case takesPatterns().MatchString(path.Base(call.name)), p.first == codeFile && len(call.line.words) > 0 && takesPatterns().MatchString(path.Base(call.line.words[0].text)):
		return byTable
	case p.rest == mayRead && !p.formats, p.unlisted:
		return byVerb
	case p.first == codeFile && !p.shell:
		return byScript
	}
	return byTable
}

// delegate gives the command that a launcher hands its arguments to, as in
// `yarn prisma`, `python manage.py` and `java -jar tool.jar`.
func (call *invocation) delegate(s *service) *invocation {
	sh, operands := &call.sh, call.line.allOperands
	isGo := path.Base(call.name) == "go"
	launches := s.reading == byScript || call.p.first == codeFile || call.line.has("-jar") || isGo
	if !launches || len(operands) == 0 || !sh.spend(len(operands)*stepCost) {
		return nil
	}
	first := operands[0]
	switch {
	case isGo:
		return call.ownTool(operands)
	case call.line.has("-jar"):
		return sh.invocation("jar", slices.Concat([]word{first.word}, first.rest), nil)
	case lookUp(sh.services, first.text) != nil && first.text != call.name && len(first.rest) > 0:
		return sh.invocation(first.text, first.rest, nil)
	case call.p.shell && len(first.rest) > 0 && first.known(): // bash tool.sh is ./tool.sh
		return sh.invocation("./"+path.Base(first.text), first.rest, nil)
	}
	return nil
}

// ownTool follows `go run` and `go tool`, which name a program by its package.
func (call *invocation) ownTool(operands []operand) *invocation {
	i := slices.IndexFunc(operands[1:], func(o operand) bool { return o.after == "" || looksLikeFile(o.text) }) + 1
	if i == 0 || !among("run tool", operands[0].text) {
		return nil
	}
	name, _, _ := strings.Cut(operands[i].text, "@")
	if strings.HasSuffix(name, ".go") {
		name = path.Dir(name)
	}
	name, rest := path.Base(absolute(call.sh.dirs[0], name)), operands[i].rest
	if lookUp(call.sh.services, name) == nil || name == "go" {
		return nil
	}
	return call.sh.invocation(name, rest, nil)
}

// discarded judges git's commands that replace files in the work tree.
func (call *invocation) discarded() harm {
	var h harm
	for _, u := range call.uses {
		switch {
		case u.role == writeIfFile && startsUnknown(spelt(u.text)):
			h.unreadable = true
		case u.role == write, u.role == writeIfFile && !isBranch(u.text):
			return harm{what: record.HarmDiscard}
		}
	}
	if call.p.here == write {
		return harm{what: record.HarmDiscard}
	}
	return h
}

// placed gives a harm once for each repository or database file that it may be done to.
func (call *invocation) placed(h harm) []harm {
	name := "."
	switch file := call.first(edit); {
	case h.what == record.HarmDiscard && len(call.line.values("--git-dir")) == 0 && !call.sh.isSet("GIT_DIR"):
	case h.system == database && file != nil:
		name = file.text
	default:
		return []harm{h}
	}
	var all []harm
	for _, dir := range call.sh.dirs {
		h.place = strings.TrimSuffix(strings.TrimPrefix(absolute(dir, name), hole), like)
		all = append(all, h)
	}
	return all
}
