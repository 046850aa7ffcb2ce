package expr

import "unicode/utf8"

// A fastLet is a let as each type of operand. Those that it cannot be are nil.
type fastLet struct {
	test   fastTest
	text   fastOperand[string]
	number fastOperand[number]
}

// isPlainPath is isPath for a path without a ?.
func isPlainPath(n *node) bool {
	for step := n; step.op == opSelect; step = step.args[0] {
		if step.optional {
			return false
		}
	}
	return n.isPath()
}

// fastJSON reads a value as the Input holds it. It gives nil and true for one
// that is absent, and nil and false for anything unusual.
func (e *Env) fastJSON(n *node) fastOperand[any] {
	if isPlainPath(n) {
		return e.path(n).read
	}
	from, key, fallback := defaulted(n)
	name, ok := key.(string)
	if !ok || !isPlainPath(from) || kindOf(fallback)&(boolKind|numberKind|stringKind) == 0 {
		return nil
	}
	return mapped(asserted[map[string]any](e.path(from).read), func(m map[string]any) (any, bool) {
		if v := m[name]; v != nil {
			return v, true
		}
		return fallback, true
	})
}

// defaulted takes apart from[?key].orValue(fallback). key is nil for any other node.
func defaulted(n *node) (from *node, key, fallback any) {
	if n.op != opCall || n.name != "orValue" || n.args[0].op != opSelect || !n.args[0].optional {
		return nil, nil, nil
	}
	if key, ok := n.args[0].key(); ok {
		return n.args[0].args[0], key, n.args[1].literal
	}
	return nil, nil, nil
}

// reader returns fastJSON for a path.
func (p *Path) reader() fastOperand[any] {
	name, keys := p.Name, p.keys
	switch {
	case p.Root == "args" && name != "" && len(keys) == 1:
		return func(in *Input) (any, bool) { return in.Args[name], true }
	case p.Root == "args":
		return func(in *Input) (any, bool) { return descend(in.Args, keys) }
	case p.Root == "params":
		return func(in *Input) (any, bool) { return descend(in.Params, keys) }
	case p.Root == "result":
		return func(in *Input) (any, bool) {
			if in.NoResult != nil {
				return nil, false
			}
			return descend(in.Result, keys)
		}
	case p.Root == "principal" && name == "attrs":
		return func(in *Input) (any, bool) { return descend(in.action().Principal.Attrs, keys[1:]) }
	case p.Root == "facts" && name != "":
		return func(in *Input) (any, bool) {
			fact := in.Facts[name]
			if fact == nil {
				return nil, in.Absent == nil
			}
			return descend(fact, keys[1:])
		}
	}
	return nil
}

// textReader returns fastText for args.name, the commonest of all, and else nil.
// Conditions share it, so that it stays in the processor's cache.
func (p *Path) textReader() fastOperand[string] {
	if p.Root != "args" || p.Name == "" || len(p.keys) != 1 {
		return nil
	}
	return func(in *Input) (string, bool) {
		if in.Cache == nil {
			text, ok := in.Args[p.Name].(string)
			return text, ok
		}
		arg := in.Cache.arg(in, p)
		return arg.text, arg.isText
	}
}

var fastTexts = map[string]fastOperand[string]{
	"action":       func(in *Input) (string, bool) { return in.action().Name, true },
	"session":      func(in *Input) (string, bool) { return in.action().Session, in.action().Session != "" },
	"cwd":          func(in *Input) (string, bool) { return in.action().Cwd, in.action().Cwd != "" },
	"principal.id": func(in *Input) (string, bool) { return in.action().Principal.ID, true },
}

func (e *Env) fastText(n *node) fastOperand[string] {
	switch n.op {
	case opLiteral:
		return constant[string](n)
	case opLet:
		return n.let.fast.text
	}
	if f := effectFieldOf(n); f != nil && f.text != nil {
		return func(in *Input) (string, bool) { return f.text(in.effect()), f.readable(in.effect()) }
	}
	if isPlainPath(n) {
		p := e.path(n)
		if p.Root == "scope" && p.Name != "" {
			return func(in *Input) (string, bool) {
				v, ok := in.action().Scope[p.Name]
				return v, ok
			}
		}
		if p.readText != nil {
			return p.readText
		}
		if read := fastTexts[p.Text]; read != nil {
			return read
		}
	}
	if word := fastWord(n); word != nil {
		return word
	}
	return asserted[string](e.fastJSON(n))
}

// fastWord reads effect.operands[0], and effect.operands[?0].orValue("").
func fastWord(n *node) fastOperand[string] {
	from, key, literal := defaulted(n)
	fallback, hasFallback := literal.(string)
	if n.op == opSelect && isPlainPath(n) {
		from = n.args[0]
		key, _ = n.key()
	}
	index, ok := key.(int)
	if !ok {
		return nil
	}
	return mapped(fastWords(from), func(words []string) (string, bool) {
		if index < len(words) {
			return words[index], true
		}
		return fallback, hasFallback
	})
}

func fastWords(n *node) fastOperand[[]string] {
	if f := effectFieldOf(n); f != nil && f.words != nil {
		return func(in *Input) ([]string, bool) {
			words, _ := f.words(in.effect())
			return words, f.readable(in.effect())
		}
	}
	if fieldOf(n, "principal") == "roles" {
		return func(in *Input) ([]string, bool) { return in.action().Principal.Roles, true }
	}
	return nil
}

// fieldOf returns the field if n is variable.field, and otherwise "".
func fieldOf(n *node, variable string) string {
	if n.op != opSelect || n.optional || n.args[0].op != opVariable || n.args[0].name != variable {
		return ""
	}
	field, _ := n.args[1].literal.(string)
	return field
}

func effectFieldOf(n *node) *effectField {
	if n.op == opVariable { // kind and resource
		return effectFields[n.name]
	}
	return effectFields[fieldOf(n, "effect")]
}

func (e *Env) fastNumber(n *node) fastOperand[number] {
	switch {
	case n.op == opLiteral:
		return constant[number](n)
	case n.op == opLet:
		return n.let.fast.number
	case n.op == opCall && n.name == "size":
		return e.fastSize(n.args[0])
	case n.op == opCall && calculations[n.name] != nil && len(n.args) == 2:
		calculate := calculations[n.name]
		return combined(e.fastNumber(n.args[0]), e.fastNumber(n.args[1]), func(a, b number) (number, bool) {
			result, fault := calculate(a, b)
			return result, fault == ""
		})
	}
	return mapped(e.fastJSON(n), numberOf)
}

func (e *Env) fastSize(n *node) fastOperand[number] {
	if words := fastWords(n); words != nil {
		return mapped(words, func(words []string) (number, bool) { return integer(len(words)), true })
	}
	if read := e.fastJSON(n); read != nil {
		return mapped(read, func(v any) (number, bool) {
			if text, ok := v.(string); ok {
				return textSize(text)
			}
			items, ok := v.([]any)
			return integer(len(items)), ok
		})
	}
	return mapped(e.fastText(n), textSize)
}

func textSize(text string) (number, bool) { return integer(utf8.RuneCountInString(text)), true }

// fastValue is Expr.Value for a path to a string, a bool or a number.
func (e *Env) fastValue(n *node) fastOperand[any] {
	if !isPlainPath(n) {
		return nil
	}
	read := e.path(n).read
	if read == nil {
		return mapped(e.fastText(n), func(s string) (any, bool) { return s, true })
	}
	return mapped(read, func(v any) (any, bool) {
		switch v.(type) {
		case string, bool, int64:
			return v, true
		}
		n, ok := numberOf(v)
		return n.exact(), ok
	})
}
