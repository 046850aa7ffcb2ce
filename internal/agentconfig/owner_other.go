//go:build !unix

package agentconfig

import "io/fs"

func sameOwner(fs.FileInfo, string) bool { return true }
