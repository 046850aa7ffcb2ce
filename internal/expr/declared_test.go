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
		`args.to.matches(r"^\S+@Shop[.]Example$")`, `glob("*@Shop.Example", args.to)`, `args.to.find("@Shop") != ""`, `!args.note.matches("@SHOP")`,
	} {
		expectOutcomes(t, NewEnv(nil), in, src+" => true")
	}
}

func TestPhoneIsOneNumberInAnySpacing(t *testing.T) {
	const written = "+1 (415) 555-0100"
	shapes := typed.Shapes{"to": {Type: record.TypePhone}}
	in := &Input{
		ArgShapes: shapes, Args: shapes.ForConditions(object{"to": "+1 415 555 0100", "note": "+14155550100"}),
		Params: object{"banned": array{"a", written}, "limits": object{written: 5}},
	}
	expectOutcomes(t, NewEnv(nil), in, `
		args.to == "+1 415.555.0100" => true
		args.to.startsWith("+1 415") => true
		args.to in params.banned => true
		params.limits[args.to] == 5 => true
		args.to == "+1 415 555 0101" => false
		args.note in params.banned => false`)
}

func TestANameInAnotherCaseIsUndecided(t *testing.T) {
	in := &Input{
		Action: &record.Action{Name: "Drop_table", Principal: record.Principal{
			ID: "Kim", Roles: []string{"Intern", "lead"}, OnBehalfOf: &record.Principal{ID: "Ann"},
		}},
		Args: object{"owner": "kim"}, Params: object{"banned": array{"kim"}},
	}
	const differs = " differs only in letter case from "
	expectOutcomes(t, NewEnv(nil), in, `
		action == "drop_table" => error action`+differs+`"drop_table"
		"drop_table" != action => error action`+differs+`"drop_table"
		action.startsWith("drop_") => error action`+differs+`"drop_"
		"intern" in principal.roles => error principal.roles[0]`+differs+`"intern"
		sets.intersects(principal.roles, ["intern"]) => error principal.roles[0]`+differs+`["intern"][0]
		principal.id in params.banned => error principal.id`+differs+`params.banned[0]
		principal.on_behalf_of.id == "ann" => error principal.on_behalf_of.id`+differs+`"ann"
		action in ["drop_table", "Drop_table"] => true
		action.fold() == "drop_table" => true
		"lead" in principal.roles => true
		action == "drop" => false
		principal.id == args.owner => false`)
}

func TestSwappedGlobIsAnError(t *testing.T) {
	in := &Input{Args: object{"path": "/etc/passwd"}, Params: object{"closed": "/etc/**", "file": "/etc/passwd"}}
	expectOutcomes(t, NewEnv(nil), in, `
		glob(args.path, params.closed) => error glob takes the pattern first and the path second, but params.closed is the pattern here
		glob(params.closed, args.path) => true
		glob(args.path, params.file) => true`)
}

func TestCapitalsThatNeverMatch(t *testing.T) {
	const fault = `"A.example" has capitals, and is compared with a string that is in lower case; write "a.example"`
	expectProblems(t, NewEnv(map[string]string{"host": "url(args.u).getHost()"}), InRule, `
		host ^in ["b.example", "A.example"] => `+fault+`
		"A.example" ^== args.s.lowerAscii() => `+fault+`
		host == "a.example" && args.s.fold() < "Z" && "A.example".contains(host) => <nil>`)
}

func TestFold(t *testing.T) {
	expectOfSample(t, `"/A/.ENV".fold() == "/a/.env" && "E\u0301 Stra\u00dfe \u212a".fold() == "\u00e9 strasse k" => true`)
}
