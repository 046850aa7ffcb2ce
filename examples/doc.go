// Package examples is the manual in code. Read its Example tests in this order:
//
//   - decide, missingContext, preview and override: rules;
//   - refund: guards, an approval, and a signature checked at the tool;
//   - rung1Rule, rung2Classifier, rung3Declaration and rung4Fallback: the ladder;
//   - monitor: trying a policy out.
//
// Package ladder has an Example of each call that a host makes, such as Do, and
// package record of verifying what was decided.
// Beside this package, quickstart is the smallest whole program, policies holds
// example policies and recipes with their case files, and the module eino guards
// the tools of an agent framework.
package examples
