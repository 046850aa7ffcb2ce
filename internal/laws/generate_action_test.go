package laws

import (
	"maps"
	"time"

	"github.com/rungs/rungs/record"
)

// value is mostly one of the good ones, and otherwise absent, null or bad.
func (d dice) value(into map[string]any, key string, bad any, good ...any) {
	switch d.below(32) {
	case 0:
		into[key] = bad
	case 1:
		into[key] = nil
	case 2:
	default:
		into[key] = pick(d, good...)
	}
}

func (d dice) action() record.Action {
	a := record.Action{
		Session: pick(d, "s1", "s1", "s1", "s1", "s1", "s1", "s2", ""), Agent: d.agent(),
		Name: pick(d, "pay", "pay", "pay.out", "send"), Resource: pick(d, "a", "a", "b", ""), Cwd: rarely(d, 2, "/a", "/b"),
		Principal: record.Principal{
			ID: pick(d, "ann", "bob"), Roles: pick(d, []string{"clerk"}, []string{"clerk"}, []string{"clerk", "lead"}, nil), Attrs: map[string]any{},
			OnBehalfOf: rarely(d, 3, &record.Principal{ID: "cat", Roles: []string{"clerk"}}, &record.Principal{ID: "dan", Roles: rarely(d, 2, []string{"lead"})}),
		},
		Args: map[string]any{}, Facts: map[string]any{},
		SetBy: map[string]record.Source{"iban": record.ByPerson, "contact": record.ByPerson},
		Scope: map[string]string{"region": pick(d, "eu", "eu", "us"), "tenant": pick(d, "t1", "t1", "t2", "t3")},
	}
	d.value(a.Args, "n", pick[any](d, "3", -1), 1, 3, 6)
	d.value(a.Args, "tag", 7, "a", "a", "b", "c")
	d.value(a.Args, "ticket", "", "T1", "T1", "T2")
	d.value(a.Args, "fee", "free", 1, 4)
	d.value(a.Args, "iban", 9, "XX00")
	d.value(a.Args, "contact", "soon", "kim@example.com", "Kim@Example.com", "lee@example.com")
	d.value(a.Args, "file", 5, "/a/x", "/a/../b/x", "x", "../a/x")
	d.value(a.Principal.Attrs, "level", "high", 1, 2)
	if d.oneIn(2) {
		d.value(a.Args, "env", "Live", "test", "live")
	}
	if d.oneIn(2) {
		d.value(a.Args, "note", 0, "soon", "now")
		d.value(a.Facts, "total", "much", 250, 90000)
	}
	if !d.oneIn(4) {
		d.value(a.Facts, "vip", "yes", true, false)
	}
	if a.Session != "" {
		a.Playbook = rarely(d, 8, "book")
	}
	switch d.below(64) {
	case 0, 1, 2, 3:
		delete(a.Scope, pick(d, "region", "tenant"))
	case 4:
		a.Scope[pick(d, "region", "planet")] = "mars"
	case 5, 6, 7, 8, 9:
		a.Facts[pick(d, "approved", "approved", "safe", "unheard")] = d.oneIn(2)
	case 15, 16:
		a.Name = pick(d, "Pay", "PAY.out", "Send")
	case 17:
		a.Principal.ID = "Ann"
	case 18:
		a.Principal.Roles = []string{"Clerk", "LEAD"}
	case 19:
		a.Args["Tag"] = "a"
	case 10, 11, 12, 13, 14:
		a.SetBy[pick(d, "tag", "tag", "iban")] = record.ByHost
	}
	return a
}

func (d dice) agent() string {
	return pick(d, "", "claude-code", "claude-code", "claude-code", pick(d, "cline", "new-agent", "codex-cli", "cursor"), "one-shot", "one-shot", "dialog")
}

// vary changes one thing, to try what an answer or an approval is bound to.
func (d dice) vary(a record.Action) record.Action {
	other := d.action()
	switch d.below(16) {
	case 10, 11:
		a.Facts = merged(a.Facts, map[string]any{"total": pick[any](d, 250, 90000, nil)})
	case 12:
		a.Args = merged(a.Args, map[string]any{"note": pick[any](d, "soon", "now", nil)})
	case 8, 9:
		a.Principal.Roles, a.Principal.Attrs = other.Principal.Roles, other.Principal.Attrs
	case 0:
		a.Principal = other.Principal
	case 1:
		a.Name = other.Name
	case 2:
		a.Resource = other.Resource
	case 3:
		a.Scope = other.Scope
	case 4:
		a.Session = pick(d, "s1", "s2")
	case 5:
		a.Facts = other.Facts
	case 6:
		a.Agent = other.Agent
	case 7:
		a.Cwd = pick(d, "/a", "/b")
	default:
		key := pick(d, "n", "tag", "ticket", "fee")
		a.Args = maps.Clone(a.Args)
		a.Args[key] = other.Args[key]
	}
	return a
}

