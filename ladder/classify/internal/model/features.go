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
	features := []string{"bias", "role:" + string(t.main.role), "verb:" + t.main.word}
	if t.lead.role != "" {
		features = append(features, "lead:"+string(t.lead.role))
	}
	for _, v := range slices.Concat(t.verbs, t.joined) {
		if v.role != t.main.role {
			features = append(features, "beside:"+string(t.main.role)+","+string(v.role))
		}
	}
	for _, word := range t.name {
		features = append(features, NameWord+word)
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
