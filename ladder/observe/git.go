package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
)

// Only the disk can tell a branch from a path, so custom decides: these are
// the first names that are usual for the one and rare for the other.
const (
	branchFolders = "origin upstream refs dependabot renovate feat fix bugfix hotfix chore"
	sourceFolders = "src lib pkg cmd internal tests vendor"
)

// exclusion is a pathspec that leaves files out.
var exclusion = lazyregexp.New(`^:(/?[!^]|\(([^)]*,)?exclude[,)])`)

// spelt gives text with some revision in place of each that git prints.
func spelt(text string) string { return strings.ReplaceAll(text, revision, "HEAD") }

// isBranch says whether `git checkout TEXT` is taken to change branch.
func isBranch(text string) bool {
	text = spelt(text)
	first, _, nested := strings.Cut(text, "/")
	switch {
	case !isKnown(text), among(sourceFolders, first):
		return false
	case nested && among(branchFolders, first):
		return !strings.HasSuffix(text, "/") && !strings.Contains(text, "*")
	}
	return !looksLikeFile(text)
}

// namesRevisions says whether every operand is one. git rev-parse prints any other back.
func (line *commandLine) namesRevisions() bool {
	return line.afterDashes < 0 && !slices.ContainsFunc(line.words, func(w operand) bool { return w.wildcard || !isBranch(w.text) })
}

// refspec adds the flag that the start of a refspec stands for, so that a rule
// need not read the rest, which often depends on run time.
func (line *commandLine) refspec(arg word) {
	switch start := strings.TrimPrefix(arg.text, like); {
	case strings.HasPrefix(start, "+"):
		line.keep("--force", 0, word{})
	case strings.HasPrefix(start, ":"):
		line.keep("--delete", 0, word{})
	case arg.mayBeFlag(), !arg.known() && strings.IndexAny(start, "*?[") == 0:
		line.flags.doubt()
	}
}
