package ladder_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const allowAll = "zone: z\ndefault: allow\n"

func signing(t *testing.T, options ...ladder.Option) (*ladder.Engine, *record.Verifier) {
	key := newKey(t)
	jwks, listing := record.JWKS(key.Public())
	verifier, reading := record.NewVerifier(jwks)
	if err := errors.Join(listing, reading); err != nil {
		t.Fatal(err)
	}
	return newEngine(t, allowAll, append(options, ladder.WithSigner(key))...), verifier
}

func checkpoint(t *testing.T, engine *ladder.Engine) record.Checkpoint {
	t.Helper()
	c, err := engine.Checkpoint(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestProofsHoldAtEverySize(t *testing.T) {
	engine, verifier := signing(t)
	var decisions []ladder.Decision
	var checkpoints []record.Checkpoint
	for _, size := range []int{0, 1, 2, 7, 255, 256, 257, 530} {
		for len(decisions) < size {
			a := action("read", nil)
			a.Resource = "<é\u2028>"
			decisions = append(decisions, decide(t, engine, a, ladder.Run))
		}
		later := checkpoint(t, engine)
		checkpoints = append(checkpoints, later)
		for _, earlier := range checkpoints {
			proof, err := engine.ProveConsistency(t.Context(), earlier, later)
			if err := errors.Join(err, verifier.VerifyConsistency(earlier, later, proof)); err != nil || later.Size != int64(size) {
				t.Errorf("from %d to %d of %d: %v", earlier.Size, later.Size, size, err)
			}
			if earlier.Size == 0 {
				continue
			}
			d := decisions[earlier.Size-1]
			proof, err = engine.ProveInclusion(t.Context(), d.ID, later)
			indented, _ := json.MarshalIndent(d.Record, "", "\t")
			if err := errors.Join(err, verifier.VerifyInclusion(later, d.Record, proof), verifier.VerifyInclusion(later, record.Sealed(indented), proof)); err != nil {
				t.Errorf("entry %d of %d: %v", earlier.Size-1, size, err)
			}
		}
	}
}

func TestProofsShowNothingThatIsFalse(t *testing.T) {
	engine, verifier := signing(t)
	other, _ := signing(t)
	first, second := decide(t, engine, action("a", nil), ladder.Run), decide(t, engine, action("b", nil), ladder.Run)
	earlier := checkpoint(t, engine)
	late := decide(t, engine, action("c", nil), ladder.Run)
	decide(t, other, action("a", nil), ladder.Run)
	later, foreign := checkpoint(t, engine), checkpoint(t, other)
	inclusion, _ := engine.ProveInclusion(t.Context(), first.ID, later)
	consistency, _ := engine.ProveConsistency(t.Context(), earlier, later)
	failure := func(_ record.Proof, err error) error { return err }
	unsigned := bytes.Replace([]byte(first.Record), []byte(first.SignedVerdict), nil, 1)
	for name, test := range map[string][2]error{
		"another record":          {verifier.VerifyInclusion(later, second.Record, inclusion), record.ErrProof},
		"less its signature":      {verifier.VerifyInclusion(later, record.Sealed(unsigned), inclusion), record.ErrProof},
		"another tree":            {verifier.VerifyInclusion(earlier, first.Record, inclusion), record.ErrProof},
		"a stranger's checkpoint": {verifier.VerifyInclusion(foreign, first.Record, inclusion), record.ErrUnknownKey},
		"backwards":               {verifier.VerifyConsistency(later, earlier, consistency), record.ErrProof},
		"no hashes":               {verifier.VerifyConsistency(earlier, later, record.Proof{}), record.ErrProof},
		"a later record":          {failure(engine.ProveInclusion(t.Context(), late.ID, earlier)), ladder.ErrNotFound},
		"no record":               {failure(engine.ProveInclusion(t.Context(), "cns-x", later)), ladder.ErrNotFound},
		"another log":             {failure(engine.ProveConsistency(t.Context(), foreign, later)), record.ErrProof},
		"the wrong order":         {failure(engine.ProveConsistency(t.Context(), later, earlier)), ladder.ErrInvalid},
	} {
		if !errors.Is(test[0], test[1]) {
			t.Errorf("%s: got %v, want %v", name, test[0], test[1])
		}
	}
}

// Past 65,536 entries, the root rests on two levels of kept hashes.
func TestTheRootIsThatOfRFC6962(t *testing.T) {
	s := store.NewMemory()
	engine, _ := signing(t, ladder.WithStore(s))
	checkpoint(t, engine)
	var hashes []tlog.Hash
	for i := range 1<<16 + 300 {
		e := store.Entry{ID: "e", Time: start, Sealed: record.Sealed(fmt.Sprint(i))}
		if err := s.Commit(t.Context(), "z", store.Commit{Entry: e}); err != nil {
			t.Fatal(err)
		}
		hashes = append(hashes, record.NewLeaf(e.Time, e.Sealed).Hash())
	}
	for len(hashes) > 1 {
		var above []tlog.Hash
		for ; len(hashes) > 1; hashes = hashes[2:] {
			above = append(above, tlog.NodeHash(hashes[0], hashes[1]))
		}
		hashes = append(above, hashes...)
	}
	for range 2 {
		if got := checkpoint(t, engine).Root; got != hashes[0] {
			t.Errorf("the root is %v, want %v", got, hashes[0])
		}
	}
}

// A plainStore has only the five methods, and knows no sessions or resources.
type plainStore struct{ store.Store }

func (s plainStore) Records(ctx context.Context, namespace string, q store.Query) (store.Page, error) {
	q.Session, q.Resource = "", ""
	return s.Store.Records(ctx, namespace, q)
}

func TestAStoreWithOnlyFiveMethods(t *testing.T) {
	engine, _ := signing(t, ladder.WithStore(plainStore{store.NewMemory()}))
	for _, engine := range []*ladder.Engine{engine, newEngine(t, allowAll)} {
		if _, err := engine.Checkpoint(t.Context()); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("with no log or no key, Checkpoint returned %v", err)
		}
	}
	for i := range 30 {
		a := action("read", nil)
		a.Session, a.Resource = fmt.Sprint("s", i%3), fmt.Sprint("r", i%2)
		decide(t, engine, a, ladder.Run)
	}
	var pages []int
	for q := (ladder.Query{Session: "s1", Resource: "r1", Limit: 2}); len(pages) == 0 || q.Cursor != ""; {
		page, err := engine.Records(t.Context(), q)
		if err != nil {
			t.Fatal(err)
		}
		pages, q.Cursor = append(pages, len(page.Records)), page.Cursor
	}
	if fmt.Sprint(pages) != "[2 2 1]" {
		t.Errorf("the pages hold %v records, want 2, 2 and 1", pages)
	}

	sweeping := errors.Join(engine.Sweep(t.Context(), start), engine.Sweep(t.Context(), start.Add(time.Second)))
	page, err := engine.Journal(t.Context(), ladder.Query{})
	if err := errors.Join(sweeping, err); err != nil || len(page.Records) != 1 || page.Records[0].Kind() != record.KindSweep {
		t.Errorf("a sweep left %v: %v", page.Records, err)
	}
}
