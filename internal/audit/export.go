package audit

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rungs/rungs/ladder/store/sqlstore"
	"github.com/rungs/rungs/record"
)

const (
	exportVersion = 1
	// maxLine has room for the record of the largest action.
	maxLine = 64 << 20
)

// Export writes a namespace's journal as lines of JSON, a header and then a
// line for each position, and returns how many of those there are. It judges
// nothing: damage is written as it is, for [File] to find.
func Export(ctx context.Context, s *sqlstore.Store, namespace string, to io.Writer) (lines int64, err error) {
	h, err := headerOf(ctx, s, namespace)
	if err != nil {
		return 0, err
	}
	buffered := bufio.NewWriter(to)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	written := h
	written.Sweeps = slices.DeleteFunc(slices.Clone(h.Sweeps), notAnObject)
	if err := encoder.Encode(written); err != nil {
		return 0, err
	}
	for slot, err := range s.Inspect(ctx, namespace, h.Size) {
		if err != nil {
			return 0, err
		}
		if slot.Entry != "" && notAnObject(slot.Entry) {
			text, _ := json.Marshal(map[string]string{"damaged": string(slot.Entry)}) // strings always marshal
			slot.Entry = record.Sealed(text)
		}
		if err := encoder.Encode(slot); err != nil {
			return 0, err
		}
		lines++
	}
	swept, err := sweptSince(ctx, s, namespace, h)
	if swept {
		return 0, errors.New("a sweep began during the export, which would not pass an audit: export it again")
	}
	return lines, errors.Join(err, buffered.Flush())
}

func notAnObject(text record.Sealed) bool {
	return text == "" || text[0] != '{' || !json.Valid([]byte(text))
}

// File audits what [Export] wrote. The error is a [*Finding] for damage.
func File(from io.Reader, o Options) (Summary, error) {
	lines := bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	var h header
	if !nextLine(lines) && lines.Err() != nil {
		return Summary{}, lines.Err()
	}
	const noHeader = "it does not start with the line that rungs journal -export writes"
	switch err := json.Unmarshal(lines.Bytes(), &h); {
	case err != nil:
		return Summary{}, fmt.Errorf("%s: %w", noHeader, err)
	case h.Export < 1:
		return Summary{}, errors.New(noHeader)
	case h.Export > exportVersion:
		return Summary{}, fmt.Errorf("it is an export of version %d, and this release reads version %d: upgrade it", h.Export, exportVersion)
	}
	for _, kept := range o.Kept {
		if kept.Namespace != h.Namespace {
			return Summary{}, found(0, "the export is of the namespace %q, and the checkpoint of %q", h.Namespace, kept.Namespace)
		}
	}
	return run(h, slotsIn(lines), o)
}

func nextLine(lines *bufio.Scanner) bool {
	for lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) > 0 {
			return true
		}
	}
	return false
}

func slotsIn(lines *bufio.Scanner) iter.Seq2[sqlstore.Slot, error] {
	return func(yield func(sqlstore.Slot, error) bool) {
		for n := int64(0); nextLine(lines); n++ {
			var slot sqlstore.Slot
			if err := json.Unmarshal(lines.Bytes(), &slot); err != nil {
				yield(slot, found(n, "entry %d was changed or cut short: its line cannot be read: %v", n, err))
				return
			}
			// A tool that the file went through may have escaped or ordered the text anew.
			if slot.Leaf != nil && slot.Entry != "" && sha256.Sum256([]byte(slot.Entry)) != slot.Digest {
				if stored, err := slot.Entry.AsStored(); err == nil {
					slot.Entry = stored
				}
			}
			if !yield(slot, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(sqlstore.Slot{}, fmt.Errorf("reading a line of at most 64 MiB: %w", err))
		}
	}
}
