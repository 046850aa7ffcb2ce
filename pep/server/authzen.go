package server

import (
	"mime"
	"net/http"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

const (
	authzenRoot     = "/access/v1/"
	evaluationPath  = authzenRoot + "evaluation"
	evaluationsPath = authzenRoot + "evaluations"

	maxEvaluations = 1000
)

func metadata(base string) map[string]string {
	return map[string]string{
		"policy_decision_point":       base,
		"access_evaluation_endpoint":  base + evaluationPath,
		"access_evaluations_endpoint": base + evaluationsPath,
	}
}

// An evaluated is AuthZEN's Decision.
type evaluated struct {
	Decision bool        `json:"decision"`
	Context  explanation `json:"context,omitzero"`
}

type explanation struct {
	Verdict         record.Verdict `json:"verdict,omitempty"`
	Rule            string         `json:"rule,omitempty"`
	Reason          string         `json:"reason,omitempty"`
	RequiredContext []ladder.Need  `json:"required_context,omitempty"`
	Error           *itemError     `json:"error,omitempty"`
}

type itemError struct {
	Status  int    `json:"status"`
	Message string `json:"message"`
}

// semantics says, for each semantic, whether a decision ends the batch.
var semantics = map[string]func(decision bool) bool{
	"":                       func(bool) bool { return false },
	"execute_all":            func(bool) bool { return false },
	"deny_on_first_deny":     func(decision bool) bool { return !decision },
	"permit_on_first_permit": func(decision bool) bool { return decision },
}

func (c *call) readAuthZEN(into any) error {
	if media, _, _ := mime.ParseMediaType(c.Header.Get("Content-Type")); media != "application/json" {
		return failf(http.StatusBadRequest, "the Content-Type must be application/json")
	}
	if err := exactjson.DecodeKnown(c.body, into); err != nil {
		return badRequest(err)
	}
	return nil
}

func (c *call) evaluation() (any, error) {
	var q question
	if err := c.readAuthZEN(&q); err != nil {
		return nil, err
	}
	return unless(c.evaluate(q))
}

func (c *call) evaluations() (any, error) {
	var batch struct {
		question
		Evaluations []question `json:"evaluations"`
		Options     struct {
			Semantic string `json:"evaluations_semantic"`
		} `json:"options"`
	}
	if err := c.readAuthZEN(&batch); err != nil {
		return nil, err
	}
	ends, known := semantics[batch.Options.Semantic]
	switch {
	case !known:
		return nil, failf(http.StatusBadRequest, "evaluations_semantic must be execute_all, deny_on_first_deny or permit_on_first_permit")
	case len(batch.Evaluations) == 0:
		return unless(c.evaluate(batch.question))
	case len(batch.Evaluations) > maxEvaluations:
		return nil, failf(http.StatusBadRequest, "there are more evaluations than the limit of %d", maxEvaluations)
	}
	for i, q := range batch.Evaluations {
		batch.Evaluations[i] = q.or(batch.question)
	}
	results, err := c.evaluateEach(batch.Evaluations, ends)
	return unless(map[string][]evaluated{"evaluations": results}, err)
}

// evaluateEach makes one question's fault a denial of that question. The
// server's own failure fails the batch.
func (c *call) evaluateEach(questions []question, ends func(bool) bool) (results []evaluated, _ error) {
	for _, q := range questions {
		result, err := c.evaluate(q)
		if status, message := describe(err); status >= http.StatusInternalServerError {
			return nil, err
		} else if err != nil {
			result = evaluated{Context: explanation{Error: &itemError{status, message}}}
		}
		results = append(results, result)
		if ends(result.Decision) {
			break
		}
	}
	return results, nil
}

func (c *call) evaluate(q question) (evaluated, error) {
	if lacking := q.lacks(); lacking != "" {
		return evaluated{}, failf(http.StatusBadRequest, "%s is required", lacking)
	}
	action, err := q.actionUnder(c.engine.Policy())
	if err != nil {
		return evaluated{}, badRequest(err)
	}
	if err := c.people.Complete(&action.Principal); err != nil {
		return evaluated{}, badRequest(err)
	}
	d, err := c.engine.Preview(c.Context(), action)
	if err != nil {
		return evaluated{}, err
	}
	// A preview's own reason would promise a review or a retry that never comes.
	why := explanation{Verdict: d.Verdict, Rule: d.Rule, Reason: d.Reason, RequiredContext: d.RequiredContext}
	switch {
	case d.Has(record.FlagApproved):
		// Nothing here spends it, so one approval would pass any number of runs.
		why.Verdict, why.Reason = ladder.ApprovalRequired, "Its approval is for one run, which only /v1/resolve or /v1/check can grant."
	case d.Verdict == ladder.ApprovalRequired:
		why.Reason = "A person must approve it. Ask at /v1/resolve, which opens a review."
	case len(d.Questions) > 0:
		why.Reason = "The policy asks: " + d.Questions[0].Text
	case d.Verdict == ladder.Allowed && compiled.Of(c.engine.Policy()).Guards.Plan(&action, nil).Budgeted():
		// Nothing here charges it, so it would never run out.
		why.Verdict, why.Reason = ladder.Blocked, "It is under a budget, which only /v1/resolve or /v1/check can charge."
	case d.Verdict == ladder.Allowed:
		// A caller may reject a decision whose context it does not understand.
		return evaluated{Decision: true}, nil
	}
	return evaluated{Context: why}, nil
}
