// Package model is what the Classifier and its trainer share: how a tool
// becomes features, and how [Weights.Guess] turns those into a kind.
package model

import "github.com/rungs/rungs/record"

// A wrong read lets a change through, so read needs far better odds.
const (
	readBelow   = -1735 // under a 15% chance that the tool changes something
	changeAbove = 0     // over 50%
)

// maxArgs bounds the arguments that are read. A map has no first few, so a
// call with more is not called read.
const maxArgs = 256

// Guess returns the kind of an action, or "" for no guess.
func (w Weights) Guess(action record.Action) string {
	// The part of a name that was cut off might hold its verb.
	if len(action.Name) > maxName {
		return ""
	}
	t := readTool(action.Name, action.Description)
	// No guess rests on nouns alone.
	if t.main.role == "" || t.runsAnything() {
		return ""
	}
	switch score := w.sum(t.features()); {
	case score.Change > changeAbove && (score.Delete > 0 || t.main.role == deletes):
		return record.Delete
	case score.Change > changeAbove:
		return record.Write
	case score.Change < readBelow && t.couldOnlyRead() && !w.argsObject(score, action.Args):
		return record.Read
	}
	return ""
}

// argsObject reports whether the arguments speak against read. This is their
// only say, since the agent chooses them.
func (w Weights) argsObject(score Score, args map[string]any) bool {
	if len(args) > maxArgs {
		return true
	}
	for name := range args {
		words := argWords(name)
		if codeArgs.hasAny(words) || deleteVerbs.hasAny(words) || len(words) == 1 && openArgs.has(words[0]) {
			return true
		}
	}
	return score.Change+w.sum(ArgFeatures(args)).Change >= readBelow
}

// VerbKind returns the kind that a tool's main verb suggests, with no weights
// and no caution, or "" if it has none.
func VerbKind(name, description string) string {
	switch role := readTool(name, description).main.role; {
	case role == "":
		return ""
	case role.reading():
		return record.Read
	case role == deletes:
		return record.Delete
	}
	return record.Write
}
