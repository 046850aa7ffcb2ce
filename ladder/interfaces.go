package ladder

import (
	"context"
	"time"
)

// An Observer says what an action does. Like every function that the host gives
// an engine, it may be called concurrently, owns the copy of the action that it
// is given, and is abandoned when the context ends. If it fails or panics, the
// action is blocked. Package observe has one for coding agents.
type Observer interface {
	Observe(ctx context.Context, action Action) (Observation, error)
}

// ObserverFunc makes a function an Observer.
type ObserverFunc func(ctx context.Context, action Action) (Observation, error)

// Observe calls f.
func (f ObserverFunc) Observe(ctx context.Context, action Action) (Observation, error) {
	return f(ctx, action)
}

// A Classifier guesses the kind of an action that nothing else gives one. An
// empty kind, an error and a panic are all no guess. Package classify has one.
type Classifier interface {
	Classify(ctx context.Context, action Action) (kind string, err error)
}

// ClassifierFunc makes a function a Classifier.
type ClassifierFunc func(ctx context.Context, action Action) (kind string, err error)

// Classify calls f.
func (f ClassifierFunc) Classify(ctx context.Context, action Action) (string, error) {
	return f(ctx, action)
}

// A Clock tells the time. It is read once a decision, and may be read concurrently.
type Clock interface {
	Now() time.Time
}

// ClockFunc makes a function a Clock.
type ClockFunc func() time.Time

// Now calls f.
func (f ClockFunc) Now() time.Time { return f() }

// A Call is what a guard gives a host function, which owns it. Each function
// runs at most once a decision, with no lock or transaction held.
type Call struct {
	// Action has the arguments as they stand: those still to be updated are absent.
	Action Action
	// Params are the constants that the policy declares for the action.
	Params map[string]any
}

// A CheckFunc returns nil to pass, or a [Refusal]. Any other error, or a panic,
// refuses too.
type CheckFunc func(ctx context.Context, call Call) error

// An UpdateFunc returns an argument's value. It should give the same value while
// nothing has changed, since an approval is for one value. An error, a panic or
// a nil value refuses.
type UpdateFunc func(ctx context.Context, call Call) (value any, err error)

// A SmartFunc returns a model's opinion. An error or a panic counts as
// OpinionRefuse.
type SmartFunc func(ctx context.Context, call Call) (Opinion, error)
