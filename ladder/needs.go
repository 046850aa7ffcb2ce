package ladder

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/record"
)

// Requirements is what a policy needs of the engine that runs it.
type Requirements struct {
	// Checks, Updates and Models name the host's functions that guards call.
	Checks, Updates, Models []string
	// Observer means that something reads effects. Store means that a budget must
	// outlast a restart, and DigestKey that an argument is sensitive.
	Observer, Store, DigestKey bool
}

// Needs returns what New will demand for the policy.
func Needs(p *Policy) Requirements {
	parts := compiled.Of(p)
	n := parts.Guards.Needs()
	return Requirements{
		slices.Clone(n.Checks), slices.Clone(n.Updates), slices.Clone(n.Models),
		readerOfEffects(&parts) != "", len(n.Durable) > 0, len(n.Sensitive) > 0,
	}
}

func (c *config) lacks(z *zone) []error {
	faults := slices.Concat(
		unregistered(z.needs.Checks, c.checks, "check", "WithCheck"),
		unregistered(z.needs.Updates, c.updates, "update", "WithUpdate"),
		unregistered(z.needs.Models, c.models, "smart", "WithSmart"),
	)
	if reader := readerOfEffects(&z.Parts); reader != "" && c.observer == nil {
		faults = append(faults, fmt.Errorf("%s reads effect or effects, and there is no Observer to give them: use WithObserver", reader))
	}
	if len(z.needs.Durable) > 0 && !c.storeChosen {
		faults = append(faults, fmt.Errorf("the budget %s runs for a day or more, and would start again at each restart: choose a store with WithStore", z.needs.Durable[0]))
	}
	if len(z.needs.Sensitive) > 0 && c.digestKey == nil {
		faults = append(faults, fmt.Errorf("the argument %s is sensitive, and could be guessed from a plain digest: give a digest key with WithDigestKey", z.needs.Sensitive[0]))
	}
	for _, name := range slices.Sorted(maps.Keys(c.sources)) {
		switch shape, declared := z.Facts.Shapes()[name]; {
		case !declared:
			faults = append(faults, fmt.Errorf("there is a source for the fact %s, which the policy does not declare", name))
		case c.sources[name].keyed && shape.Type != record.TypeMap:
			faults = append(faults, fmt.Errorf("the fact %s has a keyed source, so its type must be map", name))
		}
	}
	return faults
}

func unregistered[F CheckFunc | UpdateFunc | SmartFunc](names []string, registered map[string]F, kind, option string) (faults []error) {
	for _, name := range names {
		if registered[name] == nil {
			faults = append(faults, fmt.Errorf("the policy names the %s function %s, which is not registered: use %s", kind, name, option))
		}
	}
	return faults
}

func readerOfEffects(p *compiled.Parts) string {
	for _, rule := range slices.Concat(p.Enforced.Entries(), p.Monitored.Entries()) {
		if rule.Reads("effect", "") || rule.Reads("effects", "") {
			return "the rule " + rule.ID
		}
	}
	switch {
	case p.Guards.Needs().Effects:
		return "a guard"
	case p.Facts.Reads("effects", ""):
		return "a fact"
	}
	return ""
}
