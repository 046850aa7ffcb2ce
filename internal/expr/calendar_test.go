package expr

import (
	"strings"
	"testing"
)

func TestTimesThatNeverCome(t *testing.T) {
	env := NewEnv(map[string]string{
		"hour": `now.getHours("+02:00")`, "early": "hour < 9", "late": "hour >= 17", "weekend": "[6, 7]", "closing": "25",
	})
	const (
		empty  = "this && is never true, since no value of FIELD fits both sides; a range that wraps round, as the night does, takes ||"
		always = "this || is always true, since every value of FIELD fits one side; a range from one value to another takes &&"
		sunday = "now.getDayOfWeek() is never 7: it gives an integer from 0 to 6, and Sunday is 0"
	)
	of := func(message, field string) string { return strings.Replace(message, "FIELD", field, 1) }
	expectProblems(t, env, InRule, `
		now.getDayOfWeek() ^in [6, 7] => `+sunday+`
		now.getDayOfWeek() ^in weekend => `+sunday+`
		weekend.exists(d, d ^== now.getDayOfWeek()) => `+sunday+`
		now.getDayOfWeek() >= 6 && now.getDayOfWeek() ^<= 7 => `+sunday+`
		args.at.getMonth() ^!= 12 => args.at.getMonth() is never 12: it gives an integer from 0 to 11, and January is 0
		hour ^> closing => now.getHours("+02:00") is never 25: it gives an integer from 0 to 23
		now.getHours() ^>= 9.5 => now.getHours() is never 9.5: it gives an integer from 0 to 23
		23 ^< now.getHours() => 23 < now.getHours() is never true: getHours gives an integer from 0 to 23
		now.getHours() < 9 && args.x ^&& 17 <= now.getHours() => `+of(empty, "now.getHours()")+`
		early ^&& late => `+of(empty, `now.getHours("+02:00")`)+`
		cel.bind(d, now.getDayOfWeek(), d == 6 ^&& d == 0) => `+of(empty, "now.getDayOfWeek()")+`
		now.getMonth() == 1 ^&& now.getDate() >= 30 => `+of(empty, "now.getDate()")+`
		!early ^|| !late => `+of(always, `now.getHours("+02:00")`)+`
		early || late => <nil>
		hour >= 22 && hour < 24 || hour >= 0 && early => <nil>
		early && now.getHours() >= 17 && args.at.getHours() < 3 => <nil>
		(early || args.x) && late => <nil>
		now.getMonth() == 1 && now.getDate() == 29 => <nil>
		(now - args.at).getHours() > 48 && duration(args.d).getMinutes() > 90 => <nil>`)
}

func TestPeriodsThatEndBeforeTheyStart(t *testing.T) {
	const fault = "this && is never true, since the period that it gives now ends before it starts"
	expectProblems(t, NewEnv(map[string]string{"begun": `now >= "2027-12-20"`}), InRule, `
		now > timestamp("2027-12-20") && args.x ^&& timestamp("2027-01-05") > now => `+fault+`
		begun ^&& now < "2027-01-05" => `+fault+`
		begun && now < "2028-01-05" && now != "2027-01-01" => <nil>
		begun && args.at < "2027-01-05" || !begun && now < "2027-01-05" => <nil>
		(begun || args.x) && now < "2027-01-05" => <nil>`)
}
