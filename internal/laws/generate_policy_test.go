package laws

import (
	"fmt"
	"maps"
	"slices"
)

var (
	actionNames = []string{"pay", "pay.out", "send", "look"}
	plainAtoms  = []*cond{
		{Op: ">", Path: "args.n", Value: 2}, {Op: ">", Path: "args.n", Value: 5}, {Op: "==", Path: "args.n", Value: 1},
		{Op: "==", Path: "args.tag", Value: "a"}, {Op: "!=", Path: "args.tag", Value: "b"}, {Op: "has", Path: "args.tag"},
		{Op: "==", Path: "facts.vip", Value: true}, {Op: "==", Path: "scope.region", Value: "eu"},
		{Op: ">", Path: "principal.attrs.level", Value: 1}, {Op: "in", Path: "principal.roles", Value: "lead"},
		{Op: "==", Path: "resource", Value: "a"}, {Op: "has", Path: "facts.vip"},
		{Op: ">", Path: "facts.total", Value: 1000}, {Op: "has", Path: "facts.total"},
		{Op: ">", Path: "facts.stock.a", Value: 0}, {Op: "has", Path: "facts.stock.b"}, {Op: "glob", Path: "args.file", Value: "/a/**"},
		{Op: ">", Path: "facts.sent", Value: 3}, {Op: "in", Path: "facts.shown", Value: "T1"},
	}
	effectAtoms = []*cond{{Op: "==", Path: "kind", Value: "write"}, {Op: "==", Path: "effect.program", Value: "rm"}}
	kindAtoms   = []*cond{{Op: "==", Path: "kind", Value: "write"}, {Op: "!=", Path: "kind", Value: "delete"}}
	feeAtoms    = []*cond{{Op: ">", Path: "args.fee", Value: 2}, {Op: "==", Path: "args.fee", Value: 1}}
	askedAtoms  = []*cond{
		{Op: "==", Path: "facts.approved", Value: false}, {Op: "==", Path: "facts.env", Value: "live"}, {Op: "!=", Path: "facts.safe", Value: true},
	}
)

// cond draws each atom from one of the pools. An identifier stands alone: beside
// one, the engine reads facts that it would otherwise settle without.
func (d dice) cond(depth int, pools ...[]*cond) *cond {
	if d.oneIn(32) {
		return &cond{Op: "==", Path: "identifiers.contact", Value: "kim@example.com"}
	}
	return d.tree(depth, pools)
}

func (d dice) tree(depth int, pools [][]*cond) *cond {
	switch op := rarely(d, 3, "&&", "||", "&&", "!"); {
	case depth == 0 || op == "":
		return pick(d, pick(d, pools...)...)
	case op == "!":
		return &cond{Op: op, Of: []*cond{d.tree(depth-1, pools)}}
	default:
		return &cond{Op: op, Of: []*cond{d.tree(depth-1, pools), d.tree(depth-1, pools)}}
	}
}

func (d dice) zone() *zone {
	z := &zone{
		Zone: "z", Default: pick(d, "allow", "allow", "allow", "allow", "allow", "ask", "block", ""), Mode: rarely(d, 8, "monitor"),
		Ask:     asking{pick(d, "hold", "pass_and_review"), pick(d, "", "platform", "agent", "both")},
		Scope:   map[string][]string{"region": {"eu", "us"}, "tenant": {}},
		Targets: map[string]target{"staff": {Members: []string{"ann"}, Roles: []string{"lead"}}, "clerks": {Roles: []string{"clerk"}}},
		Facts:   d.facts(),
		Reusable: map[string]reusable{
			"sane":   {Require: d.cond(1, plainAtoms, plainAtoms, feeAtoms), Effect: rarely(d, 3, "ask", "warn"), Mode: rarely(d, 4, "monitor", "enforce")},
			"spend":  {Budget: d.budget()},
			"count":  {Budget: d.budget(), Effect: rarely(d, 3, "ask", "warn"), Mode: rarely(d, 4, "monitor", "disabled")},
			"fraud":  {Smart: "fraudModel", Class: rarely(d, 2, "fraud")},
			"inject": {Smart: "injectModel", Class: pick(d, "injection", "recipient_out_of_scope")},
		},
		Actions: map[string]declared{},
		Playbooks: map[string]playbook{"book": {[]task{
			{ID: "first", Action: pick(d, "send", "pay")},
			{ID: "second", Action: "pay", Guards: d.guards(2, false)},
			{ID: "third", Action: pick(d, "pay", "pay.out"), After: pick(d, nil, []string{}, []string{"first"}), Guards: d.guards(2, false)},
		}}},
	}
	for i := range 1 + d.below(3) {
		g := d.group(fmt.Sprint("p", i))
		for j := range 1 + d.below(2) {
			g.Rules = append(g.Rules, d.rule(fmt.Sprintf("r%d%d", j, i)))
		}
		z.Policies = append(z.Policies, g)
	}
	for _, name := range actionNames {
		z.Actions[name] = d.declared(name)
	}
	z.Actions["enrol"] = declared{Guards: []guard{{Form: map[string]shape{"contact": {Type: "email", Identifies: true}}}}}
	z.Actions["pay*"] = declared{Guards: d.guards(2, false)}
	if d.oneIn(4) {
		// A fallback Ask shows only where nothing else holds or blocks.
		r := d.rule("r00")
		for r.Severity != "hard_block" || r.Assess == "" && !r.reads("facts.safe") && !r.reads("facts.approved") {
			r = d.rule("r00")
		}
		r.Targets, r.Actions, r.Kinds = nil, nil, nil
		z.Policies, z.Default = []group{d.group("p0")}, "allow"
		z.Policies[0].Rules = []rule{r}
		delete(z.Actions, "pay")
		delete(z.Actions, "pay*")
	}
	return z.withoutIdleRoles()
}

