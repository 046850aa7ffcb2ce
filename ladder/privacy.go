package ladder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// maxResource is the most of a resource, or of a host's reason, that is kept.
const maxResource = 1024

func (p *pass) shapesUnder(root string) typed.Shapes {
	if root == "facts" {
		return p.zone.Facts.Shapes()
	}
	return p.plan.Shapes
}

// isSecret reports whether the argument or fact of that name is sensitive.
func (p *pass) isSecret(root, name string) bool {
	return p.shapesUnder(root)[name].Sensitive || root == "args" && slices.Contains(p.zone.SecretArgs, name)
}

// secrets returns the sensitive values that the action carries.
func (p *pass) secrets() (values []any) {
	for _, name := range p.zone.secretArgs {
		if value := p.action.Args[name]; value != nil && p.isSecret("args", name) {
			values = append(values, value)
		}
	}
	for _, name := range p.zone.secretFacts {
		if value := p.action.Facts[name]; value != nil {
			values = append(values, value)
		}
	}
	return values
}

// readsSecret reports whether what these paths give must stay out of the record.
func (p *pass) readsSecret(paths []*expr.Path) bool {
	return slices.ContainsFunc(paths, func(path *expr.Path) bool {
		if path.Root != "args" && path.Root != "facts" {
			return p.hideResource && (path.Root == "resource" || path.Root == "effects")
		}
		return p.isSecret(path.Root, path.Name) || path.Name == "" && len(p.secrets()) > 0
	})
}

// hasSecretAt is readsSecret for any action of the zone.
func (z *zone) hasSecretAt(paths []*expr.Path) bool {
	return slices.ContainsFunc(paths, func(path *expr.Path) bool {
		return path.Root == "args" && slices.Contains(z.secretArgs, path.Name) ||
			path.Root == "facts" && slices.Contains(z.secretFacts, path.Name)
	})
}

// isAmong catches a secret that reaches the record under another name. A
// boolean says too little to be matched.
func isAmong(value any, secrets []any) bool {
	_, isBool := value.(bool)
	return !isBool && slices.ContainsFunc(secrets, func(secret any) bool { return jsonvalue.Equal(secret, value) })
}

// touch is what may go on record of an effect.
func (p *pass) touch(i int) record.Touch {
	e := &p.effects[i]
	t := record.Touch{Kind: e.Kind, Guessed: slices.Contains(p.guessed, i), Opaque: e.Unreadable != 0}
	secrets := p.secrets()
	if !quotes(e.Program, secrets) {
		t.Program = clip(e.Program)
	}
	// The Observer is given a hidden resource, and may give it back in any spelling.
	if !p.hideResource && !quotes(e.Resource, secrets) {
		t.Resource = clip(record.Redact(e.Resource))
	}
	return t
}

func clip(text string) string { return text[:min(len(text), maxResource)] }

// withoutSecrets returns the action as a review or a whole record may show it,
// and the paths that it leaves out.
func (p *pass) withoutSecrets() (a Action, withheld []string) {
	a = p.action
	secrets := p.secrets()
	strip := func(root string, values map[string]any) map[string]any {
		kept := maps.Clone(values)
		maps.DeleteFunc(kept, func(name string, value any) bool {
			secret := p.isSecret(root, name) || repeatsAny(value, secrets)
			if secret {
				withheld = append(withheld, typed.Path(root, name))
			}
			return secret
		})
		return kept
	}
	a.Args, a.Facts = strip("args", a.Args), strip("facts", a.Facts)
	if quotes(a.Resource, secrets) {
		a.Resource, withheld = "", append(withheld, "resource")
	}
	if repeatsAny(a.Description, secrets) {
		a.Description, withheld = "", append(withheld, "description")
	}
	// An agent's own words may give a secret in any spelling.
	if (len(secrets) > 0 || len(p.zone.secretFacts) > 0) && (a.Reply != "" || a.Declaration != nil) {
		a.Reply, a.Declaration, withheld = "", nil, append(withheld, "declaration", "reply")
	}
	slices.Sort(withheld)
	return a, withheld
}

// repeatsAny reports whether a value holds a secret text whole. Less would hide
// from a reviewer an argument that merely shares a word with one.
func repeatsAny(value any, secrets []any) bool {
	const shortest = 6
	return len(secrets) > 0 && anyText(secrets, func(secret string) bool {
		return len(secret) >= shortest && anyText(value, func(text string) bool { return strings.Contains(text, secret) })
	})
}

// withHostReason words a guard's objection for the record. A host's own reason
// joins it only if it shares no word with the action's own text.
func (p *pass) withHostReason(o *pipeline.Objection) string {
	a := &p.action
	own := []any{a.Args, a.Facts, a.Reply, a.Declaration}
	for who := &a.Principal; who != nil; who = who.OnBehalfOf {
		own = append(own, who.Attrs)
	}
	if reason := clip(o.HostReason); reason != "" && !quotes(reason, own) && !quotes(reason, p.secrets()) {
		return sentences(o.Reason, reason)
	}
	return o.Reason
}

// quotes reports whether text holds one of the values, or shares a word of
// three characters or more with one.
func quotes(text string, values []any) bool {
	if text == "" || len(values) == 0 {
		return false
	}
	text = strings.ToLower(text)
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, partsWords) {
		words[word] = len(word) >= 3
	}
	return anyText(values, func(value string) bool {
		value = strings.ToLower(value)
		for word := range strings.FieldsFuncSeq(value, partsWords) {
			if words[word] {
				return true
			}
		}
		return value == text || len(value) >= 3 && strings.Contains(text, value)
	})
}

func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// anyText tries each string and number inside a JSON value.
func anyText(value any, match func(string) bool) bool {
	switch v := value.(type) {
	case nil, bool:
		return false
	case string:
		return match(v)
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return anyText(item, match) })
	case map[string]any:
		return anyText(slices.Collect(maps.Values(v)), match)
	}
	return match(fmt.Sprint(value))
}
