package ladder

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
)

func guessable(e expr.Effect) bool { return e.Kind == "" && e.Unreadable&record.FieldKind == 0 }

// guessKind is the second rung. It reports whether effects gained a kind.
func (p *pass) guessKind() bool {
	hangs := func(f rules.Finding) bool { return f.Doubt != nil && f.Doubt.NeedsKind }
	if p.engine.classifier == nil || p.classified || !slices.ContainsFunc(p.effects, guessable) {
		return false
	}
	if !slices.ContainsFunc(p.enforced.Findings, hangs) &&
		(p.zone.Mode != rules.Monitor || !slices.ContainsFunc(p.monitored.Findings, hangs)) {
		return false
	}
	classifier, ctx, action := p.engine.classifier, p.ctx, p.copyOf(&p.action)
	kind, err := protect(ctx, func() (string, error) { return classifier.Classify(ctx, action) })
	if err != nil {
		kind, p.hostErr = "", errors.Join(p.hostErr, fmt.Errorf("the Classifier: %w", err))
	}
	p.classified, p.guess = true, kind
	if kind == "" {
		p.rec.Rungs = append(p.rec.Rungs, record.RungStep{Rung: record.RungClassifier, Result: "no_guess"})
		return false
	}
	p.step(record.RungClassifier, "guessed", "", kind)
	p.flag(record.FlagGuessedKind)
	p.applyGuess()
	return true
}

func (p *pass) applyGuess() {
	for i := range p.effects {
		if p.guess != "" && guessable(p.effects[i]) {
			setKind(&p.effects[i], p.guess)
			p.guessed = append(p.guessed, i)
		}
	}
}
