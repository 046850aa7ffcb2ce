// Package policies holds example policies, each with its case file.
package policies

import (
	"os"
	"testing"

	"github.com/rungs/rungs/ladder/laddertest"
)

func TestCases(t *testing.T) {
	laddertest.Test(t, os.DirFS("."), "*.cases.yaml")
}
