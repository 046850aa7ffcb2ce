package laws

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

// A reading is what one decision has found of facts that its action lacks.
type reading struct {
	// fetched has a name for each call of a source, and asked those since the last update.
	fetched, asked []string
	// sourced and drawn have what enforced conditions read, from the host's
	// sources and from evidence.
	sourced, drawn map[string]any
	// early means that the action is not final, so no source is asked.
	early bool
}

// fact returns the value that conditions read, or nil and why there is none:
// from the action, else from the host's source, else from evidence.
func (v view) fact(name string) (any, truth) {
	if value := v.action.Facts[name]; value != nil {
		return value, yes
	}
	if v.blind {
		return nil, lacks("facts." + name)
	}
	if value, doubt := v.fetch(name); value != nil || doubt.cause != decided {
		return value, doubt
	}
	value, doubt := v.evidence(name)
	if !v.monitoring {
		v.reading.drawn[name] = value
	}
	switch {
	case doubt.cause != decided:
		return nil, doubt
	case v.zone.Facts[name].Ask != "":
		return nil, truth{cause: question, facts: []string{name}, absent: true}
	case value == nil:
		return nil, truth{cause: missing, needs: []string{"facts." + name}, absent: true}
	}
	return value, yes
}

func (v view) fetch(name string) (any, truth) {
	source, registered := v.host.Facts[name]
	if !registered {
		return nil, yes
	}
	if v.reading.early && !slices.Contains(v.reading.asked, name) {
		return nil, lacks("facts." + name)
	}
	if !slices.Contains(v.reading.asked, name) {
		v.reading.asked, v.reading.fetched = append(v.reading.asked, name), append(v.reading.fetched, name)
	}
	value, works := source.value()
	if f, whole := v.zone.Facts[name]; !works || whole && !f.fits(value) {
		return nil, truth{cause: erred}
	}
	if value != nil && !v.monitoring {
		v.reading.sourced[name] = value
	}
	return value, yes
}

// has is undecided for a fact that nobody can say is absent.
func (v view) has(path string) truth {
	value, doubt := v.read(path)
	if value == nil && strings.HasPrefix(path, "facts.") && !doubt.absent {
		return doubt
	}
	return truth{holds: value != nil}
}

// subject is what a fact or a result is about.
func (v view) subject(about string) (any, truth) {
	v.effect, v.stopgap = record.Effect{}, false
	value, doubt := v.read(cmp.Or(about, "resource"))
	switch {
	case value == "":
		return nil, lacks(about)
	case value == nil && about == "" && soleResource(v.effects) != "":
		return soleResource(v.effects), yes
	}
	return value, doubt
}

// evidence returns what is known of a fact, or nil: first from the action
// itself, then from earlier ones.
func (v view) evidence(name string) (value any, doubt truth) {
	f := v.zone.Facts[name]
	var subject any
	for _, e := range f.Evidence {
		if e.From == "" {
			value, _ = v.read(e.Value)
			continue
		}
		subject, doubt = v.subject(f.About)
		if subject == nil {
			return nil, doubt
		}
	}
	withdrawn := false
	if value == nil && subject != nil {
		value, withdrawn = v.recall(v.zone.topic(v.action.Session, name, subject), f)
	}
	switch {
	case withdrawn && f.Ask == "":
		return nil, lacks("facts." + name)
	case !f.fits(value):
		return nil, truth{cause: erred}
	}
	return value, yes
}
