// Package policy reads, checks and compiles the document that describes a zone.
//
// Use [Load] for a YAML or JSON file, [Parse] for bytes, and [New] for a
// [Document] built in Go. A faulty policy never loads: the error is a [Faults],
// which lists every fault with its position. A policy that loads may still hold
// things that are probably not meant, which [Policy.Warnings] lists.
//
// The format is described in docs/policy.md, and for editors in
// docs/policy.schema.json.
package policy

//go:generate go run ./internal/schemagen ../.. ../../docs/policy.schema.json
