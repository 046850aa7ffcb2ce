package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func claudeFolder(e *event) (string, error) {
	if stated := os.Getenv("CLAUDE_PROJECT_DIR"); filepath.IsAbs(stated) {
		return filepath.Clean(stated), nil
	}
	return filepath.Clean(e.Cwd), nil
}

func geminiFolder(e *event) (string, error) { return filepath.Clean(e.Cwd), nil }

// codexFolder is the hook's own folder: Codex starts it in the session's, while
// an event's cwd is whichever the model chose for that call.
func codexFolder(e *event) (string, error) {
	own, err := os.Getwd()
	if err == nil {
		own, err = filepath.EvalSymlinks(own)
	}
	if err != nil {
		return "", fmt.Errorf("cannot tell the project's folder: %w", err)
	}
	// Paths are judged as text, so the event's spelling of that folder is better.
	for folder := filepath.Clean(e.Cwd); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if resolve(folder) == own {
			return folder, nil
		}
	}
	return own, nil
}

// resolve follows the links in a path, and returns "" if it leads nowhere.
func resolve(path string) string {
	if path == "" {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}

// otherWorktrees returns the folders that stand where the project does in its
// repository's other work trees. It reads git's files, since running git would
// take longer than the rest of the hook.
func otherWorktrees(project string) []string {
	project, others := resolve(project), []string{}
	top, common := repositoryOf(project)
	if common == "" {
		return others
	}
	tops := []string{filepath.Dir(common)}
	entries, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range entries {
		tops = append(tops, filepath.Dir(pathIn(filepath.Join(common, "worktrees", entry.Name(), "gitdir"))))
	}
	for _, other := range tops {
		// A work tree must point back, or a stale entry would open whatever is there now.
		if _, its := repositoryAt(other); its == common && resolve(other) != top && filepath.IsAbs(other) {
			others = append(others, filepath.Join(other, strings.TrimPrefix(project, top)))
		}
	}
	slices.Sort(others)
	return slices.Compact(others)
}

// repositoryOf returns the top of the work tree that holds a folder, and the git
// folder that all its work trees share. Both are empty if there is none.
func repositoryOf(folder string) (top, common string) {
	for ; filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if found, common := repositoryAt(folder); found {
			return folder, common
		}
	}
	return "", ""
}

func repositoryAt(folder string) (found bool, common string) {
	git := filepath.Join(folder, ".git")
	info, err := os.Stat(git)
	switch {
	case err != nil:
		return false, ""
	case info.IsDir():
		return true, resolve(git)
	}
	own := pathIn(git)
	if shared := pathIn(filepath.Join(own, "commondir")); own != "" && shared != "" {
		own = shared
	}
	return true, resolve(own)
}

// pathIn returns the path that one of git's small files holds, or "".
func pathIn(file string) string {
	const limit = 8 << 10
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	text, _ := os.ReadFile(file)
	path := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}
