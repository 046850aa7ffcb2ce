// Package examples is the manual in code. Read its Example tests in this order:
//
//   - decide, missingContext, preview and override: rules;
//   - refund: guards, an approval, and a signature checked at the tool;
//   - rung1Rule, rung2Classifier, rung3Declaration and rung4Fallback: the ladder;
//   - monitor: trying a policy out;
//   - verifyACall and those after it: records and signatures.
//
// Beside it, quickstart is the smallest whole program, rungs is the policy
// author's tool, policies holds example policies with their case files, and the
// module pep has three enforcement points.
package examples