// retry is the same action with another id and other answers.
func (d dice) retry(a record.Action) record.Action {
	a.ID, a.Reply, a.Declaration = rarely(d, 3, "c1", "c2"), "", nil
	a.ConfirmedBy = rarely(d, 4, "cat", "dan")
	if d.oneIn(4) {
		return a
	}
	said := map[string]any{}
	d.value(said, "approved", "perhaps", true, true, true, false)
	d.value(said, "safe", 3, true, true, true, false)
	d.value(said, "env", "moon", "test", "test", "test", "live")
	d.value(said, "assessment", "unsure", "complies", "complies", "violates")
	d.value(said, "confidence", 101, 0, 79, 80, 100)
	delete(said, rarely(d, 2, "approved", "safe", "env", "assessment"))
	if a.Declaration = said; d.oneIn(4) {
		a.Reply, a.Declaration = inReply(said), nil
	}
	return a
}

func (d dice) report() *report {
	r := &report{Result: map[string]any{}, Back: rarely(d, 8, 1, 2)}
	d.value(r.Result, "approved", "yes", true, true, false)
	d.value(r.Result, "vip", 1, true, false)
	d.value(r.Result, "env", "moon", "test", "live")
	d.value(r.Result, "ticket", "", "T1", "T1", "T2")
	r.Cancelled = d.oneIn(5)
	r.Failed = !r.Cancelled && d.oneIn(5)
	r.ByID = d.oneIn(3)
	r.Anonymous = r.ByID && d.oneIn(2)
	return r
}

func (d dice) reviewer() record.Principal {
	return record.Principal{
		ID:    pick(d, "eve", "eve", "eve", "fay", "fay", "fay", pick(d, "ann", "ANN", " bob"), pick(d, "cat", "Cat ")),
		Roles: pick(d, []string{"lead", "finance"}, []string{"lead"}, []string{"finance"}, nil),
	}
}

func (d dice) override(z *zone) *override {
	o := &override{
		For: duration(pick(d, time.Hour, 2*day)), By: pick(d, "owner", "owner", "owner", pick(d, "ann", "Bob ")),
		Scope: rarely(d, 2, map[string]string{"region": "eu"}), Principal: rarely(d, 2, "ann", "bob"), Resource: rarely(d, 3, "a", "b"),
	}
	for _, g := range z.Policies {
		for _, r := range g.Rules {
			if r.Derogable && !d.oneIn(4) || d.oneIn(32) {
				o.Rules = append(o.Rules, r.ID)
			}
		}
	}
	if o.Rules == nil {
		o.Rules = []string{"r00"}
	}
	return o
}

func (d dice) host() host {
	mostly := func(usual standIn, others ...standIn) standIn {
		if d.oneIn(4) {
			return pick(d, others...)
		}
		return usual
	}
	h := host{
		Check:  map[string]standIn{"stock": mostly("pass", "refuse", "fail", "panic"), "credit": pick[standIn](d, "pass", "refuse")},
		Update: map[string]standIn{"quote": mostly(pick[standIn](d, "1", "4"), "3", "free", "fail", "panic"), "estimate": "2"},
		Facts: map[string]standIn{
			"total":   mostly(pick[standIn](d, "250", "90000"), "none", "none", "much", "fail", "panic"),
			"stock.a": mostly("3", "0", "none", "much", "fail"), "stock.b": mostly("0", "3", "none", "panic"),
		},
		Smart: map[string]standIn{"fraudModel": mostly("pass", "ask", "refuse", "fail"), "injectModel": mostly("pass", "ask", "refuse", "panic")},
	}
	if d.oneIn(2) {
		h.Classifier = map[string]string{}
		for _, name := range actionNames {
			h.Classifier[name] = pick(d, "write", "write", "read", "delete", "execute", "", "fail")
		}
	}
	h.Observer = map[string]observation{}
	for _, name := range actionNames {
		seen := d.observation()
		if d.oneIn(3) {
			seen.Costly = new(d.observation())
		}
		h.Observer[name] = seen
	}
	return h
}

func (d dice) observation() observation {
	if d.oneIn(32) {
		return observation{Fails: pick[standIn](d, "fail", "panic")}
	}
	o := observation{Facts: rarely(d, 8, map[string]any{"vip": true}, map[string]any{"safe": false})}
	for range rarely(d, 3, 1, 2, 3) {
		e := record.Effect{Kind: pick(d, "write", "read", "delete", ""), Resource: pick(d, "a", "b"), Program: pick(d, "rm", "ls")}
		e.Unreadable = rarely(d, 6, record.FieldProgram, record.FieldResource)
		switch e.Unreadable {
		case record.FieldProgram:
			e.Program = ""
		case record.FieldResource:
			e.Resource = ""
		}
		o.Effects = append(o.Effects, e)
	}
	return o
}
