package redact

import (
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// MaxText is the most of a resource, or of a host's reason, that is kept.
const MaxText = 1024

// Clip cuts text to MaxText bytes, between characters.
func Clip(text string) string { return typed.Cut(text, MaxText) }

// A Redactor knows what is sensitive in one action. The zero Redactor hides nothing.
type Redactor struct {
	// Args and Facts name what the policy calls sensitive.
	Args, Facts []string
	// Secrets is their values in this action.
	Secrets *Secrets
	// HideResource means that the action's resource was worked out from one.
	HideResource bool
}

// Sensitive reports whether the argument or fact of that name is.
func (r *Redactor) Sensitive(root, name string) bool {
	return root == "args" && slices.Contains(r.Args, name) || root == "facts" && slices.Contains(r.Facts, name)
}

// Taints reports whether what is worked out from these paths is sensitive.
func (r *Redactor) Taints(paths []*expr.Path) bool {
	return slices.ContainsFunc(paths, func(path *expr.Path) bool {
		if path.Root != "args" && path.Root != "facts" {
			return r.HideResource && (path.Root == "resource" || path.Root == "effects")
		}
		return r.Sensitive(path.Root, path.Name) || path.Name == "" && r.Secrets != nil
	})
}

// Text returns a host's own words for the caller and the reviewer, or nothing if
// they hold a secret.
func (r *Redactor) Text(text string) string {
	if text == "" || r.Secrets.In(text) {
		return ""
	}
	return Mask(Clip(text))
}

// Touch returns what may go on record of an effect.
func (r *Redactor) Touch(e *record.Effect) record.Touch {
	t := record.Touch{Kind: e.Kind, Harm: e.Harm, System: e.System, Opaque: e.Unreadable != 0}
	if !r.Secrets.Behind(e.Program) {
		t.Program = Clip(e.Program)
	}
	resource := record.Redact(r.Resource(e.Resource))
	// The Observer knows an address even where it has no scheme.
	if e.Host != "" && resource != "" && !strings.Contains(resource, "//") && e.Kind == record.Network {
		resource = r.Resource(e.Host)
	}
	if !e.Presumed {
		t.Resource = Clip(resource)
	}
	return t
}

// Resource returns a resource unless it is sensitive. The Observer is given a
// hidden resource, and may give it back in any spelling.
func (r *Redactor) Resource(resource string) string {
	if r.HideResource || r.Secrets.Behind(resource) {
		return ""
	}
	return resource
}

// Action returns the action less its sensitive values and their copies, and the
// paths that it leaves out.
func (r *Redactor) Action(a record.Action) (_ record.Action, withheld []string) {
	a.Args, withheld = r.Values("args", a.Args, withheld)
	a.Facts, withheld = r.Values("facts", a.Facts, withheld)
	if r.Secrets != nil {
		a.SetBy = maps.Clone(a.SetBy)
		maps.DeleteFunc(a.SetBy, func(name string, _ record.Source) bool { return r.Secrets.In(name) })
	}
	for who, path := &a.Principal, "principal."; who != nil; who, path = who.OnBehalfOf, path+"on_behalf_of." {
		who.Attrs, withheld = r.Values(path+"attrs", who.Attrs, withheld)
		if who.OnBehalfOf != nil {
			who.OnBehalfOf = new(*who.OnBehalfOf)
		}
	}
	if r.Secrets.Behind(a.Resource) {
		a.Resource, withheld = "", append(withheld, "resource")
	}
	for path, text := range map[string]*string{"description": &a.Description, "cwd": &a.Cwd} {
		if r.Secrets.In(*text) {
			*text, withheld = "", append(withheld, path)
		}
	}
	// An agent's own words may give a secret in any spelling.
	if (r.Secrets != nil || len(r.Facts) > 0) && (a.Reply != "" || a.Declaration != nil) {
		a.Reply, a.Declaration, withheld = "", nil, append(withheld, "declaration", "reply")
	}
	slices.Sort(withheld)
	return a, slices.Compact(withheld)
}

// Values returns those under a root that may be shown, and appends the paths of
// the others to withheld.
func (r *Redactor) Values(root string, values map[string]any, withheld []string) (map[string]any, []string) {
	kept := maps.Clone(values)
	for name, value := range values {
		if r.Sensitive(root, name) || r.Secrets.In(name) || r.Secrets.In(value) {
			delete(kept, name)
			withheld = append(withheld, r.Path(root, name))
		}
	}
	return kept, withheld
}

// Path names a value, unless the name is itself a secret.
func (r *Redactor) Path(root, name string) string {
	if !r.Sensitive(root, name) && r.Secrets.In(name) {
		return root + "[…]"
	}
	return typed.Path(root, name)
}

// Effect returns an effect as a reviewer may see it.
func (r *Redactor) Effect(e record.Effect) record.Effect {
	show := func(words []string) (shown []string) {
		for _, word := range words {
			shown = append(shown, Mask(r.Resource(word)))
		}
		return shown
	}
	e.Resource, e.Host, e.Flags, e.Operands = Mask(r.Resource(e.Resource)), r.Resource(e.Host), show(e.Flags), show(e.Operands)
	if r.Secrets.Behind(e.Program) {
		e.Program = ""
	}
	e.PipedFrom, e.Options, e.Pattern, e.Place = show(e.PipedFrom), show(e.Options), r.Resource(e.Pattern), Mask(r.Resource(e.Place))
	return e
}
