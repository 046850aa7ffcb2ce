//go:build unix

package agentconfig

import (
	"io/fs"
	"os"
	"syscall"
)

func sameOwner(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && info.Sys().(*syscall.Stat_t).Uid == other.Sys().(*syscall.Stat_t).Uid
}
