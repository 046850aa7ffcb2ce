// Package disk reads and writes the files that are named on a command line.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// FS is the whole file system, so that a policy can include ../x.yaml. Its
// names start with root, by which [Shorten] finds them in a message.
type FS struct{}

const root = "@disk"

// Open takes what [Name] returns.
func (FS) Open(name string) (fs.File, error) {
	if !strings.HasPrefix(name, root+"/") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return os.Open(Path(name))
}

// Name returns a file's name in [FS]. It follows the links in its folder's
// path, so that .. leads where it would for any other program.
func Name(file string) string {
	folder, base := filepath.Split(file)
	if current, err := os.Getwd(); err == nil && !filepath.IsAbs(folder) {
		folder = current + string(filepath.Separator) + folder
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return path.Join(root, filepath.ToSlash(folder), base)
}

// Path returns the absolute path of a name in [FS].
func Path(name string) string {
	name = strings.TrimPrefix(name, root+"/")
	if !filepath.IsAbs(name) { // as it is with a drive letter
		name = "/" + name
	}
	return filepath.FromSlash(name)
}

// Shorten writes the names of [FS] in a message as the user would.
func Shorten(message string) string {
	return strings.NewReplacer(Name(".")+"/", "", root, "").Replace(message)
}

// Create makes a private file, or fails with [fs.ErrExist]. It links a finished
// file into place, so that no other process reads half of it.
func Create(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(text)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path)
}
