// Package laddertest tests policies, and the code around an engine.
//
// [Test] runs case files from go test, and [Run] runs one from a program. Their
// format is in docs/tool.md. [Clock] is a clock that moves only when told to,
// and [TestStore] checks an implementation of a store.
package laddertest
