// Package policies holds example policies, with their case files.
package policies

import _ "embed"

// CodingAgent is the text of coding-agent.yaml, the starter that rungs init writes.
//
//go:embed coding-agent.yaml
var CodingAgent string
