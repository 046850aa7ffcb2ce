package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/yamltree"
)

// maxFindings bounds the time and memory that a file full of faults takes.
const maxFindings = 1000

// A report gathers faults and warnings.
type report struct {
	faults, warnings findings
	// excused holds the paths of values that could not be read. Whatever else
	// seems wrong in them only follows from that.
	excused map[string]bool
	// compared counts the names that were tried as near ones.
	compared int
}

type findings struct{ findings []finding }

type finding struct {
	at      *place
	message string
}

func (f *findings) full() bool { return len(f.findings) >= maxFindings }

func (f *findings) add(at *place, format string, args ...any) {
	if !f.full() {
		f.findings = append(f.findings, finding{at, check.Clip(fmt.Sprintf(format, args...), 600)})
	}
}

func (r *report) fault(at *place, format string, args ...any) {
	if !r.faults.full() && !r.isExcused(at) {
		r.faults.add(at, format, args...)
	}
}

func (r *report) warn(at *place, format string, args ...any) { r.warnings.add(at, format, args...) }

// reject reports a value that cannot be read, and excuses it.
func (r *report) reject(at *place, format string, args ...any) {
	r.fault(at, format, args...)
	r.excuse(at)
}

func (r *report) excuse(at *place) {
	if r.excused == nil {
		r.excused = map[string]bool{}
	}
	if !r.faults.full() {
		r.excused[at.part.name+":"+at.path()] = true
	}
}

func (r *report) isExcused(at *place) bool {
	for ; at != nil && len(r.excused) > 0; at = at.up {
		if r.excused[at.part.name+":"+at.path()] {
			return true
		}
	}
	return false
}

// sorted gives each finding its position, and puts them in the files' order.
func (f *findings) sorted() Faults {
	type located struct {
		Fault
		at    *place
		value string // the text that at.offset counts in
	}
	var all []located
	index := nodeIndex{}
	for _, found := range f.findings {
		l := located{Fault: Fault{File: found.at.part.name, Path: found.at.path(), Message: found.message}, at: found.at}
		if subject := found.at.subject(); subject != "" {
			l.Message = subject + ": " + l.Message
		}
		if node, exact := found.at.find(index); node != nil {
			l.Line, l.Column = node.Line, node.Column
			if exact && found.at.inValue {
				l.value = node.Value
			}
		}
		all = append(all, l)
	}
	slices.SortStableFunc(all, func(a, b located) int {
		return cmp.Or(a.at.part.order-b.at.part.order, a.Line-b.Line, a.Column-b.Column, a.at.offset-b.at.offset)
	})

	var faults Faults
	var c yamltree.Cursor
	for i, l := range all {
		if i == 0 || l.at.part != all[i-1].at.part {
			c = yamltree.NewCursor(l.at.part.text)
		}
		if l.Line > 0 {
			c.Seek(l.Line, l.Column)
			exact := c.Into(l.value, l.at.offset)
			l.before, l.after = exact.Excerpt()
			if l.Column > 0 {
				l.Line, l.Column = exact.Line, exact.Column
			}
		}
		if i == 0 || l.Fault != faults[len(faults)-1] {
			faults = append(faults, l.Fault)
		}
	}
	return faults
}
