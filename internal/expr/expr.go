package expr

import (
	"slices"
	"strings"
	"sync/atomic"
)

// An Expr is a compiled expression. It is safe for concurrent use.
type Expr struct {
	fast       fastTest             // nil unless it has a common shape
	fastValue  fastOperand[any]     // likewise
	plain      atomic.Pointer[node] // built when first needed
	env        *Env
	src        string
	paths      []*Path
	valuePaths []*Path
	looseKeys  []string
	lets       []*let // those that it names itself
	variables  variableSet
	kinds      kind
}

// Test evaluates a condition. A value that is not a bool is an error.
func (x *Expr) Test(in *Input) Result {
	if x.fast != nil {
		if holds, ok := x.fast(in); ok {
			return Result{True: holds}
		}
	}
	return x.plainTest(in)
}

func (x *Expr) plainTest(in *Input) Result { return x.start(in).test(x.tree()) }

// Value evaluates an expression to a JSON value, or to a time.Time. A number
// is an int64, a uint64 or a float64, or a json.Number if those would lose a
// digit of it. An absent value or null gives a Doubt.
func (x *Expr) Value(in *Input) (any, *Doubt) {
	if x.fastValue != nil {
		if v, ok := x.fastValue(in); ok {
			return v, nil
		}
	}
	return x.plainValue(in)
}

func (x *Expr) plainValue(in *Input) (any, *Doubt) {
	r := x.start(in)
	return r.export(r.eval(x.tree()))
}

func (x *Expr) start(in *Input) *run {
	return &run{in: in, valuePaths: x.valuePaths, maxCost: x.env.maxCost}
}

func (x *Expr) tree() *node {
	if x.plain.Load() == nil {
		x.plain.CompareAndSwap(nil, x.env.tree(x.src))
	}
	return x.plain.Load()
}

// Paths returns the longest constant prefix of everything that x reads, through
// lets too, each once. The caller must not change the slice.
func (x *Expr) Paths() []*Path { return x.paths }

// ValuePaths is Paths without those that x only tests for presence, as has()
// does. The caller must not change the slice.
func (x *Expr) ValuePaths() []*Path { return x.valuePaths }

// LooseKeys returns the constant keys that x selects or tests outside its Paths,
// as price in args.items.all(i, i.price < 9). The caller must not change the slice.
func (x *Expr) LooseKeys() []string { return x.looseKeys }

// Reads reports whether x may read root.name, which it does if it uses root
// whole. With an empty name, it reports whether x reads anything under root.
func (x *Expr) Reads(root, name string) bool {
	return slices.ContainsFunc(x.paths, func(p *Path) bool {
		return p.Root == root && (name == "" || p.Name == "" || p.Name == name)
	})
}

// Text returns the source, followed by that of each let that it depends on.
func (x *Expr) Text() string {
	if len(x.lets) == 0 {
		return x.src
	}
	var text strings.Builder
	text.WriteString(x.src)
	for _, l := range x.allLets() {
		text.WriteString("\nlet " + l.name + " = " + l.expr.src)
	}
	return text.String()
}

// Lets returns the names of the lets that x depends on.
func (x *Expr) Lets() (names []string) {
	for _, l := range x.allLets() {
		names = append(names, l.name)
	}
	return names
}

// allLets lists the lets that x names and those that they do, each once.
func (x *Expr) allLets() (all []*let) {
	seen := map[*let]bool{}
	var visit func(*Expr)
	visit = func(x *Expr) {
		for _, l := range x.lets {
			if !seen[l] {
				seen[l], all = true, append(all, l)
				visit(l.expr)
			}
		}
	}
	visit(x)
	return all
}
