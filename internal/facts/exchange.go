package facts

import (
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
)

// Memory is what is remembered of an exchange about one action in one session.
// The zero Memory is that of an action that was never refused.
type Memory struct {
	// Refusals counts those given, out of Allowance.
	Refusals  int `json:"refusals"`
	Allowance int `json:"allowance"`
	// Asked lists the facts that were asked for.
	Asked []string `json:"asked,omitempty"`
	// Answers holds the latest usable answer for each fact.
	Answers map[string]any `json:"answers,omitempty"`
	// Admitted lists the answers that made a rule fire.
	Admitted   []string           `json:"admitted,omitempty"`
	Assessment *record.Assessment `json:"assessment,omitempty"`
}

// A Turn is one attempt at an action that has open questions.
type Turn struct {
	// Open is the findings that wait on a question, in order of precedence.
	Open   []*rules.Finding
	Memory Memory
	// Declarations are what the agent said this time; see Read.
	Declarations []map[string]any
	// Evidence returns what is observed of a fact, or nil.
	Evidence func(fact string) any
}

// A Move is what follows from a turn.
type Move uint8

// The moves, in the order in which they are tried.
const (
	SelfAssessed Move = iota + 1 // blocked: the agent is confident that it breaks the rule
	Contradicted                 // blocked: an answer differs from the evidence
	Verified                     // answers are now facts: evaluate again, and take another turn
	Refuse                       // refused, with questions
	FallBack                     // the refusals are used up
)

// A Step is the outcome of a turn.
type Step struct {
	Move Move
	// Rule is the rule that blocks, or the first that asks.
	Rule *rules.Entry
	// Facts lists the facts that were contradicted or verified.
	Facts []string
	// Questions and Refusal are what to put to the agent.
	Questions []record.Question
	Refusal   string
	// Heard is the memory with this turn's answers. Refused also counts this
	// refusal, and is what to keep if the agent is told of it.
	Heard, Refused Memory
}

// Next takes one turn of an exchange. It changes nothing that it is given.
func (f *Facts) Next(t Turn) Step {
	m := f.hear(t)
	if confidentlyViolates(m.Assessment) {
		if at := slices.IndexFunc(t.Open, func(o *rules.Finding) bool { return o.Rule.Assess != "" }); at >= 0 {
			return Step{Move: SelfAssessed, Rule: t.Open[at].Rule, Heard: m}
		}
	}
	if rule, facts := f.answersThatAre(contradicted, t, m); facts != nil {
		return Step{Move: Contradicted, Rule: rule, Facts: facts, Heard: m}
	}
	if rule, facts := f.answersThatAre(verified, t, m); facts != nil {
		return Step{Move: Verified, Rule: rule, Facts: facts, Heard: m}
	}
	if asking := stillAsking(t.Open, m); len(asking) > 0 && (m.Refusals == 0 || m.Refusals < m.Allowance) {
		questions := f.questions(asking, m)
		return Step{
			Move: Refuse, Rule: asking[0].Rule, Questions: questions, Refusal: f.refusal(asking, questions),
			Heard: m, Refused: m.refused(questions),
		}
	}
	return Step{Move: FallBack, Rule: t.Open[0].Rule, Heard: m}
}

// hear adds the turn's usable answers to the memory. What an agent says before
// it has been asked is not read.
func (f *Facts) hear(t Turn) Memory {
	m := t.Memory
	if m.Refusals == 0 {
		return m
	}
	m.Answers = map[string]any{}
	for name, answer := range t.Memory.Answers {
		// The declaration may have changed since the answer was given.
		if f.Asks(name) && f.shapes[name].Fits(answer) {
			m.Answers[name] = answer
		}
	}
	for _, declaration := range t.Declarations {
		for _, name := range merged(m.Asked, factsAsked(t.Open)) {
			if f.Asks(name) {
				f.take(&m, name, f.byName[name].answer(declaration), t.Evidence)
			}
		}
		if assessment := assessmentIn(declaration); assessment != nil && !confidentlyViolates(m.Assessment) {
			m.Assessment = assessment
		}
	}
	return m
}

func (f *Facts) take(m *Memory, name string, answer any, evidence func(string) any) {
	if answer == nil {
		return
	}
	if at := slices.Index(m.Admitted, name); at >= 0 {
		if f.status(name, answer, evidence) != verified {
			return
		}
		m.Admitted = slices.Delete(slices.Clone(m.Admitted), at, at+1)
	}
	m.Answers[name] = answer
}

// How an answer stands to the evidence.
const (
	verified     = "verified"
	contradicted = "contradicted"
	unverifiable = "unverifiable"
)

func (f *Facts) status(name string, answer any, evidence func(string) any) string {
	switch observed := evidence(name); {
	case observed == nil:
		return unverifiable
	case f.shapes[name].Same(answer, observed):
		return verified
	}
	return contradicted
}

// answersThatAre returns the open facts whose answers have that status, and the
// first rule that asks for one of them.
func (f *Facts) answersThatAre(status string, t Turn, m Memory) (rule *rules.Entry, facts []string) {
	for _, open := range t.Open {
		for _, name := range open.Doubt.Questions {
			if answer := m.Answers[name]; answer != nil && f.status(name, answer, t.Evidence) == status {
				if facts = merged(facts, []string{name}); rule == nil {
					rule = open.Rule
				}
			}
		}
	}
	return rule, facts
}

// stillAsking returns the findings that have an unverified fact, or a question
// of meaning with no usable assessment.
func stillAsking(open []*rules.Finding, m Memory) []*rules.Finding {
	return slices.DeleteFunc(slices.Clone(open), func(o *rules.Finding) bool {
		return len(o.Doubt.Questions) == 0 && m.Assessment != nil
	})
}

// refused counts a refusal. An action gets two if any of its first questions
// is a fact, and otherwise one.
func (m Memory) refused(questions []record.Question) Memory {
	var facts []string
	for _, q := range questions {
		if q.Type != record.TypeAssessment {
			facts = append(facts, q.ID)
		}
	}
	if m.Refusals == 0 {
		m.Allowance = 1 + min(len(facts), 1)
	}
	m.Refusals++
	m.Asked = merged(m.Asked, facts)
	return m
}

// Declared returns the remembered answers as they go on record.
func (f *Facts) Declared(m Memory, evidence func(fact string) any) (lines []record.Declaration) {
	for _, name := range slices.Sorted(maps.Keys(m.Answers)) {
		line := record.Declaration{Fact: name, Status: f.status(name, m.Answers[name], evidence)}
		if f.shapes[name].Recordable(m.Answers[name]) {
			line.Value = m.Answers[name]
		}
		lines = append(lines, line)
	}
	return lines
}

func factsAsked(open []*rules.Finding) (names []string) {
	for _, o := range open {
		names = merged(names, o.Doubt.Questions)
	}
	return names
}

// merged returns the union, sorted, in a slice of its own.
func merged(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
