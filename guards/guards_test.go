package guards_test

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

type object = map[string]any

func guarded(list ...guards.Guard) guards.Spec { return declared(guards.Action{Guards: list}) }

func declared(action guards.Action) guards.Spec {
	return guards.Spec{Actions: map[string]guards.Action{"act": action}}
}

func reusing(policy guards.Reusable) guards.Spec {
	spec := guarded(guards.Guard{Policy: "shared"})
	spec.Reusable = map[string]guards.Reusable{"shared": policy}
	return spec
}

func inPlaybook(tasks ...guards.Task) guards.Spec {
	return guards.Spec{Default: severity.DefaultAllow, Playbooks: map[string]guards.Playbook{"book": {Tasks: tasks}}}
}

var hourly = &guards.Budget{Limit: "100", Window: guards.Hour}

func TestNewRefusesWhatWouldDropAGuard(t *testing.T) {
	for want, spec := range map[string]guards.Spec{
		"actions.act.guards[0].approval: a guard is of one kind": guarded(guards.Guard{Require: "true", Approval: &guards.Approval{}}),
		"a guard needs one of":              guarded(guards.Guard{When: "true"}),
		"a reusable policy is of one kind":  reusing(guards.Reusable{Require: "true", Budget: hourly}),
		`unknown window "year"`:             reusing(guards.Reusable{Budget: &guards.Budget{Limit: "1", Window: "year"}}),
		`unknown effect "deny"`:             guarded(guards.Guard{Require: "true", Effect: "deny"}),
		`unknown mode "on"`:                 guarded(guards.Guard{Require: "true", Mode: "on"}),
		`"daily" is not declared`:           guarded(guards.Guard{Policy: "daily"}),
		"only an engine":                    guarded(guards.Guard{Require: "effects.size() == 1"}),
		"args.n >:":                         guarded(guards.Guard{Require: "args.n >"}),
		`unknown type "integer"`:            declared(guards.Action{Args: map[string]guards.Arg{"n": {Type: "integer"}}}),
		"of kind read, which has no":        declared(guards.Action{Kind: record.Read, Guards: []guards.Guard{{Approval: &guards.Approval{}}}}),
		"the params of act":                 declared(guards.Action{Params: object{"f": func() {}}}),
		"may hold only guards":              {Actions: map[string]guards.Action{"*": {Closed: true}}},
		"only in letter case":               {Actions: map[string]guards.Action{"act": {}, "Act": {}}},
		"no guard names it":                 {Reusable: map[string]guards.Reusable{"cap": {Require: "false"}}},
		"is not among the actions":          {PatternOrder: []string{"act"}},
		`the playbook has no task "signed"`: inPlaybook(guards.Task{ID: "pay", Action: "act", After: []string{"signed"}}),
	} {
		if set, err := guards.New(spec); set != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New gives the error %v, want %q", err, want)
		}
	}
}

