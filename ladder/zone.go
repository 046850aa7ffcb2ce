package ladder

import (
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/ladder/internal/redact"
	"github.com/rungs/rungs/record"
)

// A zone is a policy as one engine runs it.
type zone struct {
	compiled.Parts
	policy  *Policy
	version string
	needs   pipeline.Needs
	signer  *record.Signer
	// dimensions is Scope in the form that is quickest to check.
	dimensions []dimension
	// asks is the actions about which the agent can be asked, and holds those
	// that can be put to a person. Other actions read no such state.
	asks, holds actionSet
	// held also has those of the policies before it, whose reviews may remain.
	held actionSet
	// mayAsk means that some rule, enforced or not, can have a question.
	mayAsk bool
	// anyAction names what is sensitive in any action.
	anyAction  redact.Redactor
	hasSecrets bool
	// stored means that the store is known to hold the policy's text.
	stored atomic.Bool
}

// newZone reports at once all that the policy needs and the engine lacks.
func newZone(p *Policy, c *config) (z *zone, err error) {
	if p == nil || p.Version() == "" {
		return nil, errors.New("there is no policy: get one from Load or Parse")
	}
	z = &zone{Parts: compiled.Of(p), policy: p, version: p.Version()}
	z.needs, z.dimensions = z.Guards.Needs(), dimensionsOf(z.Scope)
	z.holds.add(z.needs.Held...)
	for _, rule := range z.Enforced.Entries() {
		actions := rule.Actions
		if len(actions) == 0 {
			actions = []string{"*"}
		}
		if z.ruleAsks(rule) {
			z.asks.add(actions...)
		}
		if z.ruleAsks(rule) || rule.MayHold() || rule.Level == rules.HardBlock && z.Facts.Reads("effects", "") {
			z.holds.add(actions...)
		}
	}
	z.held.inherit(&z.holds)
	z.mayAsk = slices.ContainsFunc(slices.Concat(z.Enforced.Entries(), z.Monitored.Entries()), z.ruleAsks)
	z.anyAction.Args = slices.Concat(z.needs.Sensitive, z.SecretArgs)
	for name, shape := range z.Facts.Shapes() {
		if shape.Sensitive {
			z.anyAction.Facts = append(z.anyAction.Facts, name)
		}
	}
	z.hasSecrets = len(z.anyAction.Args)+len(z.anyAction.Facts) > 0
	if c.key != nil {
		z.signer, err = record.NewSigner(c.key, z.Zone)
	}
	return z, errors.Join(append(c.lacks(z), err)...)
}

func (z *zone) ruleAsks(rule *rules.Entry) bool {
	return rule.Assess != "" || slices.ContainsFunc(rule.Paths, func(path *expr.Path) bool {
		return path.Root == "facts" && (path.Name == "" || z.Facts.Asks(path.Name))
	})
}

// enforces reports whether anything in the zone can stop an action.
func (z *zone) enforces() bool {
	return z.Mode == rules.Enforce || z.needs.Enforces || len(z.Enforced.Entries()) > 0
}

// redactor knows the sensitive values that an action and its facts have so far.
func (z *zone) redactor(plan *pipeline.Plan, a *Action, source *facts.Source) (r redact.Redactor) {
	if !z.hasSecrets {
		return r
	}
	var secrets []any
	for _, name := range z.anyAction.Args {
		if plan.Shapes[name].Sensitive || slices.Contains(z.SecretArgs, name) {
			r.Args, secrets = append(r.Args, name), append(secrets, a.Args[name])
		}
	}
	r.Facts = z.anyAction.Facts
	for _, name := range r.Facts {
		secrets = append(secrets, a.Facts[name])
	}
	for name, reading := range source.Readings() {
		if r.Sensitive("facts", name) {
			secrets = append(secrets, reading.Value)
		}
	}
	r.Secrets = redact.NewSecrets(slices.DeleteFunc(secrets, func(v any) bool { return v == nil }))
	return r
}

// An actionSet matches action names in any letter case. It may match too many,
// which costs only a read.
type actionSet struct {
	all             bool
	names, patterns map[string]bool
}

func (s *actionSet) add(names ...string) {
	const maxPatterns = 16
	for _, name := range names {
		if star.IsPattern(name) {
			put(&s.patterns, star.Fold(name), true)
		} else {
			put(&s.names, star.Fold(name), true)
		}
		s.all = s.all || name == "*" || len(s.patterns) > maxPatterns
	}
}

func (s *actionSet) inherit(earlier *actionSet) {
	s.add(slices.Collect(maps.Keys(earlier.names))...)
	s.add(slices.Collect(maps.Keys(earlier.patterns))...)
}

func (s *actionSet) includes(name string) bool {
	if s.all || len(s.names)+len(s.patterns) == 0 {
		return s.all
	}
	name = star.Fold(name)
	for pattern := range s.patterns {
		if star.Match(pattern, name) {
			return true
		}
	}
	return s.names[name]
}
