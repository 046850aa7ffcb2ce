package expr

import (
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

func TestOrderOfStrings(t *testing.T) {
	in := &Input{
		ArgShapes: typed.Shapes{"name": {Type: record.TypeString}},
		Args: object{
			"amount": "1000.00", "total": "25.00", "name": "kim", "amounts": array{"9", "10"}, "words": array{"b", "1"},
			"west": "2027-03-01T09:00:00-08:00", "noon": "2027-03-01T12:00:00Z", "vague": "soon",
		},
	}
	expectOutcomes(t, NewEnv(nil), in, strings.ReplaceAll(`
		args.west > args.noon && args.noon >= "2027-03-01" && [args.west, args.noon].sort()[0] == args.noon => true
		args.name < "m" && string(args.amount) < string(args.total) && double(args.amount) > double(args.total) => true
		args.words.sort() == ["1", "b"] && args.amount != args.total => true
		args.amount > args.total => error args.amount UNORDERED
		"5" <= args.amount => error args.amount UNORDERED
		args.noon < args.vague => error args.vague UNORDERED
		args.amount.trim() > "5" => error args.amount.trim() UNORDERED
		args.amounts.max() == "9" => error args.amounts[0] UNORDERED
		args.amounts.sort()[0] == "9" => error args.amounts[0] UNORDERED`,
		"UNORDERED", "is a string of no declared type, so it has no order; declare it as a number, a timestamp, a date "+
			"or a string, or convert it with double(), timestamp() or string()"))
}

func TestEmailIsOneAddressInAnyCase(t *testing.T) {
	const written = "Kim@Shop.Example"
	shapes := typed.Shapes{"to": {Type: record.TypeEmail}}
	in := &Input{
		ArgShapes: shapes, Args: shapes.ForConditions(object{"to": "KIM@shop.example", "note": written}),
		Facts: object{"owner": object{"email": written}, "banned": array{"a", written}, "limits": object{written: 5}},
	}
	for _, src := range []string{
		`args.to == "kim@shop.example"`, `args.to == "Kim@Shop.Example"`, `args.to in ["Kim@Shop.Example"]`,
		`args.to.endsWith("@Shop.Example")`, `facts.owner.email == args.to`, `args.to in facts.banned`, `args.note.contains(args.to)`,
		`sets.intersects([args.to], facts.banned)`, `facts.limits[args.to] == 5`, `args.to in facts.limits`,
		`args.?to.orValue("") == args.note`, `args.note != "kim@shop.example"`,
	} {
		expectOutcomes(t, NewEnv(nil), in, src+" => true")
	}
}

func TestFold(t *testing.T) {
	expectOfSample(t, `"/A/.ENV".fold() == "/a/.env" && "E\u0301 Stra\u00dfe \u212a".fold() == "\u00e9 strasse k" => true`)
}
