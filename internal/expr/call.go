package expr

import (
	"fmt"
	"slices"
	"strings"
)

// A function is given decided arguments of the kinds that its overload lists.
type function func(r *run, n *node, args []value) value

// An overload is one signature of a function or an operator.
type overload struct {
	method bool
	params []kind
	result func(args []*staticType) *staticType
	call   function
	// partial means that it can answer for a list that is partly unreadable.
	partial bool
}

func global(call function, result func([]*staticType) *staticType, params ...kind) overload {
	return overload{params: params, result: result, call: call}
}

func method(call function, result func([]*staticType) *staticType, params ...kind) overload {
	return overload{method: true, params: params, result: result, call: call}
}

func (o overload) onPartial() overload {
	o.partial = true
	return o
}

func gives(s *staticType) func([]*staticType) *staticType {
	return func([]*staticType) *staticType { return s }
}

func (o overload) accepts(method bool, args []kind) bool {
	return o.method == method && slices.EqualFunc(o.params, args, func(param, arg kind) bool { return param&arg != 0 })
}

// overloadsOf returns this package's overloads of a function if it has any,
// and otherwise cel-go's.
func overloadsOf(name string) []overload {
	if own := functions[name]; own != nil {
		return own
	}
	return library()[name]
}

func (r *run) call(n *node) value {
	args := make([]value, len(n.args))
	for i, arg := range n.args {
		args[i] = r.eval(arg)
		if i > 0 || n.name != "orValue" && n.name != "or" {
			continue
		}
		// A default is evaluated only if it is needed.
		switch first, isOptional := args[0].v.(optional); {
		case args[0].undecided():
			return value{v: args[0].v}
		case !isOptional || first.absent:
		case n.name == "or":
			return args[0]
		default:
			return first.value
		}
	}
	return r.apply(n, args)
}

func (r *run) apply(n *node, args []value) value {
	var doubt *Doubt
	undecided := false
	kinds := make([]kind, 0, 4)
	for _, arg := range args {
		doubt = doubt.Join(arg.doubt())
		if arg.undecided() {
			undecided, kinds = true, append(kinds, anyKind)
		} else {
			kinds = append(kinds, kindOf(arg.v))
		}
	}
	for _, o := range n.overloads {
		switch {
		case !o.accepts(n.method, kinds):
		case undecided || doubt != nil && !o.partial:
			return value{v: doubt}
		default:
			return o.call(r, n, args)
		}
	}
	fault := r.fail("%s", misapplied(n, kinds, func(i int) string { return args[i].from.String() }))
	return value{v: doubt.Join(fault.doubt())}
}

// misapplied says that no overload takes arguments of these kinds.
func misapplied(n *node, kinds []kind, name func(int) string) string {
	if !slices.ContainsFunc(n.overloads, func(o overload) bool { return o.method == n.method && len(o.params) == len(kinds) }) {
		return fmt.Sprintf("%s is called as in %s", n.name, n.overloads[0].usage(n.name))
	}
	args := make([]string, len(kinds))
	for i, k := range kinds {
		args[i] = name(i)
		switch k {
		case anyKind:
		case doubleKind:
			args[i] += " (a number that is no 64-bit integer)"
		default:
			args[i] += " (" + k.String() + ")"
		}
	}
	return fmt.Sprintf("%s cannot be applied to %s", n.name, strings.Join(args, " and "))
}

func (o overload) usage(name string) string {
	args := []string{"a", "b", "c", "d"}[:len(o.params)]
	if o.method {
		name, args = "a."+name, args[1:]
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}
