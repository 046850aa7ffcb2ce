package agentconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A Command is a shell command in an agent's settings that starts the hook.
type Command struct {
	Text, Program string
	// Flags is the words after "hook".
	Flags []string
	// Old means that Program is the hook as a program of its own, with no word "hook".
	Old bool
	// Wrapped means that the command does more than start the hook, and Guarded
	// that it ends in "|| exit 2".
	Wrapped, Guarded bool
}

// commandIn finds the hook in a command, which it never runs.
func (m Machine) commandIn(text string) (Command, bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return Command{}, false
	}
	for node := range syntax.Preorder(file) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			continue
		}
		words := m.words(call)
		for at := range words {
			if c, found := hookAt(words[at:]); found {
				alone, guarded := m.shapeOf(file, call)
				c.Text, c.Wrapped, c.Guarded = text, at > 0 || !alone, guarded
				return c, true
			}
		}
	}
	return Command{}, false
}

func hookAt(words []string) (Command, bool) {
	if len(words) < 2 {
		return Command{}, false
	}
	switch name := filepath.Base(words[0]); {
	case words[1] == "hook" && (strings.Contains(name, "rungs") || name == filepath.Base(os.Args[0])):
		return Command{Program: words[0], Flags: words[2:]}, true
	case words[1] == "-agent" && (name == "hook" || name == "rungs-hook"):
		return Command{Program: words[0], Flags: words[1:], Old: true}, true
	}
	return Command{}, false
}

// words expands variables and ~. It stops at a word that needs a command to be run.
func (m Machine) words(call *syntax.CallExpr) (words []string) {
	config := &expand.Config{Env: expand.FuncEnviron(func(name string) string {
		if name == "CLAUDE_PROJECT_DIR" || name == "GEMINI_PROJECT_DIR" {
			return m.Folder
		}
		return m.Getenv(name)
	})}
	for _, arg := range call.Args {
		word, err := expand.Literal(config, arg)
		if err != nil {
			break
		}
		words = append(words, word)
	}
	return words
}

// shapeOf reports whether a call is the whole command but for "|| exit 2", and whether it has that.
func (m Machine) shapeOf(file *syntax.File, call *syntax.CallExpr) (alone, guarded bool) {
	plain := func(s *syntax.Stmt) bool { return !s.Background && !s.Negated && len(s.Redirs) == 0 }
	first := file.Stmts[0]
	if len(file.Stmts) > 1 || !plain(first) || len(call.Assigns) > 0 || len(m.words(call)) < len(call.Args) {
		return false, false
	}
	or, isOr := first.Cmd.(*syntax.BinaryCmd)
	if !isOr {
		return first.Cmd == call, false
	}
	exit, isCall := or.Y.Cmd.(*syntax.CallExpr)
	guarded = or.Op == syntax.OrStmt && or.X.Cmd == call && plain(or.X) && isCall && slices.Equal(m.words(exit), []string{"exit", "2"})
	return guarded, guarded
}
