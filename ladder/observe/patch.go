package observe

import (
	"cmp"
	"strings"

	"github.com/rungs/rungs/record"
)

// patch reads the format of the apply_patch tool.
func (r *reader) patch(by caller, text string, dirs []string) {
	found, updated := false, hole
	touch := func(kind, name string) {
		found = true
		r.file(by, record.Effect{Kind: kind}, r.toolPath(name), dirs)
	}
	inUpdate := false
	for line := range strings.Lines(text) {
		// Within an update, a line that starts with a space is the file's own text.
		if !inUpdate {
			line = strings.TrimSpace(line)
		}
		header, name, _ := strings.Cut(line, ":")
		switch name = strings.TrimSpace(name); header {
		case "*** Add File":
			inUpdate = false
			touch(record.Write, name)
		case "*** Delete File":
			inUpdate = false
			touch(record.Delete, name)
		case "*** Update File":
			inUpdate, updated = true, name
			touch(record.Write, name)
		case "*** Move to":
			touch(record.Read, updated)
			touch(record.Delete, updated)
			touch(record.Write, name)
		}
	}
	if !found || hasHole(text) {
		touch(record.Write, hole)
		touch(record.Delete, hole)
	}
}

// diff reads the headers of a unified diff, without git's a/ and b/.
func (r *reader) diff(by caller, text string, dirs []string) {
	old := ""
	for line := range strings.Lines(text) {
		header, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		name, _, _ = strings.Cut(name, "\t")
		switch {
		case header == "---":
			old = cmp.Or(strings.TrimPrefix(name, "a/"), hole)
			continue
		case header != "+++" || old == "":
		case name == "/dev/null":
			r.file(by, record.Effect{Kind: record.Delete}, word{text: old}, dirs)
		default:
			r.file(by, record.Effect{Kind: record.Write}, word{text: strings.TrimPrefix(name, "b/")}, dirs)
		}
		old = ""
	}
}
