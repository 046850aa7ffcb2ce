package model

import (
	"slices"
	"strings"
)

// leadWords is how far into a description its verb may come, as in "Use this
// tool to list".
const leadWords = 6

// A tool is what a tool's author said of it. The agent has no say in it.
type tool struct {
	name, summary []string
	// verbs are those of the name, in order.
	verbs []verb
	// lead is the summary's first verb.
	lead verb
	// joined holds the summary's further verbs: "Get a job and delete it".
	joined []verb
	// main is the verb that best says what the tool does.
	main verb
}

func readTool(name, description string) tool {
	t := tool{name: NameWords(name), summary: SummaryWords(description)}
	for i, word := range t.name {
		if word == "check" && i+1 < len(t.name) && (t.name[i+1] == "in" || t.name[i+1] == "out") {
			word += t.name[i+1]
		}
		if role := roleOf(word); role != "" {
			t.verbs = append(t.verbs, verb{word, role})
		}
	}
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
	t.main = t.mainVerb()
	return t
}

// mainVerb takes the gravest word that can only be a verb. Failing that, a
// word is likelier to be a verb at the head of a sentence than in a name.
func (t tool) mainVerb() verb {
	all := slices.Concat(t.verbs, []verb{t.lead}, t.joined)
	for _, grave := range []role{deletes, runs, writes} {
		if v, ok := first(all, grave); ok {
			return v
		}
	}
	if v, ok := first(all[:len(t.verbs)+1], reads); ok {
		return v
	}
	if t.lead.role != "" {
		return t.lead
	}
	return all[0]
}

func first(verbs []verb, r role) (verb, bool) {
	for _, v := range verbs {
		if v.role == r {
			return v, true
		}
	}
	return verb{}, false
}

// runsAnything reports a tool such as execute_sql or bash, whose kind is that
// of the text that it is given. Even write would be too kind a guess.
func (t tool) runsAnything() bool {
	if t.lead.role.running() && codeWords.hasAny(t.summary) {
		return true
	}
	if _, ok := first(t.verbs, runs); ok {
		return true
	}
	if len(t.verbs) == 0 {
		return codeWords.hasAny(t.name) && (!t.lead.role.reading() || codeWords.has(t.lastWord()))
	}
	if t.verbs[0].role != mayRun {
		return false
	}
	after := t.name[slices.Index(t.name, t.verbs[0].word)+1:]
	if len(after) > 0 && codeWords.has(after[0]) {
		return true
	}
	// Another verb makes a noun of it, as in sql_query_delete.
	isNoun := slices.ContainsFunc(t.verbs, func(v verb) bool { return v.role == reads || v.role.changes() })
	return !isNoun && (len(t.name) == 1 || codeWords.hasAny(t.name))
}

func (t tool) lastWord() string {
	if len(t.name) == 0 {
		return ""
	}
	return t.name[len(t.name)-1]
}

// couldOnlyRead reports that a verb speaks of reading, and that none plainly
// speaks against it. No score outweighs that.
func (t tool) couldOnlyRead() bool {
	if !t.main.role.reading() || languages.has(t.lastWord()) {
		return false
	}
	// What follows "and" may be a verb that is not known, unless it is a plural.
	for i, word := range t.name {
		plural := strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
		if i > 0 && joiners.has(t.name[i-1]) && !plural && !roleOf(word).reading() {
			return false
		}
	}
	if t.lead.role.reading() || t.verbs[0].role.reading() {
		return true
	}
	// The name begins with what may be a change: tag_get reads, but
	// archive_list may not.
	return t.main.word != t.lastWord() || !alsoObjects.has(t.main.word)
}
