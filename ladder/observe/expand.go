package observe

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rungs/rungs/internal/lazyregexp"
)

// maxBraces is how many words one word's braces are expanded to.
const maxBraces = 1000

// quoting is where text stands, which decides what is special in it.
type quoting int

const (
	unquoted quoting = iota
	assignment
	doubleQuoted
	document
)

// Bash expands the tilde of an argument such as of=~/disk.
var tildeAfterName = lazyregexp.New(`^\w+=~`)

// An expansion builds the words that one word of the source becomes.
type expansion struct {
	// split means that unquoted values are split into words and are patterns.
	split bool
	done  []word

	text    strings.Builder
	current word
	started bool
	// active is the unquoted text, where a wildcard counts.
	active strings.Builder
}

func (x *expansion) write(value word, quoted bool) {
	x.text.WriteString(value.text)
	x.current.from = union(x.current.from, value.from)
	x.current.wildcard = x.current.wildcard || value.wildcard
	x.current.secret = cmp.Or(x.current.secret, value.secret)
	x.started = x.started || quoted || value.text != ""
	if !quoted && x.split && (x.active.Len() > 0 || strings.ContainsAny(value.text, "*?[")) {
		x.active.WriteString(value.text)
	}
}

func (x *expansion) endWord() {
	if x.started {
		x.current.wildcard = x.current.wildcard || pattern.HasMeta(x.active.String(), 0)
		x.done = append(x.done, x.current.with(x.text.String()))
	}
	*x = expansion{split: x.split, done: x.done}
}

// words expands the arguments of a command.
func (sh *shell) words(source []*syntax.Word) []word {
	x := expansion{split: true, done: make([]word, 0, len(source))}
	for _, w := range source {
		for _, variant := range sh.braces(w) {
			if !sh.spend(stepCost) {
				return append(x.done, word{text: gap})
			}
			sh.parts(&x, variant.Parts, unquoted)
			x.endWord()
		}
	}
	return x.done
}

// single expands a word that is neither split nor matched against files.
func (sh *shell) single(source *syntax.Word, q quoting) word {
	var x expansion
	if source != nil {
		sh.parts(&x, source.Parts, q)
	}
	return x.current.with(x.text.String())
}

func (r *reader) braces(source *syntax.Word) []*syntax.Word {
	opened, size := 0, 0
	for _, part := range source.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opened, size = opened+strings.Count(lit.Value, "{"), size+len(lit.Value)
		}
	}
	if opened == 0 {
		return []*syntax.Word{source}
	}
	rest := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: gap}}}
	if !r.spend(opened * size) {
		return []*syntax.Word{rest}
	}
	split := &syntax.Word{Parts: slices.Clone(source.Parts)} // a loop comes by the source again
	if !syntax.SplitBraces(split) {
		return []*syntax.Word{source}
	}
	var variants []*syntax.Word
	for variant, err := range expand.BracesSeq(nil, split) {
		if err != nil || len(variants) == maxBraces || !r.spend(size+len(variant.Parts)) {
			return append(variants, rest)
		}
		variants = append(variants, &syntax.Word{Parts: joinLiterals(variant.Parts)})
	}
	return variants
}

// joinLiterals undoes the cuts that braces leave, so that ~{,/a} has its tildes.
func joinLiterals(parts []syntax.WordPart) []syntax.WordPart {
	var lead strings.Builder
	for len(parts) > 0 {
		lit, ok := parts[0].(*syntax.Lit)
		if !ok {
			break
		}
		lead.WriteString(lit.Value)
		parts = parts[1:]
	}
	return append([]syntax.WordPart{&syntax.Lit{Value: lead.String()}}, parts...)
}

func (sh *shell) parts(x *expansion, parts []syntax.WordPart, q quoting) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if sh.spend(len(text)); i == 0 && q <= assignment {
				text = sh.tilde(x, text)
			}
			x.literal(text, q)
		case *syntax.SglQuoted:
			sh.spend(len(part.Value))
			x.write(word{text: singleQuoted(part)}, true)
		case *syntax.DblQuoted:
			x.started = x.started || len(part.Parts) == 0
			sh.parts(x, part.Parts, doubleQuoted)
		case *syntax.ParamExp:
			sh.parameter(x, part, q)
		case *syntax.CmdSubst:
			sh.insert(x, sh.substitution(part), q)
		case *syntax.ProcSubst:
			x.write(word{text: "/dev/fd/63"}, true)
			x.current.pipe = sh.process(part)
		case *syntax.ArithmExp:
			sh.scan(part)
			x.write(number, true)
		default: // an extended pattern, such as !(a|b), may match any name
			x.write(word{text: "*", wildcard: true}, true)
		}
	}
}

// tilde expands the start of text, and gives the rest.
func (sh *shell) tilde(x *expansion, text string) string {
	if strings.Contains(text, "=~") && tildeAfterName().MatchString(text) {
		name := text[:strings.IndexByte(text, '~')]
		x.write(word{text: name}, true)
		text = text[len(name):]
	}
	if !strings.HasPrefix(text, "~") {
		return text
	}
	user, _, _ := strings.Cut(text, "/")
	if user == "~" {
		x.write(sh.value("HOME"), true)
	} else {
		x.write(word{text: hole}, true)
	}
	return text[len(user):]
}

// literal writes text without the backslashes that escape something.
func (x *expansion) literal(text string, q quoting) {
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found || after == "" {
			x.write(word{text: text}, q >= doubleQuoted)
			return
		}
		x.write(word{text: before}, q >= doubleQuoted)
		switch escaped := after[:1]; {
		case escaped == "\n":
		case q <= assignment, strings.ContainsAny(escaped, "$`\\"), q == doubleQuoted && escaped == `"`:
			x.write(word{text: escaped}, true)
		default:
			x.write(word{text: `\` + escaped}, true)
		}
		text = after[1:]
	}
}

func singleQuoted(part *syntax.SglQuoted) string {
	if !part.Dollar {
		return part.Value
	}
	text, err := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
	if err != nil {
		return hole
	}
	return text
}

func (sh *shell) hereDocument(redirect *syntax.Redirect) word {
	if redirect.Hdoc == nil {
		return word{}
	}
	var body word
	if delimiter := redirect.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		body = sh.single(redirect.Hdoc, document)
	} else {
		body.text = redirect.Hdoc.Lit()
		sh.spend(len(body.text))
	}
	if redirect.Op == syntax.DashHdoc {
		body.text = leadingTabs().ReplaceAllString(body.text, "")
	}
	return body
}

var leadingTabs = lazyregexp.New(`(?m)^\t+`)
