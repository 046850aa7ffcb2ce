package pipeline

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/star"
)

// perOf returns the value of a budget's per in one spelling, so that no other
// gets a fresh allowance, and the other spellings that it is known to have had.
func perOf(x *expr.Expr, in *expr.Input) (per any, aliases []any, doubt *expr.Doubt) {
	read, doubt := x.Value(in)
	if doubt != nil {
		return nil, nil, doubt
	}
	action := ""
	if x.Reads("action", "") {
		action = in.Action.Name
	}
	per = oneSpelling(read, action)
	known := func(spelt any) {
		same := func(other any) bool { return jsonvalue.Sum(nil, other) == jsonvalue.Sum(nil, spelt) }
		if spelt != nil && !reflect.DeepEqual(spelt, per) && !slices.ContainsFunc(aliases, same) {
			aliases = append(aliases, spelt)
		}
	}
	known(read)
	known(asGiven(x, in))
	if text, isText := read.(string); isText && jsonvalue.IsNumber(json.Number(text)) && oneSpelling(json.Number(text), "") == text {
		known(json.Number(text))
	}
	return per, aliases, nil
}

// oneSpelling makes 42 and "42" one value, at any depth, and folds the action's
// name if it is given.
func oneSpelling(value any, action string) any {
	switch v := value.(type) {
	case string:
		if action != "" {
			return strings.ReplaceAll(v, action, star.Fold(action))
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = oneSpelling(item, action)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key, item := range v {
			entries[key] = oneSpelling(item, action)
		}
		return entries
	}
	if number, isNumber := jsonvalue.DecimalOf(value); isNumber {
		return string(number.Append(nil))
	}
	return value
}

// asGiven evaluates x with email addresses in the letter case in which they came.
// It returns nil if they came in lower case.
func asGiven(x *expr.Expr, in *expr.Input) any {
	args, argsDiffer := respell(in.Args, in.Action.Args, x.Paths())
	facts, factsDiffer := respell(in.Facts, in.Action.Facts, x.Paths())
	if !argsDiffer && !factsDiffer {
		return nil
	}
	given := *in
	given.Args, given.Facts = args, facts
	value, _ := x.Value(&given)
	return value
}

func respell(read, given map[string]any, paths []*expr.Path) (values map[string]any, differ bool) {
	for _, path := range paths {
		lower, _ := read[path.Name].(string)
		text, _ := given[path.Name].(string)
		if text != lower && strings.EqualFold(text, lower) {
			read, differ = maps.Clone(read), true
			read[path.Name] = text
		}
	}
	return read, differ
}
