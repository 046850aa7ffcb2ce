package ladder

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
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
	// asks means that an enforced rule can put a question to the agent.
	asks bool
	// holds means that some action can be held. Other zones read no denials.
	holds bool
	// secretArgs and secretFacts list the names that are sensitive, in any action.
	secretArgs, secretFacts []string
	// stored means that the store is known to hold the policy's text.
	stored atomic.Bool
}

// prepare reports at once all that the policy needs and the engine lacks.
func (e *Engine) prepare(p *Policy) (z *zone, err error) {
	if p == nil || p.Version() == "" {
		return nil, errors.New("there is no policy: get one from Load or Parse")
	}
	z = &zone{Parts: compiled.Of(p), policy: p, version: p.Version()}
	z.needs, z.dimensions = z.Guards.Needs(), dimensionsOf(z.Scope)
	z.asks = slices.ContainsFunc(z.Enforced.Entries(), func(rule *rules.Entry) bool {
		return rule.Assess != "" || slices.ContainsFunc(rule.Paths, z.mayAsk)
	})
	z.holds = z.needs.Holds || z.asks || z.Facts.Reads("effects", "") || slices.ContainsFunc(z.Enforced.Entries(), (*rules.Entry).MayHold)
	z.secretArgs = slices.Concat(z.needs.Sensitive, z.SecretArgs)
	for name, shape := range z.Facts.Shapes() {
		if shape.Sensitive {
			z.secretFacts = append(z.secretFacts, name)
		}
	}

	faults := slices.Concat(
		unregistered(z.needs.Checks, e.checks, "check", "WithCheck"),
		unregistered(z.needs.Updates, e.updates, "update", "WithUpdate"),
		unregistered(z.needs.Models, e.models, "smart", "WithSmart"),
	)
	if reader := z.readerOfEffects(); reader != "" && e.observer == nil {
		faults = append(faults, fmt.Errorf("%s reads effect or effects, and there is no Observer to give them: use WithObserver", reader))
	}
	if len(z.needs.Durable) > 0 && !e.storeChosen {
		faults = append(faults, fmt.Errorf("the budget %s runs for a day or a month, and would start again at each restart: choose a store with WithStore", z.needs.Durable[0]))
	}
	if len(z.needs.Sensitive) > 0 && e.digestKey == nil {
		faults = append(faults, fmt.Errorf("the argument %s is sensitive, and could be guessed from a plain digest: give a digest key with WithDigestKey", z.needs.Sensitive[0]))
	}
	if e.key != nil {
		z.signer, err = record.NewSigner(e.key, z.Zone)
	}
	return z, errors.Join(append(faults, err)...)
}

func (z *zone) mayAsk(path *expr.Path) bool {
	return path.Root == "facts" && (path.Name == "" || z.Facts.Asks(path.Name))
}

func unregistered[F CheckFunc | UpdateFunc | SmartFunc](names []string, registered map[string]F, kind, option string) (faults []error) {
	for _, name := range names {
		if registered[name] == nil {
			faults = append(faults, fmt.Errorf("the policy names the %s function %s, which is not registered: use %s", kind, name, option))
		}
	}
	return faults
}

func (z *zone) readerOfEffects() string {
	for _, rule := range slices.Concat(z.Enforced.Entries(), z.Monitored.Entries()) {
		if rule.Reads("effect", "") || rule.Reads("effects", "") {
			return "the rule " + rule.ID
		}
	}
	switch {
	case z.needs.Effects:
		return "a guard"
	case z.Facts.Reads("effects", ""):
		return "a fact"
	}
	return ""
}

// enforces reports whether anything in the zone can stop an action.
func (z *zone) enforces() bool {
	return z.Mode == rules.Enforce || z.needs.Enforces || len(z.Enforced.Entries()) > 0
}

// commit sends the policy's text along with the first entry that cites it.
func (z *zone) commit(txn *state.Txn) error {
	if z.stored.Load() {
		return txn.Commit()
	}
	txn.Write(store.Write{Key: policyKey(z.version), Value: z.policy.Text(), IfAbsent: true})
	err := txn.Commit()
	if err == nil {
		z.stored.Store(true)
	}
	return err
}
