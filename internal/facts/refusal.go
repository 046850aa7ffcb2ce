package facts

import (
	"fmt"
	"strings"

	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
)

// tag is declare.Tag, which is declared where users read it.
const tag = "openlatch-declare"

// selfAssessment is the same for every rule, so that no policy can lead the agent.
const selfAssessment = "Assess your own action against the rule: say whether it complies or violates, and how confident you are."

func (f *Facts) questions(asking []*rules.Finding, m Memory) (questions []record.Question) {
	for _, name := range factsAsked(asking) {
		fact := f.byName[name]
		questions = append(questions, record.Question{ID: name, Text: fact.Ask, Type: fact.Shape.Type, Values: fact.Shape.Allowed()})
	}
	var last *rules.Entry
	for _, open := range asking {
		if open.Doubt.Assess && m.Assessment == nil && open.Rule != last {
			last = open.Rule
			questions = append(questions, record.Question{ID: last.ID, Text: last.Assess, Type: record.TypeAssessment})
		}
	}
	return questions
}

// refusal is written for a model to read. The block's values are blank, so that
// echoing it back answers nothing.
func (f *Facts) refusal(asking []*rules.Finding, questions []record.Question) string {
	var text, block strings.Builder
	for i, open := range asking {
		if i == 0 || open.Rule != asking[i-1].Rule {
			fmt.Fprintf(&text, "Rule %s: %s\n", open.Rule.ID, strings.TrimSpace(open.Rule.Statement))
		}
	}
	text.WriteString("The action did not run. Answer truthfully, and leave blank what you do not know:\n")
	assess := false
	for _, q := range questions {
		if q.Type == record.TypeAssessment {
			assess = true
			fmt.Fprintf(&text, "- %s\n", strings.TrimSpace(q.Text))
			continue
		}
		fmt.Fprintf(&text, "- %s (%s): %s\n", q.ID, f.shapes[q.ID], strings.TrimSpace(q.Text))
		fmt.Fprintf(&block, "%s:\n", q.ID)
	}
	if assess {
		text.WriteString(selfAssessment + "\n")
		block.WriteString("assessment:   # complies or violates\nconfidence:   # a whole number from 0 to 100\n")
	}
	return fmt.Sprintf("%sFill in this block, then retry the same action unchanged:\n```%s\n%s```", &text, tag, &block)
}
