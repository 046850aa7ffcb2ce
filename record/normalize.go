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
func (a *Action) Normalized() (out Action, err error) {
	if _, err := out.Borrow(a); err != nil {
		return Action{}, err
	}
	out.SetBy, out.Scope = maps.Clone(out.SetBy), maps.Clone(out.Scope)
	out.Args, out.Facts, out.Declaration = jsonvalue.Clone(out.Args), jsonvalue.Clone(out.Facts), jsonvalue.Clone(out.Declaration)
	for p := &out.Principal; p != nil; p = p.OnBehalfOf {
		p.Roles, p.Attrs = slices.Clone(p.Roles), jsonvalue.Clone(p.Attrs)
	}
	return out, nil
}

// Borrow sets a to from, as Normalized would, for a reader who neither changes
// nor keeps it: the two share all that needs no converting. It reports whether
// the arguments are simple: none is a list or a map, and their names are in lower case.
func (a *Action) Borrow(from *Action) (simple bool, err error) {
	switch {
	case from == nil:
		return false, &MalformedError{"", errMissing}
	case from.Name == "":
		return false, &MalformedError{"name", errMissing}
	case from.Playbook != "" && from.Session == "":
		return false, &MalformedError{"session", errNoSession}
	case len(from.Reply) > maxReply:
		return false, &MalformedError{"reply", errLongReply}
	}
	*a = *from
	var c copier
	c.count("", len(a.ID)+len(a.Session)+len(a.Agent)+len(a.Name)+len(a.Description)+
		len(a.Resource)+len(a.Playbook)+len(a.Cwd)+len(a.Reply)+len(a.ConfirmedBy))
	c.principal(&a.Principal, 0)
	c.meter.Simple = true
	a.Args = c.object("args", a.Args)
	simple, c.meter.Simple = c.meter.Simple, false
	a.SetBy = countWords(&c, "set_by", a.SetBy)
	a.Scope = countWords(&c, "scope", a.Scope)
	a.Facts = c.object("facts", a.Facts)
	a.Declaration = c.object("declaration", a.Declaration)
	if a.SetBy != nil {
		c.sources(a.SetBy)
	}
	if c.err != nil {
		return false, c.err
	}
	return simple, nil
}

// A copier normalises the parts of one action under one size limit. After its
// first fault it reads no more values.
type copier struct {
	meter jsonvalue.Meter
	err   *MalformedError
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

func countWords[V ~string](c *copier, field string, m map[string]V) map[string]V {
	if len(m) == 0 {
		return nil
	}
	for key, word := range m {
		c.count(field, len(key)+len(word)+6)
	}
	return m
}

func (c *copier) sources(setBy map[string]Source) {
	for _, source := range setBy {
		if source != "" && source != ByAgent && source != ByPerson && source != ByHost {
			c.note("set_by", errSource)
		}
	}
}

// principal normalises, in place, one who is depth steps along the chain of on_behalf_of.
func (c *copier) principal(p *Principal, depth int) {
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
	p.Attrs = c.object("principal.attrs", p.Attrs)
	if len(p.Roles) == 0 {
		p.Roles = nil
	}
	if p.OnBehalfOf != nil && c.err == nil {
		p.OnBehalfOf = new(*p.OnBehalfOf)
		c.principal(p.OnBehalfOf, depth+1)
	}
}
