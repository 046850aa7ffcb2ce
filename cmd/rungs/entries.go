package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rungs/rungs/record"
)

// An entry is a record or an event from the input, or else its fault.
type entry struct {
	// place is where it starts, such as "line 3" or "day.jsonl:3".
	place  string
	sealed record.Sealed
	err    error
}

// eachEntry reads the files or, with none, standard input. No entry at all is
// an error, so that an empty input passes no check.
func eachEntry(c *console, files []string, f func(entry)) error {
	entries := 0
	read := func(r io.Reader, prefix string) error {
		s := splitter{emit: func(start int, text []byte, err error) {
			e := entry{place: fmt.Sprint(prefix, start), err: err}
			entries++
			if err == nil {
				e.sealed, e.err = unwrap(text)
			}
			f(e)
		}}
		defer s.flush()
		return eachLine(r, func(l line) error {
			s.add(l)
			return c.writeErr
		})
	}
	if len(files) == 0 {
		if err := read(c.stdin, "line "); err != nil {
			return err
		}
	}
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		if err := errors.Join(read(file, name+":"), file.Close()); err != nil {
			return err
		}
	}
	if entries == 0 {
		return errors.New("the input holds no record")
	}
	return nil
}

// A splitter joins lines into JSON values. Unlike a json.Decoder, it goes on
// after one that is broken.
type splitter struct {
	emit func(start int, text []byte, err error)

	start, depth int
	text         []byte
	err          error
}

func (s *splitter) add(l line) {
	// No line inside an indented value starts so: the value before was cut short.
	if bytes.HasPrefix(l.text, []byte(`{"`)) {
		s.flush()
	}
	if s.start == 0 {
		s.start = l.number
	}
	if l.tooLong || len(s.text)+len(l.text) > maxLine {
		s.err = errTooLong
	} else {
		s.text = append(s.text, l.text...)
	}
	s.depth += opened(l.text)
	if s.depth <= 0 {
		s.flush()
	}
}

func (s *splitter) flush() {
	if s.start > 0 {
		s.emit(s.start, s.text, s.err)
	}
	*s = splitter{emit: s.emit, text: s.text[:0]}
}

// opened counts the brackets that a line of JSON opens, less those that it closes.
func opened(text []byte) (depth int) {
	for i, quoted := 0, false; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			quoted = !quoted
		case quoted && b == '\\':
			i++
		case !quoted && (b == '{' || b == '['):
			depth++
		case !quoted && (b == '}' || b == ']'):
			depth--
		}
	}
	return depth
}

type object map[string]json.RawMessage

// unwrap returns a record as it is, and of a decision the record inside.
func unwrap(text []byte) (record.Sealed, error) {
	var outer, inner object
	if err := json.Unmarshal(text, &outer); err != nil {
		if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
			return "", fmt.Errorf("it is not valid JSON: %w", syntax)
		}
		return "", errors.New("it is not a JSON object; give records or decisions one after another, not in a list")
	}
	switch {
	case outer["format"] != nil:
		return record.Sealed(text), nil
	case json.Unmarshal(outer["record"], &inner) == nil && inner != nil:
	case outer["verdict"] != nil:
		return "", fmt.Errorf("the decision has no record; its reason is %.300q", outer.text("reason"))
	default:
		return "", errors.New("it is neither a record nor a decision")
	}
	// Only the record is sealed, and a reader would trust what stands around it.
	for _, key := range []string{"id", "verdict", "next", "rule", "reason", "signed_verdict"} {
		if outer[key] != nil && outer.text(key) != inner.text(key) {
			return "", fmt.Errorf("the decision and its record differ in %s", key)
		}
	}
	return record.Sealed(outer["record"]), nil
}

func (o object) text(key string) (text string) {
	if json.Unmarshal(o[key], &text) != nil {
		return string(o[key])
	}
	return text
}

// isEvent reports whether the entry is in the journal for something other than a decision.
func (e entry) isEvent() bool {
	kind := e.sealed.Kind()
	return kind != "" && kind != record.KindDecision
}
