package ladder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/rungs/rungs/internal/jsonvalue"
)

type callerKey struct{}

type caller struct {
	Action
	confirmationUsed atomic.Bool
}

// As returns a context that tells guarded functions who calls them. Of the
// action, they take all but Name and Args: the principal, the session, and so on.
// ConfirmedBy counts for one call, and only if that has the Name and Args given here.
func As(ctx context.Context, action Action) context.Context {
	return context.WithValue(ctx, callerKey{}, &caller{Action: action})
}

var errNoCaller = errors.New("missing: call a guarded function with a context from ladder.As")

// actionFor returns the caller's action for a call of a guarded function.
func actionFor(ctx context.Context, name string, input any) (Action, error) {
	from, _ := ctx.Value(callerKey{}).(*caller)
	if from == nil {
		return Action{}, &MalformedError{Field: "principal", Err: errNoCaller}
	}
	value, err := jsonvalue.Normalize(input)
	args, isObject := value.(map[string]any)
	if err == nil && !isObject {
		err = errors.New("not a JSON object")
	}
	if err != nil {
		return Action{}, &MalformedError{Field: "args", Err: err}
	}
	action := from.Action
	if action.ConfirmedBy != "" {
		confirmed, _ := jsonvalue.Normalize(action.Args)
		if action.Name != name || !jsonvalue.Equal(confirmed, args) || from.confirmationUsed.Swap(true) {
			action.ConfirmedBy = ""
		}
	}
	action.Name, action.Args = name, args
	return action, nil
}

// Guard returns f behind [Engine.Do], as the action of that name. Call it with a
// context from [As].
//
// The action's arguments are the input as encoding/json writes it, so leave
// omitempty off the fields that rules read. f gets a new value made from the
// final arguments, and so nothing that was not judged.
func Guard[In, Out any](e *Engine, name string, f func(context.Context, In) (Out, error), options ...DoOption) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (out Out, err error) {
		action, err := actionFor(ctx, name, in)
		if err != nil {
			return out, err
		}
		_, err = e.Do(ctx, action, func(ctx context.Context, args map[string]any) (any, error) {
			final, err := decodeArgs[In](args)
			if err != nil {
				return nil, fmt.Errorf("the final arguments do not fit a %T, so %w: %w", final, ErrNoEffect, err)
			}
			// The caller's id and confirmation were for this action, not for those that f makes.
			action.ID, action.ConfirmedBy = "", ""
			out, err = f(As(ctx, action), final)
			return out, err
		}, options...)
		return out, err
	}
}

func decodeArgs[In any](args map[string]any) (in In, err error) {
	if args == nil {
		args = map[string]any{}
	}
	text, err := json.Marshal(args)
	if err != nil {
		return in, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	return in, decoder.Decode(&in)
}
