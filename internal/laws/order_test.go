package laws

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// shuffled returns the scenario with the policies, and the rules in each, in
// another order. A policy and its revisions are shuffled alike, so that a swap
// that changes nothing still changes nothing.
func shuffled(s scenario) scenario {
	shuffle := func(z *zone) *zone {
		z, random := z.clone(), rand.New(rand.NewPCG(uint64(len(s.Steps)), 0))
		slices.Reverse(z.Policies)
		random.Shuffle(len(z.Policies)-1, func(i, j int) { z.Policies[i], z.Policies[j] = z.Policies[j], z.Policies[i] })
		for _, g := range z.Policies {
			slices.Reverse(g.Rules)
		}
		return z
	}
	s.Policy, s.Steps = shuffle(s.Policy), slices.Clone(s.Steps)
	for i, step := range s.Steps {
		if step.Swap != nil {
			s.Steps[i].Swap = shuffle(step.Swap)
		}
	}
	return s
}

// shown is what a caller and an auditor see of a decision, in its order, less
// the ids and hashes.
func (r *rig) shown() string {
	d := r.last
	parts := []any{d.Reason, d.Flags, d.Questions, d.RequiredContext}
	if rec, err := d.Record.Open(); err == nil {
		parts = append(parts, rec.PrecedenceTrace, rec.MonitoredTrace, rec.Undecided, rec.RulesEvaluated, rec.CitedRuleVersionIDs, rec.Rungs, rec.Values)
	}
	return text(parts...)
}

func TestTheOrderOfRulesNeverMatters(t *testing.T) {
	forAll(t, 400, 30, func(s scenario) string {
		if len(s.Policy.Policies) == 0 {
			return ""
		}
		other := shuffled(s)
		one, two := mustRig(t, s), mustRig(t, other)
		for i := range s.Steps {
			if diff := difference(one.do(s.Steps[i]), two.do(other.Steps[i])); diff != "" {
				return fmt.Sprintf("step %d (-as written +shuffled):\n%s", i+1, diff)
			}
			if a, b := one.shown(), two.shown(); a != b {
				return fmt.Sprintf("step %d shows\n%s\nand, shuffled,\n%s", i+1, a, b)
			}
		}
		return ""
	})
}
