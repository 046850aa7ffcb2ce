package policies

import (
	"os"
	"testing"

	"github.com/rungs/rungs/ladder/laddertest"
)

func TestCases(t *testing.T) {
	laddertest.Test(t, os.DirFS("."), "*.cases.yaml")
}
