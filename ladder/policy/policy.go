package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/severity"
)

// A Policy is a valid, compiled document. It never changes, so engines may
// share one.
type Policy struct {
	parts    //nolint:unused // compiled.Get reaches it
	text     string
	version  string
	warnings []Fault
	files    []string
}

type parts = compiled.Hidden[compiled.Parts] //nolint:unused // compiled.Get reaches it

// Zone returns the zone's name.
func (p *Policy) Zone() string { return compiled.Of(p).Zone }

// Version returns a hash of the content, with includes merged.
func (p *Policy) Version() string { return p.version }

// Text returns the document as JSON, with includes merged.
func (p *Policy) Text() string { return p.text }

// Warnings returns what loads, but is probably not meant.
func (p *Policy) Warnings() []Fault { return slices.Clone(p.warnings) }

// Files returns the names of the files that were read, the policy's own first.
func (p *Policy) Files() []string { return slices.Clone(p.files) }

// compile has severity, guards and declare check and compile their shares of a
// merged document.
func compile(doc *Document, top *check.Place, patternOrder []string) (*compiled.Build, error) {
	ruleSpec := severity.Spec{Mode: doc.Mode, Ask: doc.Ask, Scope: doc.Scope, Targets: doc.Targets, Policies: doc.Policies}
	factSpec := declare.Spec{Facts: doc.Facts}
	guardSpec := guards.Spec{
		Mode: doc.Mode, Default: doc.Default, Actions: doc.Actions, PatternOrder: patternOrder,
		Reusable: doc.Reusable, Playbooks: doc.Playbooks,
	}
	b := compiled.NewBuild(top, doc.Let)
	compiled.Set(&ruleSpec, b)
	compiled.Set(&factSpec, b)
	compiled.Set(&guardSpec, b)
	_, ruleErr := severity.New(ruleSpec)
	_, guardErr := guards.New(guardSpec)
	_, factErr := declare.New(factSpec) // last, since it needs to know what reads each fact
	return b, cmp.Or(ruleErr, guardErr, factErr)
}

// newPolicy takes over a valid document, and what it has compiled to.
func newPolicy(doc *Document, patternOrder []string, b *compiled.Build) (*Policy, error) {
	text, err := json.Marshal(doc)
	if err != nil {
		return nil, err
	}
	b.Env.Trim()
	b.Zone, b.SecretArgs = doc.Zone, b.Facts.SpreadSecrecy(b.Guards.Needs().Sensitive)
	for name, action := range doc.Actions {
		if action.Kind != "" {
			b.Enforced.DeclareKind(name, action.Kind)
			b.Monitored.DeclareKind(name, action.Kind)
		}
	}
	hash := sha256.New()
	hash.Write(text)
	for _, pattern := range patternOrder {
		hash.Write([]byte("\x00" + pattern))
	}
	p := &Policy{text: string(text), version: "pv-" + hex.EncodeToString(hash.Sum(nil)[:16])}
	compiled.Set(p, b.Parts)
	return p, nil
}
