package sqlstore_test

import (
	"os"
	"testing"

	"github.com/rungs/rungs/ladder/laddertest"
)

func TestEveryCaseFile(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		laddertest.Test(t, os.DirFS("../../testdata/conformance"), "*.yaml", laddertest.WithStore(d.store(t)))
	})
}
