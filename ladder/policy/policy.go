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
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/severity"
)

// A Policy is a valid, compiled document. It never changes, so engines may
// share one.
type Policy struct {
	compiled Compiled
	text     string
	version  string
	warnings []Fault
	files    []string
}

// Compiled is the parts of a Policy that an engine drives. They must not be changed.
type Compiled struct {
	Zone string
	// Mode and Ask are the zone's, with their defaults filled in.
	Mode  severity.Mode
	Ask   severity.Ask
	Scope map[string][]string

	Enforced, Monitored *severity.Set
	Guards              *guards.Set
	Facts               *declare.Facts
	// SecretArgs lists the arguments that sensitive facts are copies of.
	SecretArgs []string
}

// Zone returns the zone's name.
func (p *Policy) Zone() string { return p.compiled.Zone }

// Version returns a hash of the content, with includes merged.
func (p *Policy) Version() string { return p.version }

// Text returns the document as JSON, with includes merged.
func (p *Policy) Text() string { return p.text }

// Warnings returns what lint found: things that load, and can never apply.
func (p *Policy) Warnings() []Fault { return slices.Clone(p.warnings) }

// Files returns the names of the files that were read, the policy's own first.
func (p *Policy) Files() []string { return slices.Clone(p.files) }

// Compiled returns the compiled parts, for use without an engine.
func (p *Policy) Compiled() Compiled { return p.compiled }

// compile takes over a merged and valid document.
func compile(doc *Document, patternOrder []string, env *expr.Env) (*Policy, error) {
	defer env.Trim()
	c := Compiled{
		Zone: doc.Zone, Mode: cmp.Or(doc.Mode, severity.Enforce), Scope: doc.Scope,
		Ask: severity.Ask{Behavior: doc.Ask.Behavior, Delivery: cmp.Or(doc.Ask.Delivery, severity.ToPlatform)},
	}
	rules := severity.Spec{Mode: c.Mode, Ask: c.Ask, Targets: doc.Targets, Policies: doc.Policies}
	var errs [5]error
	c.Enforced, errs[0] = severity.Compile(rules, severity.Enforce, env)
	c.Monitored, errs[1] = severity.Compile(rules, severity.Monitor, env)
	c.Facts, errs[2] = declare.Compile(doc.Facts, env)
	c.Guards, errs[3] = guards.Compile(guards.Spec{
		Mode: c.Mode, Default: doc.Default, Actions: doc.Actions, PatternOrder: patternOrder,
		Reusable: doc.Reusable, Playbooks: doc.Playbooks,
	}, env)
	var text []byte
	text, errs[4] = json.Marshal(doc)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	c.SecretArgs = c.Facts.SpreadSecrecy(c.Guards.Needs().Sensitive)

	hash := sha256.New()
	hash.Write(text)
	for _, pattern := range patternOrder {
		hash.Write([]byte("\x00" + pattern))
	}
	return &Policy{compiled: c, text: string(text), version: "pv-" + hex.EncodeToString(hash.Sum(nil)[:16])}, nil
}