// withoutIdleRoles takes the role from each rule that never asks a person,
// where it would be a fault.
func (z *zone) withoutIdleRoles() *zone {
	for _, g := range z.Policies {
		for i, r := range g.Rules {
			fallsBackToAsk := finding{rule: r, group: g}.fallback() == "ask" && z.questions(r)
			if r.Severity != "require_approval" && !fallsBackToAsk {
				g.Rules[i].Role = ""
			}
		}
	}
	return z
}

func (d dice) group(id string) group {
	return group{
		ID: id, Mode: rarely(d, 4, "monitor", "monitor", "enforce", "disabled"), Fallback: rarely(d, 4, "block", "ask"),
		DeclarationsDecide: d.oneIn(3), AskBehavior: rarely(d, 4, "hold", "pass_and_review"),
	}
}

func (d dice) rule(id string) rule {
	r := rule{
		ID: id, Statement: "So says " + id + ".",
		Severity: pick(d, "hard_block", "hard_block", "hard_block", "require_approval", "require_approval", "allow", "informative", "absolute_ban"),
		Adopted:  rarely(d, 2, "2026-01-01", "2026-06-01"),
		Targets:  rarely(d, 4, []string{"staff"}, []string{"clerks"}, []string{"staff", "clerks"}),
		Actions:  pick(d, nil, []string{"pay*"}, []string{"pay", "send"}, []string{"*.out", "pay", "s*d"}, pick(d, nil, []string{"*"})),
		Kinds:    rarely(d, 4, []string{"write"}, []string{"read"}, []string{"write", "delete"}),
	}
	pools := pick(d, [][]*cond{plainAtoms}, [][]*cond{plainAtoms, effectAtoms, feeAtoms})
	if r.restricts() {
		r.Derogable = r.Severity != "absolute_ban" && d.oneIn(2)
		r.Fallback, r.Role = rarely(d, 8, "block", "ask"), rarely(d, 4, "lead", "finance")
		switch d.below(8) {
		case 0, 1, 2:
			pools = [][]*cond{askedAtoms, askedAtoms, askedAtoms, pick(d, plainAtoms, plainAtoms, effectAtoms)}
			r.Assess = rarely(d, 8, "Is it rude?")
		case 3, 4, 5:
			pools, r.Assess = [][]*cond{plainAtoms}, "Is it rude?"
		}
	}
	newRow := func() row {
		return row{When: d.cond(2, pools...), Scope: rarely(d, 4,
			map[string][]string{"region": {"eu"}}, map[string][]string{"region": {"eu", "us"}},
			map[string][]string{"tenant": {"t1"}}, map[string][]string{"region": {"eu"}, "tenant": {"t1", "t2"}})}
	}
	if r.row = newRow(); d.oneIn(4) {
		r.row, r.Rows = row{}, []row{r.row, newRow()}
	} else if (r.Assess != "" || !r.blocks()) && d.oneIn(2) {
		r.When = nil
	}
	return r
}

func (d dice) declared(name string) declared {
	a := declared{
		Kind: pick(d, "", "write", "write", "execute"), Default: rarely(d, 8, "allow", "ask", "block"), Resource: rarely(d, 4, "args.tag"),
	}
	if name == "look" {
		a.Kind, a.Default = "read", "allow"
	}
	a.Guards = d.guards(4, a.Kind == "read")
	if d.oneIn(3) {
		a.Args = map[string]shape{
			"n": {Type: "number", Required: d.oneIn(2)}, "tag": {Type: "string", SetBy: rarely(d, 4, "host", "agent")},
			"fee": {Type: "number", Volatile: d.oneIn(4)}, "env": {Type: "string"}, "file": {Type: "string"}, "ticket": {Type: "string", Sensitive: d.oneIn(4)},
			"note": {Type: "string", Volatile: !d.oneIn(4)},
		}
		if d.oneIn(4) {
			a.Closed, a.Args["iban"], a.Args["contact"] = true, shape{Type: "string"}, shape{Type: "email"}
		}
	}
	return a
}

