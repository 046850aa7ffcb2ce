package pipeline

import (
	"encoding/json"
	"testing"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

func TestPerHasOneSpellingAndKnowsTheOthers(t *testing.T) {
	args := map[string]any{"n": int64(42), "s": "42", "padded": "042", "to": "ann@shop.example"}
	in := &expr.Input{Args: args, Action: &record.Action{Args: map[string]any{"to": "Ann@shop.example"}}}
	for source, want := range map[string]string{
		"args.n":         `["42",[42]]`,
		"args.s":         `["42",[42]]`,
		"args.padded":    `["042",null]`,
		"args.to":        `["ann@shop.example",["Ann@shop.example"]]`,
		"[args.n, true]": `[["42",true],[[42,true]]]`,
		"[args.s, true]": `[["42",true],null]`,
	} {
		x, err := expr.NewEnv(nil).Value(source, expr.InGuard)
		if err != nil {
			t.Fatal(err)
		}
		per, aliases, _ := perOf(x, in)
		if got, _ := json.Marshal([]any{per, aliases}); string(got) != want {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}
