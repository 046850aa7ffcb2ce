package observe

import (
	"path"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
)

var templatePart = lazyregexp.New(`XXX+`)

// tempName gives a pattern for what mktemp makes.
func (call *invocation) tempName() string {
	line := call.line
	dir, name := call.sh.value("TMPDIR").text, "tmp.XXX"
	if len(line.words) > 0 {
		name = line.words[0].text
		if !line.has("-t -p --tmpdir") {
			dir = "."
		}
	}
	for _, given := range line.values("-p --tmpdir") {
		if given.text != "" {
			dir = given.text
		}
	}
	if !templatePart().MatchString(name) { // BSD's -t takes a prefix
		name += ".XXX"
	}
	name = templatePart().ReplaceAllString(name, "*")
	for _, suffix := range line.values("--suffix") {
		name += suffix.text
	}
	if dir != "." {
		name = strings.TrimSuffix(dir, "/.") + "/" + name
	}
	return name + like
}

// partOf gives what basename or dirname prints.
func partOf(words []word, part output) string {
	name := words[0].asValue().text
	base := path.Base(name)
	switch {
	case part == leadingParts && (!isKnown(name) || len(words) > 1):
		if hasHole(base) || strings.Contains(base, "**") {
			return hole
		}
		dir, _ := path.Split(name)
		return dir + "." + like
	case part == leadingParts:
		return path.Dir(name)
	case len(words) > 1 && (!isKnown(base) || !words[1].known()):
		return someName.text
	case len(words) > 1:
		return strings.TrimSuffix(base, words[1].text)
	case !isKnown(name):
		return starred(base) + like
	}
	return base
}

// listed gives patterns for the paths that the program prints.
func (call *invocation) listed() []word {
	p, filters := call.p, call.all(filter)
	if p.prints == tracked {
		return call.trackedNames()
	}
	var names []word
	for _, u := range call.uses {
		switch {
		case !u.operand || u.role != read:
		case p.prints == listing && !u.wildcard && !extension().MatchString(u.text):
			names = append(names, someName) // a folder's files are listed without it
			if call.line.has("-a -A -d -R") {
				return []word{{text: hole}}
			}
		case p.prints == matches && (p.deep || call.line.has(p.recursive)) && call.sh.spend(len(filters)*stepCost):
			names = append(names, beneath(u.word, singling(filters))...)
		default:
			names = append(names, u.asValue())
		}
	}
	return names
}

// trackedNames follows git, which lists the files that its pathspecs match.
func (call *invocation) trackedNames() []word {
	var patterns []word
	for _, w := range call.line.words {
		if w.dashed || looksLikeFile(w.text) {
			patterns = append(patterns, w.word)
		}
	}
	return beneath(word{text: "."}, singling(patterns))
}

// singling gives the patterns if each is for a file's name, such as *.go.
func singling(patterns []word) []word {
	for _, pattern := range patterns {
		if !strings.HasPrefix(pattern.text, "*") || strings.ContainsAny(pattern.text, "/{") {
			return nil
		}
	}
	return patterns
}
