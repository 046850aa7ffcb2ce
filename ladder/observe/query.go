package observe

import (
	"regexp"
	"strings"

	"github.com/rungs/rungs/record"
)

var (
	quotedText = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)
	mongoWipe  = regexp.MustCompile(`\._?(drop\w*\s*\(|(deleteMany|remove)\s*\(\s*(\{\s*\}\s*)?[,)]|updateMany\s*\(\s*\{\s*\})`)
)

// queryHarm reads the statements that a known client is given.
func (call *invocation) queryHarm(s *service) harm {
	texts := call.line.values(s.statements)
	if words := call.line.plainWords(); s.statementsFrom > 0 && len(words) >= s.statementsFrom {
		if file := call.first(edit); file != nil && file.text == ":memory:" {
			return harm{}
		}
		texts = append(texts, words[s.statementsFrom-1:]...)
	}
	var doubt harm
	for _, w := range append(texts, word{text: string(call.sh.in.text)}) {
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
	if mongoWipe.MatchString(quotedText.ReplaceAllString(text, `""`)) || strings.Contains(text, "dropDatabase:") {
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
