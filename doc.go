// Package rungs decides whether an action may run: an AI agent's tool call, a
// refund, a trade. This package is only the table of contents.
//
// Start with [github.com/rungs/rungs/ladder]: load a policy, make an
// engine, and call Decide before each action. For most programs that one import
// is enough.
//
// Reach for the others when you need them:
//
//   - ladder/store/sqlstore keeps state in SQLite or PostgreSQL.
//   - ladder/observe reads what a coding agent's tool call does, and
//     ladder/classify guesses the kind of an unknown tool.
//   - ladder/laddertest runs case files, and tests a Store of your own.
//   - ladder/policy builds a policy from Go structs.
//   - record verifies and explains decisions, and links no engine.
//   - severity, guards and declare are the engine's parts, as values in and
//     values out.
//
// The Example tests in package examples are the manual in code.
package rungs
