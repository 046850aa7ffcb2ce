package expr

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

func negate(_ *run, _ *node, args []value) value { return value{v: !args[0].v.(bool)} }

func identity(_ *run, _ *node, args []value) value { return args[0] }

func typeOf(_ *run, _ *node, args []value) value { return value{v: kindOf(args[0].v) | ofValue} }

func concatenate(r *run, _ *node, args []value) value {
	if !r.spend(product(textLength(args[0])+textLength(args[1]), builtByteCost)) {
		return r.stopped()
	}
	if text, ok := args[0].v.(string); ok {
		return value{v: text + args[1].v.(string)}
	}
	return value{v: slices.Concat(args[0].v.([]byte), args[1].v.([]byte))}
}

func size(r *run, _ *node, args []value) value {
	switch v := args[0].v.(type) {
	case string:
		if !r.spend(len(v)) {
			return r.stopped()
		}
		return value{v: integer(utf8.RuneCountInString(v))}
	case []byte:
		return value{v: integer(len(v))}
	case []any:
		return value{v: integer(len(v))}
	}
	keys, doubt := r.keys(args[0])
	return unlessDoubt(integer(len(keys)), doubt)
}

var searches = map[string]func(text, part string) bool{
	"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix,
}

func search(r *run, n *node, args []value) value {
	cost := textLength(args[1])
	if n.name == "contains" {
		cost += textLength(args[0])
	}
	if !r.spend(cost) {
		return r.stopped()
	}
	return r.matchTexts(args[0], args[1], searches[n.name]).value()
}

// fold gives one spelling to texts that differ only in letter case or Unicode form.
func fold(r *run, _ *node, args []value) value {
	text := args[0].v.(string)
	if utf8.RuneCountInString(text) == len(text) {
		return value{v: strings.ToLower(text)}
	}
	if !r.spend(product(len(text), itemCost)) {
		return r.stopped()
	}
	return value{v: norm.NFC.String(cases.Fold().String(norm.NFD.String(text)))}
}

func reverseText(_ *run, _ *node, args []value) value {
	runes := []rune(args[0].v.(string))
	slices.Reverse(runes)
	return value{v: string(runes)}
}

func isZero(v any) bool {
	switch v := v.(type) {
	case bool:
		return !v
	case number:
		return v.isZero()
	case string:
		return v == ""
	case []byte:
		return len(v) == 0
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	case map[string]string:
		return len(v) == 0
	case time.Time:
		return v.IsZero()
	case time.Duration:
		return v == 0
	}
	return false
}
