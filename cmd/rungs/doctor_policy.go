package main

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/rungs/rungs/examples/policies"
	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/severity"
)

// examinePolicy finds a policy that does not load, or that stops nothing.
func (d *diagnosis) examinePolicy(ctx context.Context, file string) {
	p, err := disk.LoadPolicy(ctx, file)
	if err != nil {
		d.problem("Mend the policy, and check it with: rungs lint "+file, "The hook would refuse every call, since its policy does not load:\n%v", err)
		return
	}
	var doc struct {
		Mode     severity.Mode
		Default  any
		Policies []struct {
			Mode  severity.Mode
			Rules []struct{}
		}
	}
	_ = json.Unmarshal([]byte(p.Text()), &doc) // the loader wrote it
	rules := map[severity.Mode]int{}
	for _, group := range doc.Policies {
		rules[cmp.Or(group.Mode, doc.Mode, severity.Enforce)] += len(group.Rules)
	}
	d.note("Its policy is %s, with %s enforced and %d monitored.", file, count(rules[severity.Enforce], "rule"), rules[severity.Monitor])
	// What no policy at all would lack is what this one enforces.
	if len(policy.Removed(p, nil)) == 0 && (doc.Default == "allow" || doc.Mode == severity.Monitor) {
		d.problem(`Remove "mode: monitor" once rungs journal shows what you expect, or include `+starterFile+".", "The policy %s enforces no rule or guard, so it stops nothing.", file)
	}
	for _, name := range p.Files() {
		path := disk.Path(name)
		if text, _ := os.ReadFile(path); filepath.Base(path) == starterFile && string(text) != policies.CodingAgent {
			d.note("%s is not this version's starter. To renew it, move it away and run rungs init.", path)
		}
	}
}
