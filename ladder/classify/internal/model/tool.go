package model

import "slices"

// leadWords is how far into a description its verb may come, as in "Use this
// tool to list".
const leadWords = 6

// A tool is what a tool's author said of it. The agent has no say in it.
type tool struct {
	name, summary []string
	// verbs are those of the name, in order.
	verbs []verb
	// main is the likeliest verb of the name, and lead that of the summary.
	main, lead verb
	// joined holds the summary's further verbs: "Get a job and delete it".
	joined []verb
}

func readTool(name, description string) tool {
	t := tool{name: NameWords(name), summary: SummaryWords(description)}
	for _, word := range t.name {
		if role := roleOf(word); role != "" {
			t.verbs = append(t.verbs, verb{word, role})
		}
	}
	t.main = mainVerb(t.verbs)
	for i, word := range t.summary {
		switch {
		case t.lead.role == "" && i < leadWords && word != "use":
			t.lead = proseVerb(word)
		case i > 0 && joiners.has(t.summary[i-1]):
			// Without an -s on the lead, "and updates" is a plural.
			if v := proseVerb(word); v.role != "" && (v.word == word || !slices.Contains(t.summary, t.lead.word)) {
				t.joined = append(t.joined, v)
			}
		}
	}
	return t
}

// mainVerb prefers a word that can only be a verb, and then the first.
func mainVerb(verbs []verb) verb {
	for _, v := range verbs {
		if v.role.sure() {
			return v
		}
	}
	if len(verbs) == 0 {
		return verb{}
	}
	return verbs[0]
}

// saysNothing keeps a guess from resting on nouns alone.
func (t tool) saysNothing() bool { return t.main.role == "" && t.lead.role == "" }

// runsAnything reports a tool such as execute_sql or bash, whose kind is that
// of the text that it is given. Even write would be too kind a guess.
func (t tool) runsAnything() bool {
	if t.lead.role.running() && codeWords.hasAny(t.summary) {
		return true
	}
	switch t.main.role {
	case runs:
		return true
	case mayRun:
		return codeWords.hasAny(t.name) || len(t.name) == 1
	case "":
		return codeWords.hasAny(t.name) && !t.lead.role.reading()
	}
	return false
}

// couldOnlyRead reports that some verb speaks of reading, and that none
// plainly speaks against it. No score outweighs that.
func (t tool) couldOnlyRead() bool {
	for i := 1; i < len(t.name); i++ {
		if joiners.has(t.name[i-1]) {
			if role := roleOf(t.name[i]); role != "" && !role.reading() {
				return false
			}
		}
	}
	changes := func(v verb) bool { return v.role.changes() }
	if t.lead.role.changes() || slices.ContainsFunc(t.verbs, changes) || slices.ContainsFunc(t.joined, changes) {
		return false
	}
	return t.lead.role.reading() || slices.ContainsFunc(t.verbs, func(v verb) bool { return v.role.reading() })
}
