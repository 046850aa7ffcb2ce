// Package rungs decides whether an action may run: an AI agent's tool call, a
// refund, a trade. This package is only the table of contents.
//
// Start with [github.com/rungs/rungs/ladder]: load a policy, make an
// engine, and run each action through Do. For most programs that one import is
// enough.
//
// Reach for the others when you need them:
//
//   - ladder/store/sqlstore keeps state in SQLite or PostgreSQL.
//   - ladder/observe reads what a coding agent's tool call does, and
//     ladder/classify guesses the kind of an unknown tool.
//   - ladder/slogger and ladder/otelrungs log and trace decisions.
//   - ladder/laddertest runs case files, and tests a Store of your own.
//   - ladder/policy builds a policy from Go structs.
//   - pep/mcpgate guards an MCP server, and pep/inbox is the reviewers' page.
//   - record verifies and explains decisions, and links no engine.
//   - severity, guards and declare each decide by one part of a policy, with no
//     engine and no state.
//
// The program cmd/rungs tests policies, guards coding agents, and serves
// decisions over HTTP.
package rungs
