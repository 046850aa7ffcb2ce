package expr

import (
	"encoding/json"
	"fmt"

	"github.com/cockroachdb/apd/v3"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

func addCEL(a, b value) ref.Val { return toCEL(a.v).(traits.Adder).Add(toCEL(b.v)) }

func addTimes(r *run, n *node, args []value) value {
	return r.libraryResult(n, args, addCEL(args[0], args[1]))
}

func subtractTimes(r *run, n *node, args []value) value {
	return r.libraryResult(n, args, toCEL(args[0].v).(traits.Subtractor).Subtract(toCEL(args[1].v)))
}

// convertTo returns one of cel-go's conversions.
func convertTo(target ref.Type) function {
	return perByte(func(r *run, n *node, args []value) value {
		return r.libraryResult(n, args, toCEL(args[0].v).ConvertToType(target))
	})
}

func stringOf(r *run, n *node, args []value) value {
	switch kind := kindOf(args[0].v); {
	case kind == stringKind:
		return value{v: args[0].v}
	case kind&(numberKind|ipKind|cidrKind|urlKind) != 0:
		text := args[0].v.(fmt.Stringer).String()
		r.cost += len(text) * builtByteCost
		return value{v: text}
	}
	return convertTo(types.StringType)(r, n, args)
}

// parseDouble keeps every digit of a decimal, also of one such as +.5 that JSON would refuse.
func parseDouble(r *run, n *node, args []value) value {
	const longest = 2 * maxPlaces
	text := args[0].v.(string)
	if len(text) > longest {
		return r.unusable(n, args)
	}
	if !r.spend(len(text) * itemCost) {
		return r.stopped()
	}
	if d, _, err := apd.NewFromString(text); err == nil {
		if exact, ok := parseNumber(json.Number(d.Text('e'))); ok {
			return value{v: exact}
		}
	}
	return r.unusable(n, args)
}

func timestampOf(r *run, n *node, args []value) value {
	if seconds, ok := args[0].v.(number); ok {
		return r.libraryResult(n, args, types.Int(seconds.native().(int64)).ConvertToType(types.TimestampType))
	}
	r.cost += stepCost
	if t, ok := timeOf(args[0].v); ok {
		return value{v: t}
	}
	return r.fail("%s is a string that is no time or date", args[0].from)
}
