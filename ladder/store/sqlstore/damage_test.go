package sqlstore_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder/store"
)

// damaged is the size of the journal that is damaged.
const damaged = 15

// toDamage returns such a journal. On SQLite, its start and middle are in the
// indexes, and its end is not yet.
func toDamage(t *testing.T, d database) *signedShop {
	s := newSignedShop(t, d)
	together(t, 118, func(int) error { return s.store.Commit(t.Context(), "another", store.Commit{Entry: entry("e")}) })
	s.write(t, damaged)
	execute(t, s.db, "DELETE FROM rungs_journal WHERE namespace = 'another'; DELETE FROM rungs_leaves WHERE namespace = 'another'")
	return s
}

// A damage is done to the entry at a position, or to it and the one after it.
type damage struct {
	name, want string
	do         func(t *testing.T, s *signedShop, position int)
	pair       bool
}

func bySQL(statement string) func(*testing.T, *signedShop, int) {
	return func(t *testing.T, s *signedShop, position int) {
		execute(t, s.db, strings.ReplaceAll(statement, "$P", strconv.Itoa(position)))
	}
}

// swap exchanges two positions, by way of others that no key holds.
func swap(table string) string {
	return fmt.Sprintf(`UPDATE %[1]s SET position = position + 1000 WHERE position IN ($P, $P + 1);
		UPDATE %[1]s SET position = 2 * $P + 1001 - position WHERE position >= 1000;`, table)
}

var damages = []damage{
	{name: "edited", want: "was changed", do: func(t *testing.T, s *signedShop, p int) {
		s.setText(t, p, strings.Replace(s.text(t, p), `"shop"`, `"shoq"`, 1))
	}},
	{name: "garbled", want: "was changed", do: func(t *testing.T, s *signedShop, p int) { s.setText(t, p, "\xff\n") }},
	{name: "hashed anew", want: "was changed", do: func(t *testing.T, s *signedShop, p int) { s.rewrite(t, p, false) }},
	{name: "hidden by its id", want: "column id", do: bySQL(`UPDATE rungs_journal SET id = 'x' WHERE position = $P`)},
	{name: "backdated", want: "column at", do: bySQL(`UPDATE rungs_journal SET at = 0 WHERE position = $P`)},
	{name: "removed", want: "was removed", do: bySQL(`DELETE FROM rungs_journal WHERE position = $P`)},
	{name: "moved away", want: "was removed", do: bySQL(`UPDATE rungs_journal SET namespace = 'x' WHERE position = $P`)},
	{name: "its leaf removed", want: "was added", do: bySQL(`DELETE FROM rungs_leaves WHERE position = $P`)},
	{name: "removed with its leaf", want: "was removed", pair: true,
		do: bySQL(`DELETE FROM rungs_journal WHERE position = $P; DELETE FROM rungs_leaves WHERE position = $P`)},
	{name: "positions swapped", want: "reordered", pair: true, do: bySQL(swap("rungs_journal"))},
	{name: "texts swapped", want: "reordered", pair: true, do: func(t *testing.T, s *signedShop, p int) {
		first, second := s.text(t, p), s.text(t, p+1)
		s.setText(t, p, second)
		s.setText(t, p+1, first)
	}},
}

func TestAnAuditNamesTheFirstDamagedEntry(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		s := toDamage(t, d)
		s.wantIntact(t)
		restore := s.snapshot(t, d)
		positions := []int{damaged / 2}
		if thorough() {
			positions = append(positions, 0, damaged-1)
		}
		for _, damage := range damages {
			for _, position := range positions {
				if damage.pair {
					position = min(position, damaged-2)
				}
				t.Run(fmt.Sprint(damage.name, " at ", position), func(t *testing.T) {
					defer restore(t)
					damage.do(t, s, position)
					s.wantFinding(t, position, damage.want)
				})
			}
		}
		s.wantIntact(t)
	})
}

func TestAnAuditFindsWhatWouldMisleadAQuery(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		s := toDamage(t, d)
		restore := s.snapshot(t, d)
		const columns = "namespace, at, id, kind, principal, action, verdict, next, rule, flags, sealed"
		copyTo := func(position string) string {
			return "INSERT INTO rungs_journal (position, " + columns + ") SELECT " + position + ", " + columns + " FROM rungs_journal WHERE position = $P"
		}
		for statement, want := range map[string]struct {
			position int
			text     string
		}{
			`UPDATE rungs_journal SET verdict = 'blocked' WHERE position = $P`: {7, "column verdict"},
			`UPDATE rungs_journal SET session = '' WHERE position = $P`:        {7, "column session"},
			`DELETE FROM rungs_resources WHERE resource = '<order $P>'`:        {7, "missing from the index"},
			swap("rungs_journal") + swap("rungs_leaves"):                       {8, "column seq"},
			copyTo("$P"): {8, "was added"}, copyTo("-5"): {damaged, "was added"}, copyTo("999"): {damaged, "was added"},
		} {
			bySQL(statement)(t, s, 7)
			s.wantFinding(t, want.position, want.text)
			restore(t)
		}
	})
}

func TestAKeptCheckpointShowsACutEndAndARewrittenHistory(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		s := newSignedShop(t, d)
		s.write(t, 15)
		kept := s.keep(t)
		restore := s.snapshot(t, d)
		cut := bySQL(`DELETE FROM rungs_journal WHERE position >= $P; DELETE FROM rungs_leaves WHERE position >= $P`)
		for _, position := range []int{0, 7, 14} {
			cut(t, s, position)
			s.wantIntact(t)
			s.wantFinding(t, position, "the end was cut off", kept)

			// The engine itself then fills the journal up again.
			s.write(t, 20)
			s.wantIntact(t)
			s.wantFinding(t, 0, "the history was rewritten", kept)
			restore(t)
		}
		for _, event := range []int{4, 9, 14} {
			s.rewrite(t, event, true)
			s.wantIntact(t)
			s.wantFinding(t, 0, "the history was rewritten", kept)
			restore(t)
		}
		s.rewrite(t, 7, true)
		s.wantFinding(t, 7, "is not signed")
		restore(t)
		s.write(t, 5)
		s.wantIntact(t, kept)

		// The engine's own last checkpoint shows a cut end too, unless it is removed.
		_, err := s.Checkpoint(t.Context())
		check(t, err)
		cut(t, s, 19)
		s.wantFinding(t, 19, "the journal's own checkpoint")
		if _, err := s.Checkpoint(t.Context()); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("on a journal that was cut, Checkpoint returned %v", err)
		}
	})
}
