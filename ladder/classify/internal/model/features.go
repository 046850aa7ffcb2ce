package model

import "slices"

// Prefixes of the features that stand for any word, verb or not.
const (
	NameWord    = "name:"
	SummaryWord = "says:"
	ArgWord     = "arg:"
)

// Features returns the sorted features of a tool's name and description.
func Features(name, description string) []string {
	return readTool(name, description).features()
}

func (t tool) features() []string {
	features := []string{"bias", "main-role:" + string(t.main.role)}
	if len(t.verbs) > 0 {
		first, last := t.verbs[0], t.verbs[len(t.verbs)-1]
		features = append(features, "main:"+t.main.word, "roles:"+string(first.role)+","+string(last.role))
		if len(t.verbs) > 1 && last.word == t.name[len(t.name)-1] {
			features = append(features, "ends-role:"+string(last.role))
		}
	}
	for _, v := range t.verbs {
		features = append(features, "has-role:"+string(v.role), "has:"+v.word)
	}
	for _, word := range t.name {
		features = append(features, NameWord+word)
	}

	if t.lead.role != "" {
		// The word shares its weight with names, which have far more examples.
		features = append(features, "lead-role:"+string(t.lead.role), "lead:"+t.lead.word, "has:"+t.lead.word)
	}
	for _, v := range t.joined {
		features = append(features, "joined-role:"+string(v.role))
	}
	for _, word := range t.summary {
		features = append(features, SummaryWord+word)
	}
	return distinct(features)
}

// ArgFeatures returns the sorted features of the names of arguments.
func ArgFeatures(args map[string]any) []string {
	var features []string
	for name := range args {
		for _, word := range argWords(name) {
			features = append(features, ArgWord+word)
		}
	}
	return distinct(features)
}

func argWords(name string) []string { return Words(name[:min(len(name), maxArgName)]) }

func distinct(features []string) []string {
	slices.Sort(features)
	return slices.Compact(features)
}
