package facts

import (
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/record"
)

// The findings of an assessment.
const (
	complies = "complies"
	violates = "violates"
)

// threshold is the confidence at which an agent's own "violates" blocks.
const threshold = 80

func confidentlyViolates(a *record.Assessment) bool {
	return a != nil && a.Finding == violates && a.Confidence >= threshold
}

// entry returns what a declaration gives for key, in any letter case. Spellings
// that disagree give nothing.
func entry(declaration map[string]any, key string) (value any) {
	found := false
	for spelt, v := range declaration {
		if strings.EqualFold(spelt, key) {
			if found && !jsonvalue.Equal(value, v) {
				return nil
			}
			value, found = v, true
		}
	}
	return value
}

// answer returns the usable answer that a declaration gives for the fact, or nil.
func (f *Fact) answer(declaration map[string]any) any {
	value := entry(declaration, f.Name)
	if word, ok := value.(string); ok && !f.Shape.Fits(word) {
		value = f.meaningOf(word)
	}
	if !f.Shape.Fits(value) {
		return nil
	}
	return value
}

// meaningOf reads yes and no, and a declared value in another letter case.
func (f *Fact) meaningOf(word string) any {
	if f.Shape.Type == record.TypeBool {
		return map[string]any{"yes": true, "no": false}[strings.ToLower(word)]
	}
	var meant any
	for _, allowed := range f.Shape.Values {
		if text, ok := allowed.(string); ok && strings.EqualFold(text, word) {
			if meant != nil {
				return nil
			}
			meant = text
		}
	}
	return meant
}

// assessmentIn returns a declaration's usable assessment, or nil.
func assessmentIn(declaration map[string]any) *record.Assessment {
	finding, _ := entry(declaration, "assessment").(string)
	finding = strings.ToLower(finding)
	number := entry(declaration, "confidence")
	exact, ok := jsonvalue.DecimalOf(number)
	confidence, err := record.AmountOf(number)
	if finding != complies && finding != violates || !ok || !exact.IsInteger() || err != nil || confidence.Whole > 100 {
		return nil
	}
	return &record.Assessment{Finding: finding, Confidence: int(confidence.Whole)}
}
