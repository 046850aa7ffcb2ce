package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/audit"
	"github.com/rungs/rungs/internal/state"
)

// withExport adds -export to a command that has the flags of onStore. An export
// needs neither the policy nor a key, and only reads.
func withExport(flags *flag.FlagSet, otherwise runFunc) runFunc {
	file := flags.String("export", "", "write the whole journal to this new `file`, for rungs audit")
	namespace := flags.String("namespace", "", "with -export, the `namespace` to write, if the store has several")
	return func(ctx context.Context, c *console, operands []string) error {
		filtered := len(operands) > 0
		flags.Visit(func(f *flag.Flag) { filtered = filtered || f.Name == "n" || f.Name == "verdict" })
		switch {
		case *file == "" && *namespace != "":
			return usageError("-namespace goes only with -export")
		case *file == "":
			return otherwise(ctx, c, operands)
		case filtered:
			return usageError("an export is the whole journal, so it takes no id or filter")
		}
		hook := "sqlite:" + filepath.Join(flags.Lookup("state").Value.String(), state.HookDatabase)
		return export(ctx, c, cmp.Or(flags.Lookup("store").Value.String(), hook), *namespace, *file)
	}
}

func export(ctx context.Context, c *console, address, namespace, name string) error {
	s, err := state.Read(ctx, address)
	if err != nil {
		return err
	}
	defer s.Close()
	namespaces, err := chooseNamespaces(ctx, s, namespace, nil)
	if err != nil {
		return err
	}
	if len(namespaces) > 1 {
		return usageError(fmt.Sprintf("give -namespace: the store has %q", namespaces))
	}
	// An earlier export may be the only evidence of what the journal held.
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	entries, err := audit.Export(ctx, s.Store, namespaces[0], file)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	c.line("Wrote the journal of %s to %s. Entries: %d.", namespaces[0], name, entries)
	return nil
}

// chooseNamespaces keeps a mistyped name or an empty store from looking like a sound journal.
func chooseNamespaces(ctx context.Context, s *state.Store, named string, vouched []string) ([]string, error) {
	stored, err := s.Namespaces(ctx)
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(stored, vouched))))
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, errors.New("the store has no journal")
	case named == "" && slices.ContainsFunc(stored, func(name string) bool { return strings.HasPrefix(name, "#") }):
		return nil, fmt.Errorf("give each namespace with -namespace, since the store keeps only a hash of an unusual name: it has %q", stored)
	case named == "":
		return all, nil
	case slices.Contains(all, named):
		return []string{named}, nil
	}
	size, err := s.LogSize(ctx, named)
	if err == nil && size == 0 {
		err = fmt.Errorf("the store has no namespace %q, only %q", named, stored)
	}
	if err != nil {
		return nil, err
	}
	return []string{named}, nil
}
