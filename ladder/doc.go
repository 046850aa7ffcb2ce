// Package ladder decides whether an action may run.
//
// A newcomer needs five names: [Load], [New], [Action], [Engine.Decide] and
// [Decision].
//
//	policy, err := ladder.Load(fsys, "shop.yaml")
//	engine, err := ladder.New(policy)
//	decision, err := engine.Decide(ctx, action)
//	if decision.Proceed() {
//		// Run it with decision.Args, then call engine.Report.
//	}
//
// One decision joins rules, a pipeline of guards, and a ladder for what no rule
// settles: a classifier, the agent's own declaration, and a fallback. Every
// decision is recorded, and is signed if the engine has a key.
//
// No failure loosens. A missing value, a wrong type, an error, a panic or a
// dead store never lets an action run that would otherwise have been stopped.
//
// # Other ways to ask
//
// [Engine.Check] never asks the agent, and turns what is missing into an error.
// [Engine.Resolve] fetches what is missing. [Engine.Preview] changes nothing.
//
// # People
//
// A held action opens a review. [Engine.Reviews] lists them and [Engine.Answer]
// settles one; the agent then tries again. [Engine.Override] lifts a rule for
// a while.
//
// # Afterwards
//
// [Engine.Report] says how an action ended. [Engine.Records] lists what was
// decided, and package record verifies and explains it.
package ladder
