package expr

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/decls"
	celfunctions "github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/ext"
)

// library holds cel-go's standard, string, math, network and base64 functions. It
// never changes, and is built only if a policy needs it.
var library = sync.OnceValue(func() map[string][]overload {
	env, err := cel.NewEnv(ext.Strings(), ext.Math(), ext.Network(), ext.Encoders(ext.EncodersVersion(0)))
	if err != nil {
		return nil
	}
	all := map[string][]overload{}
	for name, decl := range env.Functions() {
		if !strings.ContainsAny(name, "_@") { // those are operators, and parts of macros
			all[name] = libraryOverloads(decl)
		}
	}
	return all
})

func libraryOverloads(decl *decls.FunctionDecl) (overloads []overload) {
	bindings, _ := decl.Bindings()
	for _, o := range decl.OverloadDecls() {
		at := slices.IndexFunc(bindings, func(b *celfunctions.Overload) bool { return b.Operator == o.ID() })
		if at < 0 {
			at = len(bindings) - 1 // the one that serves every overload
		}
		if at < 0 {
			continue
		}
		var params []kind
		for _, t := range o.ArgTypes() {
			params = append(params, typeForCEL(t).kinds&cmp.Or(typeNames[t.TypeName()], anyKind))
		}
		overloads = append(overloads, overload{
			method: o.IsMemberFunction(), params: params,
			result: gives(typeForCEL(o.ResultType())), call: libraryFunction(bindings[at], params),
		})
	}
	// A number takes the first type that holds it: int, then uint, then double.
	slices.SortStableFunc(overloads, func(a, b overload) int { return slices.Compare(a.params, b.params) })
	return overloads
}

func typeForCEL(t *types.Type) *staticType {
	if t.Kind() == types.ListKind {
		return listOf(typeForCEL(t.Parameters()[0]))
	}
	return typeFor(cmp.Or(typeNames[t.TypeName()], anyKind))
}

func libraryFunction(binding *celfunctions.Overload, params []kind) function {
	return func(r *run, n *node, args []value) value {
		if !r.spend(libraryCost(n.name, args)) {
			return r.stopped()
		}
		converted := make([]ref.Val, len(args))
		for i, arg := range args {
			v, doubt := r.native(arg, r.celScalar)
			if doubt != nil {
				return value{v: doubt}
			}
			if n, ok := arg.v.(number); ok && params[i] == uintKind {
				v = n.magnitude
			} else if ok && params[i] == doubleKind {
				v = n.float
			}
			converted[i] = toCEL(v)
		}
		switch {
		case len(args) == 1 && binding.Unary != nil:
			return r.libraryResult(n, args, binding.Unary(converted[0]))
		case len(args) == 2 && binding.Binary != nil:
			return r.libraryResult(n, args, binding.Binary(converted[0], converted[1]))
		}
		return r.libraryResult(n, args, binding.Function(converted...))
	}
}

// libraryCost is what a call can cost beyond a pass over its arguments.
func libraryCost(name string, args []value) int {
	if len(args) < 2 {
		return 0
	}
	text, _ := args[0].v.(string)
	part, _ := args[1].v.(string)
	switch {
	case name == "replace":
		return product(strings.Count(text, part), textLength(args[2])*builtByteCost)
	case name == "split":
		return product(strings.Count(text, part), stepCost)
	case name == "join":
		return product(length(args[0]), len(part)*builtByteCost)
	case name == "indexOf" || name == "lastIndexOf":
		return product(len(text), len(part))
	case strings.HasPrefix(name, "get"):
		return timeZoneCost
	}
	return 0
}

func (r *run) celScalar(v value) (any, *Doubt) {
	if n, ok := v.v.(number); ok {
		if n.wide() { // it would be rounded to the same as its neighbours
			return nil, r.fail("%s overflows 64 bits", v.from).doubt()
		}
		return n.native(), nil
	}
	if k, ok := v.v.(kind); ok {
		return k.typeName(), nil
	}
	return v.v, r.expect(v, orderedKind|ipKind|cidrKind)
}

// libraryResult drops the text of an error, since cel-go's quote values.
func (r *run) libraryResult(n *node, args []value, result ref.Val) value {
	if v := fromCEL(result); v != nil {
		return value{v: v}
	}
	return r.unusable(n, args)
}

func (r *run) unusable(n *node, args []value) value {
	return r.fail("%s is given a value that is malformed or out of range%s", n, sourcesOf(n, args))
}

// fromCEL returns nil for null, an error, NaN and the infinities.
func fromCEL(v ref.Val) any {
	switch v := v.(type) {
	case types.Bool, types.String, types.Bytes, types.Duration:
		return v.Value()
	case ext.IP:
		return v.Addr
	case ext.CIDR:
		return v.Prefix
	case types.Timestamp:
		return v.UTC()
	case types.Int, types.Uint, types.Double:
		if n, ok := numberOf(v.Value()); ok {
			return n
		}
	case traits.Lister:
		if words, ok := v.Value().([]string); ok {
			return boxed(words)
		}
	}
	return nil
}

func toCEL(v any) ref.Val {
	switch v := v.(type) {
	case netip.Addr:
		return ext.IP{Addr: v}
	case netip.Prefix:
		return ext.CIDR{Prefix: v}
	}
	return types.DefaultTypeAdapter.NativeToValue(v)
}
