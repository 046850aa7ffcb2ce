package hook

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/disk"
)

// facts notes the project even if the policy does not declare it, since it may later.
func (h *host) facts(ctx context.Context, e *event) (map[string]any, error) {
	var unknown error
	project, err := changeNote(ctx, h, noteKey("project", e.Session, ""), 0, func(folder *string) bool {
		if *folder != "" {
			return false
		}
		*folder, unknown = h.agent.folder(e)
		return unknown == nil
	})
	if err := cmp.Or(err, unknown); err != nil {
		return nil, err
	}
	return h.factsOf(project), nil
}

// factsOf gives only those that the policy declares, since any other would block.
func (h *host) factsOf(project string) map[string]any {
	facts, declared := map[string]any{}, compiled.Of(h.engine.Policy()).Facts.Shapes()
	if _, ok := declared["project"]; ok {
		facts["project"] = project
	}
	if _, ok := declared["worktrees"]; ok {
		facts["worktrees"] = otherWorktrees(project)
	}
	if _, ok := declared["protected"]; ok {
		facts["protected"] = h.protected()
	}
	return facts
}

// protected lists the hook's own files, as named and with their links resolved.
func (h *host) protected() []string {
	paths, files := append(h.stateFiles(), executable()), h.engine.Policy().Files()
	for _, name := range files {
		// The loader has followed the links in the policy's folder, which the agent may not.
		relative, _ := filepath.Rel(filepath.Dir(files[0]), name)
		paths = append(paths, disk.Path(name), filepath.Join(filepath.Dir(h.config.Policy), relative))
	}
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			paths = append(paths, resolved)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (h *host) stateFiles() (paths []string) {
	if h.config.Store == "" {
		return []string{h.config.State}
	}
	if database := h.engine.Store.Path; database != "" {
		for _, suffix := range []string{"", "-wal", "-shm", "-journal", ".digest-key"} {
			paths = append(paths, database+suffix)
		}
	}
	if h.config.DigestKey != "" {
		paths = append(paths, h.config.DigestKey)
	}
	return paths
}
