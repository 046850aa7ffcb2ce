package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

var (
	quotedText = lazyregexp.New(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)
	// changingCommand is one of SQLite's own that may change the database.
	changingCommand = lazyregexp.New(`(?m)^\s*\.(import|restore|read|open|recover)`)
	mongoWipe       = lazyregexp.New(`\._?(drop\w*\s*\(|(deleteMany|remove)\s*\(\s*(\{\s*\}\s*)?[,)]|updateMany\s*\(\s*\{\s*\})`)
)

// statements gives what a known client is given to run.
func (call *invocation) statements(s *service) []word {
	texts := call.line.values(s.statements)
	if words := call.line.plainWords(); s.statementsFrom > 0 && len(words) >= s.statementsFrom {
		texts = append(texts, words[s.statementsFrom-1:]...)
	}
	return append(texts, word{text: string(call.sh.in.text)})
}

// onlyQueries says whether a client plainly leaves its database file as it is.
func (call *invocation) onlyQueries(s *service) bool {
	texts, in := call.statements(s), call.sh.in
	if in.unread && (!in.terminal || len(texts) == 1) || call.first(codeFile) != nil {
		return false
	}
	for _, w := range texts {
		if !call.sh.spend(len(w.text)) || changingCommand().MatchString(w.text) {
			return false
		}
		for _, words := range statementsOf(w.text, dialectOf(w.text), false) {
			if !among("select explain values describe show", words[0]) && (words[0] != "pragma" || slices.Contains(words, "=")) {
				return false
			}
		}
	}
	return true
}

func (call *invocation) queryHarm(s *service) harm {
	if file := call.first(edit); file != nil && file.text == ":memory:" {
		return harm{}
	}
	var doubt harm
	for _, w := range call.statements(s) {
		if !call.sh.spend(len(w.text)) {
			break
		}
		h := s.language(w.text)
		if h.what != "" {
			return h
		}
		doubt.unreadable = doubt.unreadable || h.unreadable
	}
	return doubt
}

// mongo reads the JavaScript of MongoDB's shell.
func mongo(text string) harm {
	if mongoWipe().MatchString(quotedText().ReplaceAllString(text, `""`)) || strings.Contains(text, "dropDatabase:") {
		return harm{what: record.HarmDestroy}
	}
	return harm{unreadable: text == hole || text == gap}
}

// verbLines reads a language that has one command to a line, with its verb
// first, as those of Redis, nsupdate and sftp have.
func verbLines(text string) harm {
	for line := range strings.Lines(strings.ToLower(text)) {
		words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(line), "update "))
		if len(words) > 0 && among("flushall flushdb flush_all del unlink delete deleteall rm rmr drop truncate", words[0]) {
			return harm{what: record.HarmDestroy}
		}
	}
	return harm{}
}
