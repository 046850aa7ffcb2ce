// Package ladder decides whether an action may run.
//
// A newcomer needs four names: [Load], [New], [Action] and [Engine.Do].
//
//	policy, err := ladder.Load(fsys, "shop.yaml")
//	engine, err := ladder.New(policy)
//	result, err := engine.Do(ctx, action, refund) // calls refund only if the action may run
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
// [Guard] puts a typed function behind Do. Where the action runs elsewhere, call
// [Engine.Decide] before it and [Engine.Report] after it. [Engine.Check] is for
// callers that cannot be asked questions. [Engine.Preview] changes nothing, and
// [Engine.Menu] says which actions are worth offering.
//
// # What the engine is given
//
// [WithStore] makes its state last, [WithFact] lets it fetch what rules read, and
// [WithListener] tells you what it did. [Needs] lists what a policy calls for.
//
// # People
//
// A held action opens a review. [Engine.Inbox] lists them, [Engine.Answer] settles
// one, and [Engine.Await] waits for that; the agent then tries again.
// [Engine.Override] lifts a rule for a while.
//
// # Afterwards
//
// [Engine.Records] lists what was decided, and [Engine.Checkpoint] signs the
// journal as a whole. Package record verifies and explains both.
package ladder
