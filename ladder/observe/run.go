package observe

import (
	"path"
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

// maxReadings is how many ways one command is read in, where options that the
// table lacks may or may not take a value.
const maxReadings = 32

// An invocation is one simple command, with what its program makes of it.
type invocation struct {
	// sh is a copy, in the folder that the program's own options move it to.
	sh      shell
	name    string
	p       *program
	service *service
	line    *commandLine
	by      caller
	// uses are the options' values and then the operands, each with its role.
	uses []use
}

// run reads one simple command whose words are expanded.
func (sh *shell) run(argv []word) {
	if !sh.enter() {
		return
	}
	defer sh.leave()
	for _, arg := range argv {
		if !sh.spend(stepCost/2 + len(arg.text)) {
			return
		}
	}
	name := programName(argv[0])
	if path.Base(name) == "find" {
		sh.find(name, argv[1:])
		return
	}
	call := sh.invocation(name, argv[1:], nil)
	sh.incomplete = sh.incomplete || call.p.unreadable || call.isWindows()

	plan := call.plan()
	call.by = sh.callerOf(name, call.line, union(sh.in.from, plan.from))
	// A wrapper that is called by another path may be any program.
	if plan.runsCode || !plan.runs() || !call.p.wrapper || strings.Contains(name, "/") {
		call.execute(plan)
		sh.out.from = union(union(sh.out.from, plan.from), []string{shown(name)})
		call.print(argv[1:])
	}
	call.touch()
	call.follow(plan)
	call.otherReadings(sh, argv[1:])
	if call.p.inShell && plan.runs() && !strings.Contains(name, "/") {
		sh.scope = call.sh.scope
	}
	sh.builtin(name, call.line)
}

func (sh *shell) invocation(name string, args []word, takes []int) *invocation {
	p := lookUp(programs, name)
	if p == nil {
		p = sh.unknownProgram(name)
	}
	call := &invocation{sh: *sh, name: name, service: lookUp(sh.services, name)}
	call.line, p = sortArguments(p, call.service, takes, args)
	call.p = p.inModes(call.line)
	call.assignRoles()
	if file := call.first(edit); file != nil && call.service != nil && call.service.language != nil && call.onlyQueries(call.service) {
		file.role = read
	}
	return call
}

// execute adds the command's own effect, once for each harm that it does.
func (call *invocation) execute(next plan) {
	sh, plain := &call.sh, record.Effect{Kind: record.Execute, RunsCode: next.runsCode}
	var leaks []harm
	harms := slices.DeleteFunc(call.harms(next), func(h harm) bool {
		if h.what == record.HarmReveal { // only if its output is shown
			leaks = append(leaks, h)
		}
		return h.what == record.HarmReveal
	})
	if len(harms) == 0 {
		harms = []harm{{}}
	}
	index := 0
	for _, h := range harms {
		index = sh.add(call.by, h.on(plain))
	}
	for _, h := range leaks {
		sh.out.leaks = append(sh.out.leaks, leak{effect: index, harm: h})
	}
}

// otherReadings adds what the command touches and runs if options that the
// table lacks take a value, where that moves a destination or a wrapped command.
func (call *invocation) otherReadings(start *shell, args []word) {
	var pending [][]int
	extend := func(takes, unsure []int) {
		for _, option := range unsure {
			if len(pending) <= maxReadings && (len(takes) == 0 || option < takes[len(takes)-1]) {
				pending = append(pending, append(slices.Clip(takes), option))
			}
		}
	}
	extend(nil, call.line.unsure)
	defer func(was bool) { start.presuming = was }(start.presuming)
	for i := 0; i < len(pending) && start.spend(len(args)*stepCost); i++ {
		if i == maxReadings {
			start.exceed("32 readings of one command")
			return
		}
		other := start.invocation(call.name, args, pending[i])
		if other.p.last != 0 && len(other.line.words) < 2 {
			continue
		}
		extend(pending[i], other.line.unsure)
		start.presuming, other.by = true, call.by
		next := other.plan()
		if next.runs() && other.p.away != "" || other.p.transfers {
			other.execute(next)
		}
		other.touch()
		other.follow(next)
	}
}

func (r *reader) callerOf(name string, line *commandLine, from []string) caller {
	r.spend(len(from) * stepCost / 8)
	if line.full() {
		r.exceed("1,000 flags of one command")
	}
	shared := line.effect()
	shared.Program, shared.PipedFrom = shown(name), from
	if name == hole {
		shared.Program = ""
		shared.Unreadable |= record.FieldProgram | record.FieldRunsCode
	}
	if slices.Contains(from, hole) {
		shared.PipedFrom = slices.DeleteFunc(slices.Clone(from), func(name string) bool { return name == hole })
		shared.Unreadable |= record.FieldPipedFrom
	}
	return r.newCaller(shared)
}
