// Package hookgc lets an ordinary call of the hook end before the first garbage
// collection, which saves a quarter of its time. It is a package of its own
// because main starts last, when the other packages have already caused one.
package hookgc

import (
	"os"
	"runtime/debug"
)

func init() {
	if len(os.Args) > 1 && os.Args[1] == "hook" {
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(512 << 20) // it is soft, and keeps a large call in bounds
	}
}
