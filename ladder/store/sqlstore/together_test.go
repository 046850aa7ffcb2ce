package sqlstore_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

func TestNoCommitIsFailedByAnotherInItsGroup(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		db := d.open(t)
		s := storeIn(t, db)
		if d.Driver == "pgx" {
			execute(t, db, "ALTER TABLE rungs_journal ADD CONSTRAINT unwelcome CHECK (principal <> 'unwelcome')")
		} else {
			execute(t, db, `CREATE TRIGGER unwelcome BEFORE INSERT ON rungs_journal WHEN new.principal = 'unwelcome'
				BEGIN SELECT RAISE(ABORT, 'unwelcome'); END`)
		}
		var charged, claimed atomic.Int64
		together(t, 400, func(i int) error {
			c, won := charge(strconv.Itoa(i)), &charged
			c.Adds[0].Limit, c.Adds[0].Limited = record.Amount{Whole: 150}, true
			switch i % 8 {
			case 0:
				c.Entry.Principal = "unwelcome"
			case 1, 2:
				key := fmt.Sprint("claim/", i/8)
				c, won = store.Commit{Expect: []store.Expect{{Key: key}}, Writes: []store.Write{{Key: key, Value: "1"}}, Entry: c.Entry}, &claimed
			}
			switch err := s.Commit(t.Context(), zone, c); {
			case err == nil:
				won.Add(1)
			case errors.Is(err, store.ErrConflict):
			case i%8 != 0 || !strings.Contains(err.Error(), "unwelcome") || errors.Is(err, store.ErrUnknownOutcome):
				return err
			}
			return nil
		})
		size, err := s.LogSize(t.Context(), zone)
		check(t, err)
		if sum, n := counted(t, s), len(records(t, s, store.Query{})); charged.Load() != 150 || claimed.Load() != 50 || sum.Whole != 150 || n != 200 || size != 200 {
			t.Errorf("%d charges and %d claims left a count of %v, %d records and %d leaves; want 150, 50, 150, 200 and 200",
				charged.Load(), claimed.Load(), sum, n, size)
		}
	})
}
