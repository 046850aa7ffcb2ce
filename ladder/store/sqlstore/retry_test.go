package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type sqliteError int

func (e sqliteError) Error() string { return fmt.Sprint("code ", int(e)) }
func (e sqliteError) Code() int     { return int(e) }

func TestRetryIsBounded(t *testing.T) {
	const busy, busySnapshot, full = sqliteError(5), sqliteError(517), sqliteError(13)
	for _, test := range []struct {
		name         string
		err          error
		takes        time.Duration
		deadline     time.Duration
		fewest, most int
		want         string
	}{
		{"busy at once", busy, 0, time.Hour, 1000, maxAttempts, "still busy after"},
		{"busy after the caller's own timeout", busySnapshot, 8 * time.Second, time.Hour, 3, 3, "still busy after 3 attempts"},
		{"busy until the deadline", busy, 0, time.Second, 50, 1000, context.DeadlineExceeded.Error()},
		{"a full disk", full, 0, time.Hour, 1, 1, "sqlstore: committing: code 13"},
		{"a lost connection", io.ErrUnexpectedEOF, 0, time.Hour, 1, 1, "unexpected EOF"},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), test.deadline)
				defer cancel()
				attempts := 0
				err := retry(ctx, "committing", func() error {
					attempts++
					time.Sleep(test.takes)
					return test.err
				})
				if !errors.Is(err, test.err) || !strings.Contains(err.Error(), test.want) || attempts < test.fewest || attempts > test.most {
					t.Errorf("after %d attempts: %v", attempts, err)
				}
			})
		})
	}
}
