package laws

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// plant adds a word to every text in a map, except those that a policy lists or
// compares with, and if deep is set also as a key and inside a value.
func plant(values map[string]any, word string, deep bool) map[string]any {
	values = merged(values)
	for key, value := range values {
		if s, isText := value.(string); isText && !slices.Contains([]string{"", "a", "b", "test", "live", "complies", "violates"}, s) {
			values[key] = word + s
		}
	}
	if deep {
		values["note"], values[word] = []any{map[string]any{word: word}}, word
	}
	return values
}

// withPlants returns the scenario with free text in args, facts, attributes,
// replies, declarations and results. A resource goes on record, so no argument
// gives one here, and so does the name of one that a closed action refuses.
// Each place has a word of its own, lest one hide another.
func withPlants(s scenario) scenario {
	prepared := func(z *zone) *zone {
		z = z.clone()
		for name, a := range z.Actions {
			a.Resource, a.Closed = "", false
			z.Actions[name] = a
		}
		z.Actions["pay*"] = declared{Guards: []guard{{Check: "warner", Effect: "warn"}, {Check: "asker", Effect: "ask"}, {Check: "stock"}}}
		z.Facts = merged(z.Facts, map[string]fact{"memo": {shape: shape{Type: "string"}}, "who": {
			shape: shape{Type: "string"}, Ask: "Who?", Evidence: []evidence{{From: "look", Value: "result.who"}},
		}})
		z.Policies = append(z.Policies, group{ID: "texts", Rules: []rule{
			{ID: "memo", Statement: "So.", Severity: "informative", row: row{When: &cond{Op: "!=", Path: "facts.memo", Value: "a"}}},
			{ID: "who", Statement: "So.", Severity: "hard_block", Actions: []string{"send"}, row: row{When: &cond{Op: "==", Path: "facts.who", Value: "a"}}},
		}})
		return z
	}
	talkative := func(h host) *host {
		h.Update = merged(h.Update, map[string]standIn{"estimate": planted + "update"})
		h.Check = merged(h.Check, map[string]standIn{"warner": "refuse", "asker": h.Check["credit"]})
		return &h
	}
	s = scenario{prepared(s.Policy), *talkative(s.Host), slices.Clone(s.Steps)}
	for i, old := range s.Steps {
		switch {
		case old.action() != nil:
			a := *old.action()
			said := merged(plant(declarationOf(a), planted+"said", true), map[string]any{"who": planted + []string{"seen", "unseen"}[i%2]})
			a.Args = plant(a.Args, planted+"arg", true)
			a.Facts = merged(plant(a.Facts, planted+"fact", false), map[string]any{"memo": planted + "memo"})
			a.Principal.Attrs, a.Description = plant(a.Principal.Attrs, planted+"attr", true), planted+"tool"
			if a.Reply, a.Declaration = planted+"reply "+inReply(said), nil; old.action().Reply == "" {
				a.Reply, a.Declaration = planted+"reply", said
			}
			if s.Steps[i] = (step{Decide: &a}); old.Check != nil {
				s.Steps[i] = step{Check: &a}
			}
		case old.Report != nil:
			r := *old.Report
			r.Result = merged(plant(r.Result, planted+"result", true), map[string]any{"who": planted + "seen"})
			s.Steps[i].Report = &r
		case old.Host != nil:
			s.Steps[i].Host = talkative(*old.Host)
		case old.Swap != nil:
			s.Steps[i].Swap = prepared(old.Swap)
		}
	}
	return s
}

// leak returns the sealed text, or its token's claims, if it holds the word.
func leak(sealed record.Sealed) string {
	texts := []string{string(sealed)}
	if _, token, signed := strings.Cut(string(sealed), `"signed_verdict":"`); signed {
		claims, err := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
		if err != nil {
			return err.Error()
		}
		texts = append(texts, string(claims))
	}
	return strings.Join(filter(texts, func(s string) bool { return strings.Contains(strings.ToLower(s), planted) }), "\n")
}

// The host's functions also put the word in their errors and panics and in a
// value that they update, and their refusals quote the action.
func TestNoPlantedTextReachesTheJournal(t *testing.T) {
	entries := 0
	forAll(t, 400, 50, func(s scenario) string {
		s = withPlants(s)
		r := mustRig(t, s, ladder.WithSigner(newFlaky(t)))
		for _, step := range s.Steps {
			r.call(step)
		}
		page, err := r.engine.Journal(context.Background(), ladder.Query{Limit: 1000})
		if err != nil {
			return err.Error()
		}
		for _, sealed := range page.Records {
			if entries++; leak(sealed) != "" {
				return fmt.Sprintf("%q is in\n%s", planted, leak(sealed))
			}
		}
		return ""
	})
	if t.Log(entries, "entries"); entries == 0 {
		t.Error("the journal is empty")
	}
}
