package agentconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/rungs/rungs/internal/disk"
)

// Installed returns the command by which a person's own settings start the
// hook before a call. Its Text is empty if they do not.
func (m Machine) Installed(a Agent) (Command, error) {
	_, replaced, err := m.merged(a, map[string]Handler{a.Before: {}})
	if len(replaced) == 0 {
		return Command{}, err
	}
	return replaced[0], err
}

// A Change is what Install did.
type Change struct {
	// Backup is empty if there was no file, or nothing to change.
	File, Backup string
	Written      bool
}

// Install puts a handler under each event of a person's own settings.
func (m Machine) Install(a Agent, handlers map[string]Handler) (Change, error) {
	change := Change{File: m.UserFile(a)}
	texts, _, err := m.merged(a, handlers)
	if err != nil || bytes.Equal(texts.before, texts.after) {
		return change, err
	}
	if texts.before == nil {
		err = disk.Create(change.File, texts.after)
	} else {
		change.Backup, err = rewrite(change.File, texts)
	}
	change.Written = err == nil
	return change, err
}

type edit struct{ before, after []byte }

func (m Machine) merged(a Agent, handlers map[string]Handler) (e edit, replaced []Command, err error) {
	file := m.UserFile(a)
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot merge the hook into %s: %w\nThe file is unchanged. Mend it, or add by hand what this prints: rungs hook settings -agent %s", file, err, a.Name)
		}
	}()
	if target, err := os.Readlink(file); err == nil && !exists(file) {
		return e, nil, fmt.Errorf("it is a link to %s, which does not exist", target)
	}
	e.before, err = readFile(file)
	if err != nil {
		return e, nil, err
	}
	d, err := a.open(e.before)
	if err != nil {
		return e, nil, err
	}
	for _, event := range a.events() {
		commands, err := d.merge(m, event, handlers[event])
		if err != nil {
			return e, nil, err
		}
		replaced = append(replaced, commands...)
	}
	e.after = d.root.Pack()
	// The other agents could not read the file if it kept its mark.
	if a.mark && bytes.HasPrefix(e.before, []byte(byteOrderMark)) {
		e.after = append([]byte(byteOrderMark), e.after...)
	}
	return e, replaced, nil
}

// rewrite writes in place, since a file that took this one's name would lose its
// links, owner, mode and access lists. The backup covers a write that breaks off.
func rewrite(path string, e edit) (backup string, err error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return "", fmt.Errorf("%s is read-only: make it writable, or add by hand what rungs hook settings prints", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	backup, err = backUp(path, e.before)
	if err != nil {
		return "", fmt.Errorf("cannot back up %s, so it is unchanged: %w", path, err)
	}
	if now, _ := readFile(path); !bytes.Equal(now, e.before) {
		return backup, fmt.Errorf("another program has just changed %s: try again", path)
	}
	if _, err := file.Write(e.after); err != nil {
		return backup, fmt.Errorf("%w: restore it from %s", err, backup)
	}
	return backup, errors.Join(file.Truncate(int64(len(e.after))), file.Sync())
}

// backUp overwrites no earlier backup.
func backUp(path string, text []byte) (string, error) {
	name := path + ".before-rungs"
	for n := 2; ; n++ {
		if err := disk.Create(name, text); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		name = fmt.Sprintf("%s.before-rungs-%d", path, n)
	}
}
