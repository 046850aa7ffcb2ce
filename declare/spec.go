package declare

import "github.com/rungs/rungs/record"

// A Fact declares something that conditions may read under facts.
type Fact struct {
	// Type is what the value must be.
	Type record.Type `json:"type" validate:"required,oneof=string text int number bool timestamp date email phone path list map"`
	// Values lists the allowed values. Omitted: any of the type.
	Values []any `json:"values,omitempty" validate:"omitnil,min=1"`
	// Sensitive keeps the value out of records, reasons and reviews.
	Sensitive bool `json:"sensitive,omitempty"`
	// Volatile lets the value change without voiding an approval. Rules still judge it.
	Volatile bool `json:"volatile,omitempty"`
	// Ask makes the fact a question to the agent when nobody supplied it.
	Ask string `json:"ask,omitempty"`
	// About is an expression for the fact's subject. Omitted: the resource.
	About string `json:"about,omitempty"`
	// Evidence is what can confirm an answer. Without Ask, it supplies the fact.
	Evidence []Evidence `json:"evidence,omitempty" validate:"dive"`
	// Keep is what the fact keeps of earlier actions: the latest value, the first,
	// all of them in a list, or their sum. Omitted: latest.
	Keep string `json:"keep,omitempty" validate:"omitempty,oneof=latest first all sum"`
}

// Evidence says where a fact's value can be observed.
type Evidence struct {
	// From names the action whose reported result is read; * matches any run
	// of characters. Omitted: the action being decided.
	From string `json:"from,omitempty"`
	// About is an expression for the subject of that result. Omitted: the session
	// if the fact is about that, and otherwise that action's resource.
	About string `json:"about,omitempty"`
	// Value is an expression for the fact's value.
	Value string `json:"value" validate:"required"`
	// When is a condition under which the entry counts.
	When string `json:"when,omitempty"`
	// MaxAge is how long a result counts, such as 90s or 1h.
	MaxAge string `json:"max_age,omitempty"`
	// At is start to draw the value when that action is let through, with no
	// report and no result. Omitted: report.
	At string `json:"at,omitempty" validate:"omitempty,oneof=start report"`
}
