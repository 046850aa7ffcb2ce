package laws

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/record"
)

// An attempt is one decision in the making. Its methods that return a bool
// return whether the decision goes on.
type attempt struct {
	*model
	call     string
	given    record.Action
	sent     record.Action // less the arguments that the host updates
	resource string
	began    time.Time
	version  *zone
	reported bool

	declared            declared
	guards              []guard
	task, guess         string
	observation         observation
	effects             []record.Effect
	enforced, monitored side

	applied           []string // reusable policies
	open              []finding
	watched           ruling
	holds, asks       []ground
	spent             *consent
	reading           reading
	verified, answers map[string]any
	settled           []string // the open findings that the ladder has dealt with
	awaited           []topic
	identified        map[string]any // by earlier actions
	charges           map[counter]int
	identifiers       map[string]any
	misshapen         bool
	out               outcome
}

// A side is the action as the enforced, or the monitored, rules and guards see it.
type side struct {
	action  record.Action
	pending []string // the paths of the arguments that are still to be updated
}

func (m *model) decide(call string, a record.Action) outcome {
	t := &attempt{
		model: m, call: call, given: a, sent: a, began: m.now, version: m.zone, declared: m.zone.entry(a.Name),
		reading: reading{sourced: map[string]any{}, drawn: map[string]any{}}, identified: m.known[a.Session].at(m.now),
		charges: map[counter]int{}, identifiers: map[string]any{}, out: outcome{Rung: "rule"},
	}
	inTurn := t.plan()
	if out, is := t.repeat(); is {
		return out
	}
	_ = t.checkShape(t.argsAndScopeFit()) && t.observe(1) && t.checkShape(t.factsFit()) && t.runGuards(1) &&
		(inTurn || t.object("", 2, "step_open")) &&
		t.checkArguments() && t.runGuards(3) && t.judge(3) &&
		t.runGuards(4) && t.climb() &&
		t.runGuards(5) &&
		t.runGuards(6) && t.resume() &&
		t.runGuards(7) && t.askPerson()

	t.monitor()
	t.out.Args, t.out.Identifiers, t.out.Fetched = t.enforced.action.Args, t.identified, slices.Sorted(slices.Values(t.reading.fetched))
	t.out.Err = call == "check" && (t.misshapen || t.out.Needs != nil || t.out.Questions != nil)
	if call == "preview" {
		t.out.Next = "refuse"
		return t.out
	}
	if t.out.letThrough() {
		t.out.Identifiers = merged(t.out.Identifiers, t.identifiers)
	}
	t.commit()
	return t.out
}

// plan gathers the guards, drops what they will update, and reports whether
// the playbook lets the action run now.
func (t *attempt) plan() (inTurn bool) {
	t.guards = t.declared.Guards
	for _, pattern := range keys(t.zone.Actions) {
		if strings.Contains(pattern, "*") && matches(pattern, strings.ToLower(t.sent.Name)) {
			t.guards = slices.Concat(t.guards, t.zone.Actions[pattern].Guards)
		}
	}
	task, named := t.findTask()
	t.task, t.guards = task.ID, t.zone.inheriting(slices.Concat(t.guards, task.Guards))
	t.guards = filter(t.guards, func(g guard) bool { return t.zone.mode(g.Mode) != "disabled" })

	t.enforced.action, t.monitored.action = t.sent, t.sent
	t.enforced.action.Args, t.monitored.action.Args = merged(t.sent.Args), merged(t.sent.Args)
	for _, g := range t.guards {
		for arg := range g.Update {
			for _, s := range t.updatedBy(g) {
				delete(s.action.Args, arg)
				s.pending = append(s.pending, "args."+arg)
			}
		}
	}
	t.sent.Args = merged(t.enforced.action.Args)
	return t.sent.Playbook == "" || task.ID != "" || !named && t.declared.Kind == "read"
}

// findTask returns the first task for the action that is open and not done,
// else the last open one; and whether any task names the action.
func (t *attempt) findTask() (found task, named bool) {
	done := t.done[t.sent.Session].at(t.now)
	tasks := t.zone.Playbooks[t.sent.Playbook].Tasks
	for i, k := range tasks {
		if k.After == nil && i > 0 {
			k.After = []string{tasks[i-1].ID}
		}
		if k.Action != t.sent.Name {
			continue
		}
		named = true
		if !slices.ContainsFunc(k.After, func(id string) bool { return !slices.Contains(done, id) }) {
			if found = k; !slices.Contains(done, k.ID) {
				break
			}
		}
	}
	return found, named
}

