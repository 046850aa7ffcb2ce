package ladder_test

import (
	"os"
	"testing"

	"github.com/rungs/rungs/ladder/laddertest"
)

func TestConformance(t *testing.T) {
	laddertest.Test(t, os.DirFS("testdata/conformance"), "*.yaml")
}
