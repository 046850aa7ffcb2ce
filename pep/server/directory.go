package server

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/ladder"
)

// A directory holds principals' roles and attributes, by their folded ids.
type directory map[string]ladder.Principal

// loadDirectory reads an object of ids, each with an object of properties.
func loadDirectory(path string) (directory, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the directory: %w", err)
	}
	var entries map[string]map[string]any
	if err := exactjson.Decode(bytes.TrimPrefix(text, []byte("\ufeff")), &entries); err != nil {
		return nil, fmt.Errorf("the directory %s: %w", path, err)
	}
	d := make(directory, len(entries))
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		p, err := principalOf(id, entries[id])
		if other, taken := d[fold(id)]; taken {
			err = fmt.Errorf("it differs from %.100q only in letter case or spacing", other.ID)
		}
		if err != nil {
			return nil, fmt.Errorf("the directory %s: %.100q: %w", path, id, err)
		}
		d[fold(id)] = p
	}
	return d, nil
}

// principalOf takes the property roles as the roles, and the rest as attributes.
func principalOf(id string, properties map[string]any) (ladder.Principal, error) {
	p := ladder.Principal{ID: id, Attrs: map[string]any{}}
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

// complete gives a listed principal, and those it acts for, the directory's
// roles in place of the caller's, and the directory's attributes over the
// caller's. Another spelling of a listed id would shed the roles that restrict it.
func (d directory) complete(p *ladder.Principal) error {
	for ; p != nil && len(d) > 0; p = p.OnBehalfOf {
		entry, listed := d[fold(p.ID)]
		if !listed {
			continue
		}
		if entry.ID != p.ID {
			return failf(http.StatusBadRequest, "the id %.100q is spelt %.100q in the directory", p.ID, entry.ID)
		}
		attrs := map[string]any{}
		maps.Copy(attrs, p.Attrs)
		maps.Copy(attrs, entry.Attrs)
		p.Roles, p.Attrs = entry.Roles, attrs
	}
	return nil
}
