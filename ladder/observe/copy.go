package observe

import (
	"path"
	"strings"

	"github.com/rungs/rungs/record"
)

// connect adds a network effect, if text is an address or a host:path.
func (call *invocation) connect(text string) bool {
	address, ok := remoteAddress(text)
	if ok && (!call.p.stores || scheme().MatchString(text)) {
		call.sh.url(call.by, record.Effect{}, address)
	}
	return ok
}

// isRemote says whether a copy takes text for a path on another system.
func (call *invocation) isRemote(text string) bool {
	_, ok := remoteAddress(text)
	return ok && call.p.transfers
}

// targets gives the paths that a copy writes. Where the destination may or
// may not be a folder, it gives both.
func (call *invocation) targets(to use) []word {
	var sources, targets []word
	for _, u := range call.uses {
		call.sh.spend(1)
		if u.operand && u.role == call.p.rest && u.role != text && u.role != 0 {
			sources = append(sources, u.word)
		}
	}
	last := path.Base(to.text)
	isFolder := !to.operand || len(sources) > 1 || strings.HasSuffix(to.text, "/") || last == "." || last == ".."
	if !isFolder || len(sources) == 0 {
		targets = append(targets, to.word)
	}
	if isFolder || !extension().MatchString(last) && !call.line.has("-T --no-target-directory") {
		for _, from := range sources {
			name := lastName(from.text)
			if strings.HasSuffix(from.text, "/") && call.p.transfers || call.p.stores && call.p.deep { // it copies what is in it
				name = "."
			}
			targets = append(targets, word{text: to.text + "/" + name, wildcard: to.wildcard || from.wildcard})
		}
	}
	return targets
}

// lastName gives the last name of a path or a host:path, or a pattern for it.
func lastName(text string) string {
	name := path.Base(text[strings.IndexByte(text, ':')+1:])
	switch {
	case strings.Contains(text, gap):
		return gap
	case strings.Contains(text, like):
		return name + like
	case name == "..":
		return "."
	}
	return name
}

// uploaded gives the file that curl sends for @file, name=@file or name=<file.
// With encodes, it also reads name@file.
func uploaded(value word, encodes bool) word {
	if strings.HasPrefix(value.text, hole) || strings.HasPrefix(value.text, gap) {
		return value
	}
	name, ok := strings.CutPrefix(value.text, "@")
	if key, rest, _ := strings.Cut(value.text, "@"); encodes && !strings.Contains(key, "=") {
		name, ok = rest, true
	}
	if key, rest, _ := strings.Cut(value.text, "="); !ok && !strings.ContainsAny(key, `{"`) && strings.IndexAny(rest, "@<") == 0 {
		name, ok = rest[1:], true
	}
	if !ok {
		return word{}
	}
	name, _, _ = strings.Cut(name, ";")
	return word{text: name}
}
