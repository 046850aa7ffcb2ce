package rules

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// A draw makes rules and actions from so few words that they often meet.
type draw struct{ *rand.Rand }

// A Rule is one as it is written: each row is a scope.
type Rule struct {
	ID               string
	Actions, Targets []string
	Rows             []map[string][]string
}

func setOf(written []Rule, targets map[string]Target) *Set {
	var entries []*Entry
	for _, r := range written {
		e := &Entry{ID: r.ID, Level: HardBlock, Actions: r.Actions, Targets: r.Targets}
		for _, scope := range r.Rows {
			AddRow(e, scope, nil)
		}
		entries = append(entries, e)
	}
	return NewSet(entries, targets)
}

const manyWords = 200

var dimensionNames = []string{"client", "region", "tenant"}

func (d draw) name() string {
	name := make([]byte, 1+d.IntN(4))
	for i := range name {
		name[i] = "ab."[d.IntN(3)]
	}
	return string(name)
}

func (d draw) pattern() string {
	a, b := d.name(), d.name()
	return []string{a, a, a + "*", "*" + a, a[:1] + "*" + b, a + "*" + b[:1], "*" + a + "*", a[:1] + "*" + b[:1] + "*", "*"}[d.IntN(9)]
}

func (d draw) word(prefix string) string {
	if d.IntN(8) == 0 {
		return fmt.Sprint(prefix, d.IntN(manyWords))
	}
	return fmt.Sprint(prefix, d.IntN(3))
}

// list is omitted, short, or long enough to outgrow the index.
func (d draw) list(wide bool, one func() string, prefix string) (words []string) {
	for range d.IntN(3) {
		words = append(words, one())
	}
	if wide && d.IntN(2) == 0 {
		for i := 3; i < manyWords; i++ {
			words = append(words, fmt.Sprint(prefix, i))
		}
	}
	return words
}

func (d draw) rule(id string) Rule {
	wide := d.IntN(8) == 0
	r := Rule{
		ID:      id,
		Actions: d.list(wide, d.pattern, "n"), Targets: d.list(wide, func() string { return d.word("t") }, "t"),
	}
	rows := 1 + d.IntN(2)
	if wide && d.IntN(2) == 0 {
		rows = manyWords
	}
	for range rows {
		row := map[string][]string{}
		for _, name := range dimensionNames {
			if rows == manyWords {
				row["region"] = []string{fmt.Sprint("v", 1+d.IntN(manyWords))}
			} else if values := d.list(wide, func() string { return d.word("v") }, "v"); values != nil {
				row[name] = values
			}
		}
		r.Rows = append(r.Rows, row)
	}
	return r
}

func (d draw) action() *record.Action {
	a := &record.Action{Name: d.name(), Principal: record.Principal{ID: d.word("member-t")}, Scope: map[string]string{}}
	if d.IntN(4) == 0 {
		a.Name = d.word("n")
	}
	for range d.IntN(3) {
		a.Principal.Roles = append(a.Principal.Roles, d.word("role-t"))
	}
	for _, name := range dimensionNames {
		if d.IntN(5) > 0 {
			a.Scope[name] = d.word("v")
		}
	}
	return a
}

// scan says what a rule makes of an action: fired, what it lacks, or nothing.
func scan(r Rule, names *regexp.Regexp, a *record.Action) string {
	isIn := func(target string) bool {
		return a.Principal.ID == "member-"+target || slices.Contains(a.Principal.Roles, "role-"+target)
	}
	if r.Actions != nil && !names.MatchString(a.Name) || r.Targets != nil && !slices.ContainsFunc(r.Targets, isIn) {
		return ""
	}
	var lacks []string
	for _, row := range r.Rows {
		matches, leftOut := true, []string(nil)
		for name, values := range row {
			if value, given := a.Scope[name]; !given {
				leftOut = append(leftOut, "scope."+name)
			} else if !slices.Contains(values, value) {
				matches = false
			}
		}
		if matches && leftOut == nil {
			return "fired"
		} else if matches {
			lacks = append(lacks, leftOut...)
		}
	}
	slices.Sort(lacks)
	return strings.Join(slices.Compact(lacks), " ")
}

func TestTheIndexFindsWhatAFullScanFinds(t *testing.T) {
	targets := map[string]Target{}
	for i := range manyWords {
		name := fmt.Sprint("t", i)
		targets[name] = Target{Members: []string{"member-" + name}, Roles: []string{"role-" + name}}
	}
	reached := map[string]int{}
	for seed := range uint64(6) {
		d := draw{rand.New(rand.NewPCG(seed, 0))}
		var rules []Rule
		var names []*regexp.Regexp
		for i := range 60 {
			r := d.rule(fmt.Sprint("r", i))
			either := strings.NewReplacer(".", `\.`, "*", ".*").Replace(strings.Join(r.Actions, "|"))
			rules, names = append(rules, r), append(names, regexp.MustCompile("^("+either+")$"))
		}
		set := setOf(rules, targets)
		var e Evaluation
		for range 150 {
			a := d.action()
			set.Evaluate(&expr.Input{Action: a, Effects: make([]expr.Effect, 1)}, nil, &e)
			found := map[string]string{}
			for _, f := range e.Findings {
				if found[f.Rule.ID] = "fired"; !f.Fired() {
					found[f.Rule.ID] = strings.Join(slices.Sorted(slices.Values(f.Doubt.Missing)), " ")
				}
			}
			if len(e.Findings) != len(found) || len(e.Evaluated) != len(found) {
				t.Fatalf("seed %d: %d findings and %d rules evaluated, for %d rules", seed, len(e.Findings), len(e.Evaluated), len(found))
			}
			for i, r := range rules {
				want := scan(r, names[i], a)
				if found[r.ID] != want {
					t.Fatalf("seed %d: the index gives %q and a scan %q for\n%+v\n%+v", seed, found[r.ID], want, a, r)
				}
				for _, path := range pathsThroughIndex(set, r, want) {
					reached[fmt.Sprint(path, ", found: ", want != "")]++
				}
			}
		}
	}
	for _, path := range []string{"actions left", "targets left", "scope left", "prefix", "suffix"} {
		if reached[path+", found: true"] == 0 || reached[path+", found: false"] == 0 {
			t.Errorf("%q was not tried both ways: %v", path, reached)
		}
	}
	if reached["dimension left out, found: true"] == 0 {
		t.Error("no rule lacked a dimension")
	}
}

// pathsThroughIndex names the ways in which the index has filed a rule.
func pathsThroughIndex(set *Set, r Rule, outcome string) (paths []string) {
	e, isLong := set.Entry(r.ID), func(d dimension) bool { return len(d.values) > maxSpread }
	for path, taken := range map[string]bool{
		"actions left": e.actions != nil,
		"targets left": e.targets != nil,
		// Three long lists multiply to far more than the room that they earn.
		"scope left":         len(r.Actions) > maxSpread && len(e.rows[0].scope) > 1 && isLong(e.rows[0].scope[0]) && isLong(e.rows[0].scope[1]),
		"prefix":             len(r.Actions) == 1 && strings.Index(r.Actions[0], "*") == len(r.Actions[0])-1,
		"suffix":             len(r.Actions) == 1 && strings.LastIndex(r.Actions[0], "*") == 0,
		"dimension left out": strings.HasPrefix(outcome, "scope."),
	} {
		if taken {
			paths = append(paths, path)
		}
	}
	return paths
}
