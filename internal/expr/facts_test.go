package expr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// A shop fetches order whole, and products by key.
type shop struct{ asked []string }

func (s *shop) Keyed(name string) bool { return name == "products" }

func (s *shop) Fetched(string) any { return nil }

func (s *shop) Fact(name string) (any, *Doubt) { return s.Entry("", name) }

func (s *shop) Entry(name, key string) (any, *Doubt) {
	s.asked = append(s.asked, name+"/"+key)
	switch key {
	case "down":
		return nil, &Doubt{Error: "down"}
	case "order", secret:
		return object{"price": 5}, nil
	}
	return nil, nil
}

func TestFetchedFacts(t *testing.T) {
	in := sampleInput()
	in.Absent = &shop{}
	expectOutcomes(t, NewEnv(map[string]string{"products": "facts.products"}), in, strings.ReplaceAll(`
		has(facts.order.price) && "order" in facts && facts.?order.price.orValue(0) == 5 => true
		has(facts.down.x) || "down" in facts || facts.?down.hasValue() || facts.down.?x.orValue(true) => error down
		facts.products[args.text].price == 5 && products.zebra.price == 5 && args.text in facts.products => true
		has(facts.products.none) || "none" in facts.products || facts.products[?"none"].hasValue() => false
		facts.products[action].price == 5 => missing facts.products[action]
		has(facts.products.down) || "down" in facts.products || facts.products[?"down"].hasValue() => error down
		size(facts.products) == 0 => WHOLE
		facts.products.all(k, false) => WHOLE
		facts.products == {} => WHOLE
		has(facts.products) => WHOLE
		size(facts) == 1 => error `+factsUsedWhole.Error,
		"WHOLE", "error facts.products is fetched one key at a time, so it cannot be used whole; read one entry, as in facts.products[key]"))
}

func TestOnlyWhatIsReadIsFetched(t *testing.T) {
	in, source := sampleInput(), &shop{}
	in.Absent = source
	x := condition(t, NewEnv(nil), `facts.products[args.text].price == 5 || facts.order.price == 5 || facts.products.other.price == 5`)
	x.Test(in)
	for _, p := range x.Paths() {
		p.Lookup(in)
	}
	if got := fmt.Sprint(source.asked); got != "[products/zebra]" {
		t.Errorf("fetched %s", got)
	}
}

func TestValuePaths(t *testing.T) {
	env := NewEnv(map[string]string{"card": "args.?card", "given": "has(args.card) && args.n > 1"})
	for src, want := range map[string]string{
		`has(args.card) || "card" in args || card.hasValue() || card.or(args.?pan).hasValue()`: "",
		`has(args.n) && args.n > 1`:    "args.n",
		`given`:                        "args.n",
		`has(args.cards[args.at].pan)`: "args.at",
		`card.orValue(0) > 1`:          "args.card",
	} {
		var got []string
		for _, p := range condition(t, env, src).ValuePaths() {
			got = append(got, p.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s reads the values %q, want %s", src, got, want)
		}
	}
}

func TestNumbersRead(t *testing.T) {
	in := sampleInput()
	in.Facts["cards"], in.Numbers = object{secret: object{"balance": 31.75}}, &NumbersRead{}
	for src, want := range map[string]string{
		`facts.cards[args.text].balance < args.n`:                             "[{facts cards facts.cards[…].balance 31.75}]",
		`facts.cards.all(k, facts.cards[k].balance > 0)`:                      "[{facts cards facts.cards[…].balance 31.75}]",
		`args.items.all(i, i.?qty.orValue(1) > 0)`:                            "[{args items args.items[0].qty 1} {args items args.items[2].qty 5}]",
		`cel.bind(o, args.order, o.total + args.holed.slice(2, 3).sum() > 0)`: "[{args order args.order.total 80} {args holed args.holed[2] 3}]",
		`args.order.all(k, v, v > 0)`:                                         "[{args order args.order[…] 80}]",
		`args["" + "n"] > args.?half.orValue(0)`:                              "[{args n args[…] 12}]",
		`args.items.exists(i, !has(i.qty) && i.?qty.hasValue())`:              "[]",
		`has(facts.cards[args.text].balance) && [1].all(n, n == 1)`:           "[]",
	} {
		in.Numbers.Reset()
		condition(t, NewEnv(nil), src).Test(in)
		if got := fmt.Sprint(in.Numbers.List); got != want {
			t.Errorf("%s read %s, want %s", src, got, want)
		}
	}
	long := longList(1000, 1)
	long.Numbers = &NumbersRead{}
	condition(t, NewEnv(nil), `args.items.all(i, i > 0)`).Test(long)
	if got := len(long.Numbers.List); got != maxNumbersRead {
		t.Errorf("a long list gave %d numbers", got)
	}
}

func TestIdentifiers(t *testing.T) {
	expectOutcomes(t, NewEnv(nil), &Input{Identifiers: object{"contact": "kim"}}, `
		identifiers.contact == "kim" && !has(identifiers.phone) => true
		identifiers.phone == "1" => missing identifiers.phone`)
}

func TestDeclaredPaths(t *testing.T) {
	asPath := typed.Shape{Type: record.TypePath}
	args := object{}
	for name, text := range map[string]string{"full": "/srv//box/../a/", "near": "./b/c", "up": "../a", "home": "~/a"} {
		args[name] = asPath.ForConditions(text)
	}
	expectOutcomes(t, NewEnv(nil), &Input{Args: args, Action: &record.Action{Cwd: "/srv/box"}}, `
		args.full == "/srv/a" && args.near.startsWith("/srv/box/b/") && args.up == args.full => true
		args.home == "" => error args.home starts with ~, and whose home that is cannot be known`)
	expectOutcomes(t, NewEnv(nil), &Input{Args: args}, `
		args.near == "b/c" => true
		args.up.startsWith("/") => error args.up has a .. that cannot be resolved`)
}

func TestLooseKeys(t *testing.T) {
	env := NewEnv(map[string]string{"cheap": "args.items.all(i, i.price < 9)"})
	x := condition(t, env, `cheap && has(args.m[args.k].force) && "hold" in args.order && "a" in args && "-f" in effect.flags && effects.all(e, e.opaque)`)
	if got := fmt.Sprint(x.LooseKeys()); got != "[force hold price]" {
		t.Errorf("got %s", got)
	}
}

func TestNoResultIsNotAbsence(t *testing.T) {
	in := &Input{NoResult: &Doubt{Error: "lost"}}
	for _, src := range []string{`has(result.ok)`, `"ok" in result`, `result.?ok.orValue(true)`} {
		x, err := NewEnv(nil).Condition(src, InEvidence)
		if err != nil {
			t.Fatal(err)
		}
		if got := outcome(x.Test(in)); got != "error lost" {
			t.Errorf("%s gives %s", src, got)
		}
	}
}
