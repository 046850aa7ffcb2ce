package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rungs/rungs/internal/audit"
	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/record"
)

var auditCommand = command{
	name: "audit", operands: "[EXPORT]",
	summary: "check that nothing in a journal was changed, removed or reordered",
	help: `Audit reads a store, or a file that rungs journal -export wrote, and changes
nothing. It exits with 1 and names the first entry that was changed, removed or
reordered. What a sweep removed, and put on record, passes.

Someone who can write to the database can also cut off the end of a journal, or
rewrite it with all of its hashes. Only a checkpoint that was kept elsewhere shows that.`,
	define: func(flags *flag.FlagSet) runFunc {
		var a auditor
		flags.StringVar(&a.address, "store", "", "the store's `address`: sqlite:PATH or postgres://...")
		flags.StringVar(&a.namespace, "namespace", "", "with -store, audit only this `namespace` (default: all)")
		flags.StringVar(&a.keys, "jwks", "", "the `file` with the trusted JSON Web Key Set; see rungs jwks")
		flags.BoolVar(&a.hashOnly, "hash-only", false, "check no signature: this catches damage, not forgery")
		flags.Int64Var(&a.SignedFrom, "signed-from", 0, "the `position` at which the engine began to sign; entries before it may be unsigned")
		listVar(flags, &a.checkpoints, "checkpoint", "a `file` with one or more checkpoints that were kept elsewhere")
		return a.run
	},
}

type auditor struct {
	audit.Options
	address, namespace, keys string
	hashOnly                 bool
	checkpoints              []string
}

func (a *auditor) run(ctx context.Context, c *console, exports []string) (err error) {
	switch {
	case len(exports) > 1 || (len(exports) == 1) == (a.address != ""):
		return usageError("give either -store, or one file that rungs journal -export wrote")
	case a.hashOnly == (a.keys != ""):
		return usageError("give either -jwks, or -hash-only for a journal that is not signed")
	case a.namespace != "" && a.address == "":
		return usageError("an export holds one namespace, so -namespace goes only with -store")
	case !a.hashOnly:
		a.Verifier, err = readVerifier(a.keys, "")
	}
	for _, file := range a.checkpoints {
		if err == nil {
			err = a.readCheckpoints(file)
		}
	}
	if err != nil {
		return err
	}
	// An audit keeps little and discards much, so collecting at the usual pace takes a quarter of its time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	a.Progress = progress(c)
	if a.address != "" {
		return a.auditStore(ctx, c)
	}
	file, err := os.Open(exports[0])
	if err != nil {
		return err
	}
	defer file.Close()
	summary, err := audit.File(file, a.Options)
	return a.report(c, exports[0], summary, err)
}

func (a *auditor) readCheckpoints(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	values := json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	for n := 1; ; n++ {
		var kept record.Checkpoint
		switch err := values.Decode(&kept); {
		case errors.Is(err, io.EOF) && n > 1:
			return nil
		case err != nil:
			return fmt.Errorf("%s: value %d is not a checkpoint: %w", name, n, err)
		case kept.Signature == "" || kept.Namespace == "":
			return fmt.Errorf("%s: value %d is not a checkpoint as GET /v1/checkpoint gives it", name, n)
		case a.namespace != "" && kept.Namespace != a.namespace:
			return fmt.Errorf("%s: checkpoint %d is of the namespace %q, not %q", name, n, kept.Namespace, a.namespace)
		case a.Verifier != nil:
			if err := a.Verifier.VerifyCheckpoint(kept); err != nil {
				return fmt.Errorf("%s: checkpoint %d cannot be trusted: %w", name, n, err)
			}
		}
		a.Kept = append(a.Kept, kept)
	}
}

func (a *auditor) auditStore(ctx context.Context, c *console) error {
	s, err := state.Read(ctx, a.address)
	if err != nil {
		return err
	}
	defer s.Close()
	// A namespace that was wiped altogether is known only to its checkpoints.
	var vouched []string
	for _, kept := range a.Kept {
		vouched = append(vouched, kept.Namespace)
	}
	namespaces, err := chooseNamespaces(ctx, s, a.namespace, vouched)
	for _, namespace := range namespaces {
		summary, failure := audit.Store(ctx, s.Store, namespace, a.Options)
		switch failure := a.report(c, namespace, summary, failure); {
		case errors.Is(failure, errFound):
			err = errFound
		case failure != nil:
			return failure
		}
	}
	return err
}

func (a *auditor) report(c *console, name string, s audit.Summary, err error) error {
	if finding, damaged := errors.AsType[*audit.Finding](err); damaged {
		c.line("%s: %v", name, finding)
		return errFound
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.line("%s: intact, with %s, %s and %d swept; the root is %s", s.Namespace, count(int(s.Records), "record"), count(int(s.Events), "event"), s.Swept, s.Root)
	if a.hashOnly {
		c.say("  No signature was checked.")
	}
	if s.Vouched == 0 {
		c.say("  No kept checkpoint covers it, so a cut end or a rewritten history would not show.")
	} else {
		c.say("  A kept checkpoint covers %d of its %d entries.", s.Vouched, s.Size)
	}
	return nil
}

// progress notes how far an audit has come, every two seconds.
func progress(c *console) func(checked, size int64) {
	last := time.Now()
	return func(checked, size int64) {
		if time.Since(last) >= 2*time.Second {
			last = time.Now()
			c.note("checked %d of %d entries", checked, size)
		}
	}
}
