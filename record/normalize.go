package record

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// A MalformedError says why an action cannot be decided. It quotes no value.
type MalformedError struct {
	// Field is the field at fault, such as principal.id or args. It is empty
	// when the fault is the whole action's.
	Field string
	// Err completes the sentence "Field is ...".
	Err error
}

func (e *MalformedError) Error() string {
	if e.Field == "" {
		return "malformed action: it is " + e.Err.Error()
	}
	return "malformed action: " + e.Field + " is " + e.Err.Error()
}

func (e *MalformedError) Unwrap() error { return e.Err }

const maxReply = 1 << 20

var (
	errMissing   = errors.New("missing")
	errNoSession = errors.New("missing, and a playbook needs one")
	errLongReply = errors.New("larger than the limit of 1 MiB")
	errSource    = errors.New("given a source other than agent, person or host")
)

// Normalized returns a copy of the action that is made of JSON values and
// shares nothing with it, or a *MalformedError. Empty maps become nil.
func (a *Action) Normalized() (Action, error) { return a.normalized(copier{}) }

// Borrowed is Normalized for a reader who neither changes nor keeps the result:
// it shares the scope, set_by and roles, which need no converting.
func (a *Action) Borrowed() (Action, error) { return a.normalized(copier{borrows: true}) }

func (a *Action) normalized(c copier) (Action, error) {
	switch {
	case a == nil:
		return Action{}, &MalformedError{"", errMissing}
	case a.Name == "":
		return Action{}, &MalformedError{"name", errMissing}
	case a.Playbook != "" && a.Session == "":
		return Action{}, &MalformedError{"session", errNoSession}
	case len(a.Reply) > maxReply:
		return Action{}, &MalformedError{"reply", errLongReply}
	}
	out := *a
	c.count("", len(a.ID)+len(a.Session)+len(a.Agent)+len(a.Name)+len(a.Description)+
		len(a.Resource)+len(a.Playbook)+len(a.Cwd)+len(a.Reply))
	out.Principal = c.principal(&a.Principal, 0)
	out.Args = c.object("args", a.Args)
	out.SetBy = copyWords(&c, "set_by", a.SetBy)
	out.Scope = copyWords(&c, "scope", a.Scope)
	out.Facts = c.object("facts", a.Facts)
	out.Declaration = c.object("declaration", a.Declaration)
	for _, source := range out.SetBy {
		if source != "" && source != ByAgent && source != ByPerson && source != ByHost {
			c.note("set_by", errSource)
		}
	}
	if c.err != nil {
		return Action{}, c.err
	}
	return out, nil
}

// A copier copies the parts of one action under one size limit. After its
// first fault it copies nothing more.
type copier struct {
	borrows bool
	meter   jsonvalue.Meter
	err     *MalformedError
}

func (c *copier) note(field string, err error) {
	if err != nil && c.err == nil {
		c.err = &MalformedError{field, err}
	}
}

func (c *copier) count(field string, size int) { c.note(field, c.meter.Add(size)) }

func (c *copier) object(field string, m map[string]any) map[string]any {
	if len(m) == 0 || c.err != nil {
		return nil
	}
	out, err := c.meter.Map(m)
	c.note(field, err)
	return out
}

func copyWords[V ~string](c *copier, field string, m map[string]V) map[string]V {
	if len(m) == 0 {
		return nil
	}
	size := 0
	for key, word := range m {
		size += len(key) + len(word) + 6
	}
	if c.count(field, size); c.borrows || c.err != nil {
		return m
	}
	return maps.Clone(m)
}

// principal copies one who is depth steps along the chain of on_behalf_of.
func (c *copier) principal(p *Principal, depth int) Principal {
	switch {
	case depth >= jsonvalue.MaxDepth:
		c.note("principal.on_behalf_of", jsonvalue.ErrTooDeep)
	case p.ID == "":
		c.note("principal"+strings.Repeat(".on_behalf_of", depth)+".id", errMissing)
	}
	size := len(p.ID)
	for _, role := range p.Roles {
		size += len(role) + 3
	}
	c.count("principal", size)
	out := Principal{ID: p.ID, Attrs: c.object("principal.attrs", p.Attrs)}
	if c.err != nil {
		return Principal{}
	}
	if len(p.Roles) > 0 {
		if out.Roles = p.Roles; !c.borrows {
			out.Roles = slices.Clone(p.Roles)
		}
	}
	if p.OnBehalfOf != nil {
		out.OnBehalfOf = new(c.principal(p.OnBehalfOf, depth+1))
	}
	return out
}
