package laws

import (
	"cmp"
	"time"
)

func (d dice) facts() map[string]fact {
	about := pick(d, "args.ticket", "args.ticket", "session", "")
	age := func() duration { return rarely(d, 3, duration(time.Hour)) }
	result := func(name string) evidence {
		e := evidence{
			From: "look", About: about, Value: "result." + name, MaxAge: age(),
			When: rarely(d, 5, &cond{Op: ">", Path: "args.n", Value: 2}, &cond{Op: "==", Path: "result.env", Value: "test"}),
		}
		if about == "session" {
			e.About = rarely(d, 2, about)
		} else {
			e.About = cmp.Or(rarely(d, 4, "result.ticket"), about)
		}
		return e
	}
	own, flag := evidence{Value: "args.env"}, shape{Type: "bool"}
	undone := evidence{From: "send", At: "start", About: about, Value: "false"}
	counted := pick(d, "session", "session", "args.ticket")
	return map[string]fact{
		"total": {shape: shape{Type: "number", Volatile: d.oneIn(3), Sensitive: d.oneIn(4)}},
		"stock": {shape: shape{Type: "map"}},
		"safe":  {shape: flag, Ask: "Is it safe?"},
		"vip": pick(d,
			fact{shape: flag},
			fact{shape: shape{Type: "bool", Volatile: d.oneIn(3)}, About: about, Evidence: []evidence{result("vip")}},
			fact{shape: flag, About: about, Evidence: []evidence{result("vip"), undone}},
			fact{shape: flag, About: about, Keep: "first", Evidence: []evidence{result("vip")}}),
		"approved": {shape: flag, Ask: "Is it approved?", About: about, Evidence: []evidence{result("approved")}},
		"env": {
			shape: shape{Type: "string", Values: []any{"test", "live"}}, Ask: "Where?", About: about,
			Evidence: pick(d, []evidence{own}, []evidence{result("env"), own}),
		},
		"sent": {shape: shape{Type: "number"}, About: counted, Keep: "sum", Evidence: []evidence{
			{From: pick(d, "send", "look"), At: rarely(d, 2, "start"), About: counted, Value: pick(d, "1", "args.n"), MaxAge: age()},
		}},
		"shown": {shape: shape{Type: "list"}, About: "session", Keep: "all", Evidence: []evidence{
			pick(d, evidence{From: "look", Value: "result.ticket", MaxAge: age()}, evidence{From: "look", At: "start", Value: "args.ticket"}),
		}},
	}
}

func (d dice) approval() *approval {
	a := &approval{For: rarely(d, 4, duration(time.Minute), duration(2*day))}
	if d.oneIn(4) {
		a.By = "on_behalf_of"
	} else {
		a.Role = rarely(d, 2, "lead", "finance")
	}
	return a
}
