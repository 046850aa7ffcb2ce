package recorder

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/redact"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/record"
)

type object = map[string]any

type recalled facts.Recalled

func (r recalled) Recall(facts.Topic) facts.Recalled { return facts.Recalled(r) }

func fill(t *testing.T, b *Recorder, condition string, whole bool) *record.Record {
	t.Helper()
	p, err := policy.Parse([]byte(`
zone: z
facts: {owner: {type: string, about: session, evidence: [{from: find, value: result}]}}
policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: '` + condition + `'}]}]`))
	if err != nil {
		t.Fatal(err)
	}
	parts := compiled.Of(p)
	args := object{"n": 5, "card": 7, "note": "otter", "pin": 4821, "again": 4821, "items": []any{object{"qty": 3}}}
	in := &expr.Input{
		Action: &record.Action{Name: "act", Session: "s1", Args: args}, Args: args, Numbers: new(expr.NumbersRead),
		Effect: new(expr.Effect), Effects: make([]expr.Effect, 1),
	}
	source := &facts.Source{Facts: parts.Facts, Input: *in, Recall: recalled{Value: "u1", From: []string{"cns-1"}}}
	in.Absent = source
	f := Findings{
		Input: in, Guards: new(pipeline.Run), Enforced: new(rules.Evaluation), Monitored: new(rules.Evaluation), Source: source, Whole: whole,
		Redactor: &redact.Redactor{Args: []string{"pin"}, Secrets: redact.NewSecrets([]any{4821})},
	}
	parts.Enforced.Evaluate(in, nil, f.Enforced)
	r := new(record.Record)
	b.Fill(r, &f)
	return r
}

func TestOnlyWhatIsReadAndHarmlessIsKept(t *testing.T) {
	var b Recorder
	r := fill(t, &b, `args.n > 1 && has(args.card) && args.note != "" && args.pin == args.again && args.items.all(i, i.qty > 1)`, false)
	want := []record.Value{{Path: "args.items[0].qty", Value: int64(3)}, {Path: "args.n", Value: 5}}
	if diff := cmp.Diff(want, r.Values) + cmp.Diff([]string{"r"}, r.CitedEntryIDs); diff != "" {
		t.Error(diff)
	}
	if r := fill(t, &b, `args.note == ""`, false); len(r.Values)+len(r.CitedEntryIDs) > 0 {
		t.Errorf("the next record has %v and %v", r.Values, r.CitedEntryIDs)
	}
}

func TestEvidenceHasItsValueOnlyWithTheWholeAction(t *testing.T) {
	for whole, value := range map[bool]any{false: nil, true: "u1"} {
		r := fill(t, new(Recorder), `facts.owner == "u2"`, whole)
		if diff := cmp.Diff([]record.Evidence{{Fact: "owner", From: []string{"cns-1"}, Value: value}}, r.Evidence); diff != "" {
			t.Error(diff)
		}
	}
}
