// Package directory reads and writes the file that lists principals: their
// roles, their attributes, and the hash of each reviewer's token.
package directory

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/record"
)

// A Directory never changes. The zero one lists nobody.
type Directory struct {
	// principals is by folded id.
	principals map[string]record.Principal
	// reviewers is by the hash of a token, and hasToken by id.
	reviewers map[string]record.Principal
	hasToken  map[string]bool
}

// entries is the file: an object of ids, each with an object of properties.
type entries map[string]map[string]any

// Load reads a file. An empty path gives the zero Directory.
func Load(path string) (Directory, error) {
	if path == "" {
		return Directory{}, nil
	}
	listed, err := read(path)
	if err != nil {
		return Directory{}, err
	}
	return listed.index(path)
}

func read(path string) (listed entries, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the directory: %w", err)
	}
	if err := exactjson.Decode(bytes.TrimPrefix(text, []byte("\ufeff")), &listed); err != nil {
		return nil, fmt.Errorf("the directory %s: %w", path, err)
	}
	return listed, nil
}

func (e entries) index(path string) (Directory, error) {
	d := Directory{map[string]record.Principal{}, map[string]record.Principal{}, map[string]bool{}}
	for _, id := range slices.Sorted(maps.Keys(e)) {
		if err := d.add(id, e[id]); err != nil {
			return Directory{}, fmt.Errorf("the directory %s: %.100q: %w", path, id, err)
		}
	}
	return d, nil
}

func (d Directory) add(id string, properties map[string]any) error {
	if other, taken := d.principals[fold(id)]; taken {
		return fmt.Errorf("it differs from %.100q only in letter case or spacing", other.ID)
	}
	p, err := Principal(id, properties)
	if err != nil {
		return err
	}
	// An attribute would show the hash to conditions, records and other reviewers.
	hash, hasToken := p.Attrs[tokenKey]
	delete(p.Attrs, tokenKey)
	d.principals[fold(id)] = p
	if hasToken {
		return d.addToken(p, hash)
	}
	return nil
}

// Principal takes the property roles as the roles, and the rest as attributes.
func Principal(id string, properties map[string]any) (record.Principal, error) {
	p := record.Principal{ID: id, Attrs: map[string]any{}}
	for name, value := range properties {
		switch {
		case name == "roles":
		case strings.EqualFold(name, "roles"):
			return p, fmt.Errorf("%s must be spelt roles", name)
		default:
			p.Attrs[name] = value
		}
	}
	errRoles := errors.New("roles must be an array of strings")
	roles, isList := properties["roles"].([]any)
	if !isList && properties["roles"] != nil {
		return p, errRoles
	}
	for _, role := range roles {
		name, isText := role.(string)
		if !isText {
			return p, errRoles
		}
		if name != strings.TrimSpace(name) {
			return p, fmt.Errorf("roles holds %.100q, which has white space around it", name)
		}
		p.Roles = append(p.Roles, name)
	}
	return p, nil
}

func fold(id string) string { return cases.Fold().String(strings.Join(strings.Fields(id), " ")) }

// Lists reports whether the directory has exactly this id.
func (d Directory) Lists(id string) bool {
	entry, listed := d.principals[fold(id)]
	return listed && entry.ID == id
}

// Complete gives a listed principal, and those it acts for, the directory's
// roles in place of the caller's, and the directory's attributes over the
// caller's. Another spelling of a listed id would shed the roles that restrict it.
func (d Directory) Complete(p *record.Principal) error {
	for ; p != nil && len(d.principals) > 0; p = p.OnBehalfOf {
		entry, listed := d.principals[fold(p.ID)]
		if !listed {
			continue
		}
		if entry.ID != p.ID {
			return fmt.Errorf("the id %.100q is spelt %.100q in the directory", p.ID, entry.ID)
		}
		attrs := map[string]any{}
		maps.Copy(attrs, p.Attrs)
		maps.Copy(attrs, entry.Attrs)
		p.Roles, p.Attrs = entry.Roles, attrs
	}
	return nil
}
