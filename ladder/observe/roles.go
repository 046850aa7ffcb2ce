package observe

import (
	"slices"
	"strings"
)

// A use is an argument with what the program does with it.
type use struct {
	word
	role    role
	operand bool
	// presumed means that it may instead be the value of an option that the table lacks.
	presumed bool
}

func (call *invocation) assignRoles() {
	p, line := call.p, call.line
	call.uses = make([]use, 0, len(line.options)+len(line.words)+1)
	for _, o := range line.options {
		if o.role == workIn {
			call.sh.dirs = within(call.sh.dirs, o.value)
		}
		if o.role != 0 {
			call.uses = append(call.uses, use{word: o.value, role: o.role})
		}
	}
	first, last := p.first, p.last
	if line.has(p.givesFirst) {
		first = 0
	}
	if len(line.words) < 2 || call.first(destination) != nil {
		last = 0
	}
	loose, given := line.loose, false
	for i, w := range line.words {
		role := p.rest
		switch {
		case p.keyed:
			key, value, _ := strings.Cut(w.text, "=")
			role, w.text = p.options.roleOf(key), value
			call.sh.incomplete = call.sh.incomplete || !isKnown(key)
		case i == 0 && first != 0:
			role = first
		case p.assigns && isAssignment(w.text), p.rest == mayRead && w.after != "" && settingFlag().MatchString(w.after),
			line.pathspecs && (role == read || role == readIfFile) && exclusion().MatchString(w.text):
			role = text
		case i == len(line.words)-1 && last != 0:
			role = last
		default:
			given = true
		}
		if w.dashed || i > 0 && role == writeIfFile {
			role = certain(role)
		}
		loose = loose || w.text == gap && role != p.rest
		call.uses = append(call.uses, use{word: w.word, role: role, operand: true, presumed: len(w.after) > 2})
	}
	if len(line.words) == 1 && line.words[0].splits() && p.last != 0 && call.first(destination) == nil {
		call.uses = append(call.uses, use{word: word{text: hole}, role: p.last, operand: true})
	}
	switch {
	case loose && (p.rest == command || p.rest == scriptWords):
		call.sh.incomplete = call.sh.incomplete || p.away == ""
	case loose:
		call.uses = append(call.uses, use{word: word{text: gap}, role: p.rest, operand: true})
	case p.orHere && !given:
		call.uses = append(call.uses, use{word: word{text: "."}, role: certain(p.rest), operand: true})
	}
}

// certain gives the role of an operand that can only be a path.
func certain(r role) role {
	switch r {
	case readIfFile:
		return read
	case writeIfFile:
		return write
	}
	return r
}

// first gives the first use in a role, or nil.
func (call *invocation) first(r role) *use {
	if i := slices.IndexFunc(call.uses, func(u use) bool { return u.role == r }); i >= 0 {
		return &call.uses[i]
	}
	return nil
}

func (call *invocation) all(r role) []word {
	var words []word
	for _, u := range call.uses {
		if u.role == r {
			words = append(words, u.word)
		}
	}
	return words
}
