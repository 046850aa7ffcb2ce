package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/handle"
	"github.com/rungs/rungs/internal/load"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/severity"
)

// A Policy is a valid, compiled document. It never changes, so engines may
// share one.
type Policy struct {
	parts
	text     string
	version  string
	warnings []Fault
	files    []string
}

type parts = handle.To[compiled.Parts]

// Zone returns the zone's name.
func (p *Policy) Zone() string { return handle.Get(p).Zone }

// Version returns a hash of the content, with includes merged.
func (p *Policy) Version() string { return p.version }

// Text returns the document as JSON, with includes merged.
func (p *Policy) Text() string { return p.text }

// Warnings returns what loads, but is probably not meant.
func (p *Policy) Warnings() []Fault { return slices.Clone(p.warnings) }

// Files returns the names of the files that were read, the policy's own first.
func (p *Policy) Files() []string { return slices.Clone(p.files) }

// compile takes over a merged and valid document.
func compile(doc *Document, patternOrder []string, env *expr.Env) (*Policy, error) {
	defer env.Trim()
	mode := cmp.Or(doc.Mode, severity.Enforce)
	ruleSpec := severity.Spec{Mode: mode, Ask: doc.Ask, Targets: doc.Targets, Policies: doc.Policies}
	factSpec := declare.Spec{Facts: doc.Facts}
	guardSpec := guards.Spec{
		Mode: mode, Default: doc.Default, Actions: doc.Actions, PatternOrder: patternOrder,
		Reusable: doc.Reusable, Playbooks: doc.Playbooks,
	}
	shared := load.New(env)
	handle.Set(&ruleSpec, shared)
	handle.Set(&factSpec, shared)
	handle.Set(&guardSpec, shared)
	ruleSet, ruleErr := severity.New(ruleSpec)
	guardSet, guardErr := guards.New(guardSpec)
	factSet, factErr := declare.New(factSpec) // last, since it needs to know what reads each fact
	text, err := json.Marshal(doc)
	if err := errors.Join(ruleErr, factErr, guardErr, err); err != nil {
		return nil, err
	}
	z := compiled.Parts{
		Zone: doc.Zone, Mode: string(mode), Scope: doc.Scope,
		Ask:  rules.Ask{Behavior: string(doc.Ask.Behavior), Delivery: string(cmp.Or(doc.Ask.Delivery, severity.ToPlatform))},
		Sets: handle.Get(ruleSet).Sets, Facts: handle.Get(factSet), Guards: handle.Get(guardSet),
	}
	for name, action := range doc.Actions {
		if action.Kind != "" {
			z.Enforced.DeclareKind(name, action.Kind)
			z.Monitored.DeclareKind(name, action.Kind)
		}
	}
	z.SecretArgs = z.Facts.SpreadSecrecy(z.Guards.Needs().Sensitive)

	hash := sha256.New()
	hash.Write(text)
	for _, pattern := range patternOrder {
		hash.Write([]byte("\x00" + pattern))
	}
	return &Policy{parts: handle.Of(z), text: string(text), version: "pv-" + hex.EncodeToString(hash.Sum(nil)[:16])}, nil
}
