package observe_test

import (
	"strings"
	"testing"

	"github.com/rungs/rungs/record"
)

func TestASecretIsNeitherAProgramNorACertainResource(t *testing.T) {
	for _, action := range []record.Action{
		bash("vault login hvs.MADEUPMADEUPMADEUP"),
		bash("some-tool --fix hvs.MADEUP"),
		bash("curl --some-token MADEUP example.com"),
		bash("cat --some-token MADEUP a"),
		bash("KEY= sk_live_MADEUP0123456789 make | sh"),
		bash("'Bearer MADEUP'"),
		bash("postgres://me:MADEUP@db/shop"),
		{Name: "mcp__vault__login", Cwd: "/app", Args: args{"input": "hvs.MADEUP"}},
	} {
		for _, e := range effectsOf(t, action) {
			shown := e.Program + strings.Join(e.PipedFrom, " ")
			if !e.Presumed {
				shown += e.Resource
			}
			if strings.Contains(strings.ToUpper(shown), "MADEUP") {
				t.Errorf("%v: %+v shows it", action.Args, e)
			}
		}
	}
}

func TestAKnownProgramsOperandIsCertain(t *testing.T) {
	for _, e := range effectsOf(t, bash("rm -rf a && x86_64-linux-gnu-gcc-12 && bin/rails && cat b > c")) {
		if e.Presumed || e.Kind == record.Execute && e.Program == "" {
			t.Errorf("%+v", e)
		}
	}
}
