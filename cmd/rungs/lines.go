package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine has room for the decision on the largest action, which holds it twice.
const maxLine = 64 << 20

var errTooLong = errors.New("it is longer than the limit of 64 MiB")

// A line has no text if it is too long.
type line struct {
	number  int
	text    []byte
	tooLong bool
}

// eachLine calls f as each line arrives, unless it is blank. The text is f's
// only until it returns.
func eachLine(r io.Reader, f func(line) error) error {
	buffered := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	for l := (line{number: 1}); ; {
		piece, readErr := buffered.ReadSlice('\n')
		l.tooLong = l.tooLong || len(l.text)+len(piece) > maxLine
		if l.tooLong {
			l.text = nil
		} else {
			l.text = append(l.text, piece...)
		}
		if errors.Is(readErr, bufio.ErrBufferFull) {
			continue
		}
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		l.text = bytes.TrimPrefix(l.text, []byte("\ufeff")) // joining files leaves marks inside
		if l.tooLong || len(bytes.TrimSpace(l.text)) > 0 {
			if err := f(l); err != nil {
				return err
			}
		}
		if readErr != nil {
			return nil //nolint:nilerr // it is the end of the input
		}
		l = line{number: l.number + 1, text: l.text[:0]}
	}
}
