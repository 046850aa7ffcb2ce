package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// awayHome stands for the folder that a command starts in on another system.
const awayHome = "/home/away"

var (
	systemPath = lazyregexp.New(`^/+((etc|boot|usr|bin|sbin|lib|lib64|dev|var/lib)(/|$)|$)`)
	tempPath   = lazyregexp.New(`^(/var)?/tmp/.`)
)

// away gives the system that the program runs its command in, if that is not this machine.
func (call *invocation) away() string {
	if call.p.rest == mayRead && slices.Contains(call.line.operands.known, "ssh") { // as in `gcloud compute ssh`
		return machine
	}
	return call.p.away
}

// harmsAway reads a command that runs on another host or in a container. The
// files there are not this machine's, so it gives harms and no effects.
func (call *invocation) harmsAway(next plan) []harm {
	system, line := call.away(), call.line
	if system == "" || len(line.words) == 0 {
		return nil
	}
	if call.p.away == "" {
		for _, w := range line.values("-c -C --command") {
			next.scripts = append(next.scripts, w.text)
		}
	}
	effects, leaks := call.readAway(next)
	if next.typedInto && !line.has("-N -T -O -G -W -f -n") {
		effects = append(effects, record.Effect{Harm: record.HarmOpenShell})
	}
	lasting := !call.p.throwaway || line.has("-v --volume --mount --volumes-from")
	var harms []harm
	for _, e := range effects {
		h := harm{what: e.Harm, system: e.System}
		switch {
		case tempPath().MatchString(e.Place), tempPath().MatchString(e.Resource):
			continue
		case e.Harm == record.HarmOpenShell:
			attached := line.has("-i --interactive --stdin") || slices.Contains(line.operands.known, "compose")
			if system != machine && (!attached || !lasting || line.has("-d --detach")) {
				continue
			}
			h.system = system
		case system != machine && (e.Harm == record.HarmRunDownload || !lasting && (e.Harm == record.HarmDiscard || e.System == machine)):
			continue
		case e.Kind == record.Delete && lasting && !e.NamesOnly && (system == machine || e.Recursive || e.Wildcard):
			h = harm{what: record.HarmDestroy, system: system}
		case e.Kind == record.Write && system == machine && !e.Additive && systemPath().MatchString(e.Resource):
			h = harm{what: record.HarmOverwrite, system: system}
		}
		if !slices.Contains(harms, h) {
			harms = append(harms, h)
		}
	}
	if len(leaks) > 0 && !call.p.throwaway {
		harms = append(harms, leaks[0].harm)
	}
	return harms
}

func (call *invocation) readAway(next plan) ([]record.Effect, []leak) {
	near := call.sh.reader
	far := &reader{ctx: near.ctx, home: awayHome, services: near.services, budget: near.budget}
	sh := shell{reader: far, scope: newScope(awayHome, []string{awayHome}), definitions: &definitions{}, in: call.sh.in, out: &stream{}}
	sh.in = &stream{from: sh.in.from, text: sh.in.text, unread: sh.in.unread, terminal: sh.in.terminal}
	call.followIn(&sh, next)
	near.budget = far.budget
	if far.limit != "" {
		near.exceed(far.limit)
	}
	return far.effects, sh.out.leaks
}

// transferHarm judges a copy to another system.
func (call *invocation) transferHarm() harm {
	if !call.p.transfers {
		return harm{}
	}
	system := machine
	if call.p.stores && call.service != nil {
		system = call.service.system
	}
	for _, u := range call.uses {
		_, name, _ := strings.Cut(u.text, ":")
		switch {
		case !call.isRemote(u.text) || tempPath().MatchString(name):
		case u.role == mirror, u.role == move:
			return harm{what: record.HarmDestroy, system: system}
		case u.role == destination && !call.p.stores && !scheme().MatchString(u.text) && systemPath().MatchString(name):
			return harm{what: record.HarmOverwrite, system: system}
		}
	}
	return harm{}
}
