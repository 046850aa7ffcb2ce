package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rungs/rungs/ladder"
)

// disk is the whole file system, so that a policy can include ../x.yaml. Its
// names start with diskRoot, by which shorten finds them in a message.
type disk struct{}

const diskRoot = "@disk"

func (disk) Open(name string) (fs.File, error) {
	name, inside := strings.CutPrefix(name, diskRoot+"/")
	if !inside {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	if !filepath.IsAbs(name) { // as it is with a drive letter
		name = "/" + name
	}
	return os.Open(filepath.FromSlash(name))
}

// onDisk returns a file's name in disk. It follows the links in its folder's
// path, so that .. leads where it would for any other program.
func onDisk(file string) string {
	folder, base := filepath.Split(file)
	if !filepath.IsAbs(folder) {
		if current, err := os.Getwd(); err == nil {
			folder = current + string(filepath.Separator) + folder
		}
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return path.Join(diskRoot, filepath.ToSlash(folder), base)
}

// shorten writes the names of disk in a message as the user would.
func shorten(message string) string {
	return strings.NewReplacer(onDisk(".")+"/", "", diskRoot, "").Replace(message)
}

func loadPolicy(file string) (*ladder.Policy, error) { return ladder.Load(disk{}, onDisk(file)) }