func (d dice) guards(most int, forRead bool) (guards []guard) {
	for range most {
		if !d.oneIn(most/2 + 2) {
			continue
		}
		g := guard{Name: rarely(d, 4, "g1", "g2"), Mode: rarely(d, 4, "monitor", "monitor", "enforce", "disabled"), Effect: rarely(d, 3, "ask", "warn", "ask", "warn", "block")}
		whenPools, kinds := [][]*cond{plainAtoms, plainAtoms, plainAtoms, kindAtoms}, 14
		if forRead {
			kinds = 7
		}
		switch d.below(kinds) {
		case 0:
			g.Permission = &permission{pick(d, []string{"clerk", "lead"}, []string{"clerk"})}
		case 1:
			g.Form = map[string]shape{"iban": {Type: "string", Required: d.oneIn(2)}, "contact": {Type: "email", Identifies: true}}
		case 2:
			g.Require = d.cond(1, plainAtoms, plainAtoms, feeAtoms, kindAtoms)
		case 3:
			g.Policy = "sane"
		case 4, 5:
			g.Policy, whenPools = pick(d, "spend", "count"), append(whenPools, feeAtoms)
		case 6:
			g.Policy = pick(d, "fraud", "inject")
		case 7, 12, 13:
			g.Check = pick(d, "stock", "credit")
		case 8, 9:
			g.Update = map[string]string{"fee": pick(d, "quote", "quote", "estimate")}
		default:
			g.Approval, whenPools = d.approval(), append(whenPools, feeAtoms)
		}
		if d.oneIn(4) {
			g.When = d.cond(1, whenPools...)
		}
		guards = append(guards, g)
	}
	return guards
}

func (d dice) budget() *budget {
	return &budget{
		Limit: pick[any](d, 3, 7, 20, "principal.attrs.level"), Amount: pick(d, "", "args.n", "args.n", "args.fee"), Per: rarely(d, 2, "principal.id", "args.tag"),
		Window: d.window(),
	}
}

func (d dice) window() string {
	return pick(d, "minute", "hour", "day", "week", "month", "session", "forever", "60s", "90m", "36h")
}

// revise returns a policy that differs in one part, or none, so that reviews,
// answers, counters and overrides from before still bear on it.
func (d dice) revise(old *zone) *zone {
	z := old.clone()
	g := &z.Policies[d.below(len(z.Policies))]
	switch r := &g.Rules[d.below(len(g.Rules))]; d.below(12) {
	case 0:
		*r = d.rule(r.ID)
	case 1:
		r.Statement += " Really."
	case 2:
		rules := g.Rules
		*g = d.group(g.ID)
		g.Rules = rules
	case 3:
		name := pick(d, actionNames...)
		z.Actions[name] = d.declared(name)
	case 4:
		z.Default = pick(d, "allow", "ask", "block")
	case 5:
		z.Ask = asking{pick(d, "hold", "pass_and_review"), pick(d, "platform", "agent", "both")}
	case 8:
		name := pick(d, "pay", "pay*")
		if a, ok := z.Actions[name]; ok {
			a.Guards = slices.Clone(a.Guards)
			for i := range a.Guards {
				a.Guards[i].Reason += "So."
			}
			z.Actions[name] = a
		}
	case 9:
		name := pick(d, "vip", "approved")
		f := z.Facts[name]
		f.Evidence = append(slices.Clone(f.Evidence), evidence{From: "send", About: f.About, Value: "result." + name})
		z.Facts = merged(z.Facts, map[string]fact{name: f})
	case 10:
		z.Facts = d.facts()
	case 7:
		z.Mode = rarely(d, 2, "monitor")
	case 6, 11:
		b := *z.Reusable["spend"].Budget
		b.Limit, b.Window = pick(d, 3, 7, 20), pick(d, b.Window, d.window(), d.window())
		z.Reusable["spend"] = reusable{Budget: &b}
	}
	return z.withoutIdleRoles()
}

// clone copies the rules, and the maps of actions, reusables and playbooks.
func (z *zone) clone() *zone {
	c := *z
	c.Policies, c.Actions, c.Reusable, c.Playbooks = slices.Clone(z.Policies), maps.Clone(z.Actions), maps.Clone(z.Reusable), maps.Clone(z.Playbooks)
	for i := range c.Policies {
		c.Policies[i].Rules = slices.Clone(c.Policies[i].Rules)
	}
	return &c
}
