package rules

import "github.com/rungs/rungs/internal/expr"

// A Ruling is what the findings come to. Its findings are in order of precedence.
type Ruling struct {
	// Stop is why the action is blocked, or GoOn.
	Stop Stop
	// By is the findings that block it. It is empty where the default does.
	By []*Finding
	// Uncovered is the index of the first effect that the default blocks or
	// holds, or -1.
	Uncovered int
	// Held is the findings that call for a person: the unreadable ones first.
	Held []*Finding
	// Open is the findings that wait on a question.
	Open []*Finding
}

// A Stop is a ground for blocking.
type Stop uint8

// The grounds, in the order in which they are tried.
const (
	GoOn       Stop = iota
	Fired           // a blocking rule fired
	Erred           // a restricting rule met an error
	Uncovered       // no rule covers an effect, and the default is block
	Lacking         // a rule lacks a value
	Unreadable      // a rule cannot read an effect, and its fallback is block
)

// Settle combines the findings on an action with so many effects. The rules of
// alsoCovering, which may be nil, count only towards cover.
func (e *Evaluation) Settle(effects int, byDefault string, alsoCovering *Evaluation) Ruling {
	cover, bare := coverOf(effects, e, alsoCovering), -1
	if byDefault != DefaultAllow {
		bare = cover.first(uncovered)
	}

	if by := e.where(func(f *Finding) bool { return f.Rule.Level.Blocks() && f.restricts(expr.Decided) }); by != nil {
		return Ruling{Stop: Fired, By: by}
	}
	if by := e.where(func(f *Finding) bool { return f.restricts(expr.Error) }); by != nil {
		return Ruling{Stop: Erred, By: by}
	}
	if bare >= 0 && byDefault != DefaultAsk {
		return Ruling{Stop: Uncovered, Uncovered: bare}
	}
	wouldCover := func(f *Finding) bool {
		return byDefault != DefaultAllow && f.cover() == lacksValue && cover.lacksValue(f.Effect)
	}
	if by := append(e.where(func(f *Finding) bool { return f.restricts(expr.Missing) || wouldCover(f) }), alsoCovering.where(wouldCover)...); by != nil {
		return Ruling{Stop: Lacking, By: by}
	}
	if by := e.where(func(f *Finding) bool { return f.restricts(expr.Unreadable) && f.Rule.Fallback == FallbackBlock }); by != nil {
		return Ruling{Stop: Unreadable, By: by}
	}
	return Ruling{
		Uncovered: bare,
		Held: append(
			e.where(func(f *Finding) bool { return f.restricts(expr.Unreadable) }),
			e.where(func(f *Finding) bool { return f.restricts(expr.Decided) })...),
		Open: e.where(func(f *Finding) bool { return f.restricts(expr.Question) }),
	}
}

func (e *Evaluation) where(match func(*Finding) bool) (found []*Finding) {
	if e == nil {
		return nil
	}
	for i := range e.Findings {
		if match(&e.Findings[i]) {
			if found == nil {
				found = make([]*Finding, 0, len(e.Findings)-i)
			}
			found = append(found, &e.Findings[i])
		}
	}
	return found
}

// restricts reports whether a restricting rule that nothing lifts is undecided
// by that cause, or for expr.Decided that it fired.
func (f *Finding) restricts(cause expr.Cause) bool {
	return f.Doubt.Cause() == cause && !f.Deferred && f.LiftedBy == "" && f.Rule.Level.Restricts()
}