func TestDecide(t *testing.T) {
	fee := guards.Updates{{Arg: "n", Func: "quote"}}
	for name, c := range map[string]struct {
		spec   guards.Spec
		action record.Action
		want   record.Verdict
	}{
		"a declared action":          {guarded(), record.Action{}, record.Allowed},
		"an undeclared one":          {guarded(), record.Action{Name: "other"}, record.Blocked},
		"another letter case":        {guarded(), record.Action{Name: "Act"}, record.Blocked},
		"its own default":            {declared(guards.Action{Default: severity.DefaultAsk}), record.Action{}, record.ApprovalRequired},
		"a missing value":            {guarded(guards.Guard{Require: "args.other > 1"}), record.Action{}, record.Blocked},
		"a warning":                  {guarded(guards.Guard{Require: "false", Effect: guards.Warn}), record.Action{}, record.Allowed},
		"a wrong type":               {declared(guards.Action{Args: map[string]guards.Arg{"n": {Type: record.TypeText}}}), record.Action{}, record.Blocked},
		"a closed action":            {declared(guards.Action{Closed: true}), record.Action{}, record.Blocked},
		"no resource":                {guarded(guards.Guard{Require: `resource != "db"`}), record.Action{}, record.Blocked},
		"a budget":                   {reusing(guards.Reusable{Budget: hourly}), record.Action{}, record.Blocked},
		"a model":                    {reusing(guards.Reusable{Smart: "fraud"}), record.Action{}, record.Blocked},
		"a check":                    {guarded(guards.Guard{Check: "bank", Effect: guards.Ask}), record.Action{}, record.Blocked},
		"a check that is not for it": {guarded(guards.Guard{Check: "bank", When: "args.n > 5"}), record.Action{}, record.Allowed},
		"an update":                  {guarded(guards.Guard{Update: fee}), record.Action{}, record.Blocked},
		"what waits for an update":   {guarded(guards.Guard{Update: fee, When: "false"}, guards.Guard{Require: "args.n == 1"}), record.Action{}, record.Blocked},
		"a worked-out resource": {
			declared(guards.Action{Resource: "args.n", Params: object{"own": []string{"1"}}, Guards: []guards.Guard{{Require: "resource in params.own"}}}),
			record.Action{}, record.Allowed,
		},
		"a first task": {inPlaybook(guards.Task{ID: "pay", Action: "act"}), record.Action{Playbook: "book", Session: "s"}, record.Allowed},
		"a later task": {
			inPlaybook(guards.Task{ID: "sign", Action: "sign"}, guards.Task{ID: "pay", Action: "act"}),
			record.Action{Playbook: "book", Session: "s"}, record.Blocked,
		},
	} {
		set, err := guards.New(c.spec)
		if err != nil {
			t.Fatal(name, err)
		}
		c.action.Name, c.action.Principal.ID, c.action.Args = cmp.Or(c.action.Name, "act"), "agent", object{"n": 1}
		got, err := set.Decide(t.Context(), c.action)
		if err != nil || got.Verdict != c.want || got.Proceed() != (c.want == record.Allowed) {
			t.Errorf("%s: %+v, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestNewKeepsNothingOfTheSpec(t *testing.T) {
	params, values := object{"open": false}, []any{1}
	set, err := guards.New(guards.Spec{Actions: map[string]guards.Action{
		"a": {Params: params, Guards: []guards.Guard{{Require: "params.open"}}},
		"b": {Args: map[string]guards.Arg{"n": {Type: record.TypeInt, Values: values}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	params["open"], values[0] = true, 2
	for _, name := range []string{"a", "b"} {
		if got, _ := set.Decide(t.Context(), record.Action{Name: name, Principal: record.Principal{ID: "agent"}, Args: object{"n": 2}}); got.Proceed() {
			t.Errorf("%s saw a change to the Spec", name)
		}
	}
}

// The versions are keys of stored state.
func TestRewordingChangesTheVersionAndNotTheMeaning(t *testing.T) {
	objection := func(reason, condition string) *pipeline.Objection {
		spec := guarded(guards.Guard{Require: condition, Reason: reason})
		build := compiled.BuildFor(&spec, nil)
		compiled.Set(&spec, build)
		if _, err := guards.New(spec); err != nil {
			t.Fatal(err)
		}
		var run pipeline.Run
		action := &record.Action{Name: "act"}
		run.Begin(build.Guards.Plan(action, nil), &expr.Input{Action: action}, nil, false)
		return run.Phase(pipeline.PhaseArguments)
	}
	first, reworded, changed := objection("No.", "1 > 2"), objection("Never.", "1 > 2"), objection("No.", "1 > 3")
	if first.Version != "gv-903fea8b51fe4d6a1a9a0734068d5e7a" || first.Version == reworded.Version || first.Meaning != reworded.Meaning || first.Meaning == changed.Meaning {
		t.Errorf("%+v\n%+v\n%+v", first, reworded, changed)
	}
}

func TestUpdatesKeepTheirOrderThroughJSON(t *testing.T) {
	want := guards.Guard{Update: guards.Updates{{Arg: "fee", Func: "quote"}, {Arg: "due", Func: "fee"}}}
	text, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got guards.Guard
	if err := json.Unmarshal(text, &got); err != nil || !slices.Equal(got.Update, want.Update) || got.Label() != "quote" {
		t.Errorf("%s gave %v, %v", text, got.Update, err)
	}
}