func (t *attempt) observe(phase int) bool {
	seen := t.host.observe(t.enforced.action)
	t.observation, t.enforced.action.Facts = seen, t.sent.Facts
	t.learn(seen.Facts)
	t.effects = slices.Clone(seen.Effects)
	if t.effects == nil {
		t.effects = []record.Effect{{}}
	}
	for i := range t.effects {
		t.setKind(i, cmp.Or(t.declared.Kind, t.guess))
	}
	resource, _ := t.view().resource()
	t.resource, _ = resource.(string)
	return seen.Fails == "" || t.object("", phase, "") && (!t.zone.enforces() || t.refuse(phase, ""))
}

func (t *attempt) learn(facts map[string]any) {
	facts = merged(t.enforced.action.Facts, facts)
	t.enforced.action.Facts, t.monitored.action.Facts = facts, facts
}

// setKind gives an effect a kind if it has none.
func (t *attempt) setKind(i int, kind string) {
	e := &t.effects[i]
	e.Kind = cmp.Or(e.Kind, kind)
	if t.observation.Effects == nil {
		e.Unreadable = 0
		if e.Kind == "" || e.Kind == "execute" {
			e.Unreadable = record.FieldProgram
		}
	}
}

// object refuses, unless the objector is in monitor.
func (t *attempt) object(mode string, phase int, name string, needs ...string) bool {
	if t.zone.mode(mode) == "monitor" {
		t.would(record.Would{Verdict: record.Blocked, Rule: name})
		return true
	}
	return t.refuse(phase, name, needs...)
}

func (t *attempt) refuse(phase int, name string, needs ...string) bool {
	t.out.Verdict, t.out.Next, t.out.Phase, t.out.Rule, t.out.Needs = "blocked", "refuse", phase, name, union(needs, nil)
	return false
}

// would keeps the strongest outcome of what is monitored, and the first of equals.
func (t *attempt) would(w record.Would) {
	if had := t.out.Would.Verdict; had == "" || had != record.Blocked && w.Verdict == record.Blocked {
		t.out.Would = w
	} else if had != record.Blocked && w.Ask {
		t.out.Would.Ask = true
	}
}

func (t *attempt) reach(rung string) {
	rungs := []string{"rule", "classifier", "declaration", "fallback"}
	t.out.Rung = rungs[max(slices.Index(rungs, rung), slices.Index(rungs, t.out.Rung))]
}

func (t *attempt) flag(name string) { t.out.Flags = union(t.out.Flags, []string{name}) }

// resume judges what waited for an updated argument.
func (t *attempt) resume() bool {
	if t.call == "preview" || t.monitored.pending == nil {
		return true
	}
	waiting := filter(t.guards, t.waits)
	if t.enforced.pending != nil {
		t.reading.asked = nil
	}
	if t.provisional() && !t.observeAgain() {
		return false
	}
	t.enforced.pending, t.monitored.pending = nil, nil
	return t.run(waiting, 1, 6) && t.run(waiting, 3, 6) && t.judge(6) && t.settleLate() &&
		t.run(waiting, 4, 6) && t.run(waiting, 5, 6)
}

// observeAgain keeps of what was verified only what the evidence still shows.
func (t *attempt) observeAgain() bool {
	subjects := func() map[string]any {
		all := map[string]any{}
		for name := range t.verified {
			all[name], _ = t.view().subject(t.zone.Facts[name].About)
		}
		return all
	}
	before := subjects()
	if !t.observe(6) {
		return false
	}
	for name := range t.reading.drawn {
		t.reading.drawn[name], _ = t.view().evidence(name)
	}
	for name, subject := range subjects() {
		ownEvidence := !slices.ContainsFunc(t.zone.Facts[name].Evidence, func(e evidence) bool { return e.From != "" })
		if t.enforced.action.Facts[name] == nil && (ownEvidence || subject == before[name]) {
			t.learn(map[string]any{name: t.verified[name]})
		}
	}
	return true
}
