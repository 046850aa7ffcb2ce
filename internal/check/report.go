package check

import (
	"errors"
	"fmt"
)

// MaxFindings bounds the time and memory that a file full of faults takes.
const MaxFindings = 1000

// A Report gathers the faults and warnings of one policy.
type Report struct {
	Faults, Warnings []Finding
	// Incomplete means that a file could not be read, so that a name which seems
	// undeclared may well be declared.
	Incomplete bool

	// excused holds the paths of values that could not be read. Whatever else
	// seems wrong in them only follows from that.
	excused map[string]bool
	// compared counts the names that were tried as near ones.
	compared int
}

// A Finding is a fault or a warning.
type Finding struct {
	At      *Place
	Message string
}

// Full reports whether no more faults are kept.
func (r *Report) Full() bool { return len(r.Faults) >= MaxFindings }

// Err lists the first hundred faults by their paths, or is nil.
func (r *Report) Err() error {
	var errs []error
	for _, f := range r.Faults[:min(len(r.Faults), 100)] {
		errs = append(errs, fmt.Errorf("%s: %s", f.At.Path(), f.Message))
	}
	return errors.Join(errs...)
}

func (p *Place) add(to *[]Finding, format string, args ...any) {
	if len(*to) < MaxFindings {
		*to = append(*to, Finding{p, Clip(fmt.Sprintf(format, args...), 600)})
	}
}

// Fault reports what stops the policy from loading.
func (p *Place) Fault(format string, args ...any) {
	if !p.File.Full() && !p.Excused() {
		p.add(&p.File.Faults, format, args...)
	}
}

// Warn reports what loads, but is probably not meant.
func (p *Place) Warn(format string, args ...any) { p.add(&p.File.Warnings, format, args...) }

// Slip reports a fault if it would leave something open, and otherwise a
// warning. A file that could not be read may explain any slip.
func (p *Place) Slip(opens bool, format string, args ...any) {
	if opens && !p.File.Incomplete {
		p.Fault(format, args...)
	} else {
		p.Warn(format, args...)
	}
}

// Reject reports a value that cannot be read, and excuses it.
func (p *Place) Reject(format string, args ...any) {
	p.Fault(format, args...)
	p.Excuse()
}

// Excuse silences any further fault in the value.
func (p *Place) Excuse() {
	if p.File.excused == nil {
		p.File.excused = map[string]bool{}
	}
	if !p.File.Full() {
		p.File.excused[p.File.Name+":"+p.Path()] = true
	}
}

// Excused reports whether the value, or one around it, could not be read.
func (p *Place) Excused() bool {
	return p != nil && len(p.File.excused) > 0 && (p.File.excused[p.File.Name+":"+p.Path()] || p.Up.Excused())
}
