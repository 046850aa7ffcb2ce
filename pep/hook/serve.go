package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
)

// All three agents read these exit codes alike, with the reason on stderr.
const (
	exitWarning = 1
	exitRefused = 2
)

// A response is all that the process tells the agent.
type response struct {
	stdout, stderr string
	code           int
}

func (r response) send(stdout, stderr io.Writer) int {
	if r.stdout != "" {
		if _, err := io.WriteString(stdout, r.stdout); err != nil {
			r = failure(nil, nil, err)
		}
	}
	fmt.Fprint(stderr, r.stderr)
	return r.code
}

func (a *agent) noObjection() response { return response{stdout: a.silence} }

// objection gives the decision deny or ask. Codex ignores one with no reason.
func (a *agent) objection(decision, reason string) response {
	text, _ := json.Marshal(a.object(decision, cmp.Or(reason, "The policy does not allow this call."))) // only strings
	return response{stdout: string(text) + "\n"}
}

// Run answers the event on stdin, and returns the exit code. The args are the
// flags of a [Config]. Whatever goes wrong, even in them, it refuses the call in
// time, because agents run a call whose hook has crashed or timed out. The
// process should then exit, since Run abandons work that is late.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return serve(ctx, args, stdin).send(stdout, stderr)
}

func serve(ctx context.Context, args []string, stdin io.Reader) response {
	var c Config
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	c.Define(flags)
	badFlags := cmp.Or(flags.Parse(args), c.check())
	if badFlags == nil && flags.NArg() > 0 {
		badFlags = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	a, badAgent := agentNamed(c.Agent)

	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout,
		fmt.Errorf("it was not done within %v: its database may be locked, or its input unfinished", c.Timeout))
	defer cancel()
	e, badEvent := within(ctx, func() (*event, error) { return readEvent(stdin) })
	if err := cmp.Or(badFlags, badAgent, badEvent); err != nil {
		return failure(a, e, err)
	}
	r, err := within(ctx, func() (response, error) { return handle(ctx, c, a, e) })
	if err != nil {
		return failure(a, e, err)
	}
	return r
}

func handle(ctx context.Context, c Config, a *agent, e *event) (response, error) {
	if e.Name != a.Before && !slices.Contains(a.After, e.Name) {
		return response{}, fmt.Errorf("it takes no %.40q event from %s", e.Name, a.Name)
	}
	action, err := e.action(a, c.Person())
	if err != nil {
		return response{}, err
	}
	h, err := open(ctx, c, a)
	if err != nil {
		return response{}, err
	}
	defer h.engine.Store.Close()
	r := a.noObjection()
	if e.Name == a.Before {
		r, err = h.before(ctx, e, action)
	} else {
		err = h.after(ctx, e, action)
	}
	// With exit code 0, no agent takes stderr for part of the answer.
	r.stderr = h.warnings()
	return r, err
}

// failure refuses the call, unless it is plain that none waits on this event.
// The agent and the event are nil where they are unknown.
func failure(a *agent, e *event, err error) response {
	cause := "The rungs hook failed: " + err.Error()
	refusal := fit(cause, "\nThe call did not run. Tell the person, and do not work round it.")
	switch {
	case a == nil || e == nil:
	case e.Name == a.Before:
		return a.objection("deny", refusal)
	case slices.Contains(a.After, e.Name), e.Tool == "" && e.Input == nil:
		// Exit 2 would hide a tool's result here, or keep the agent from stopping.
		return response{stderr: fit(cause, "\n"), code: exitWarning}
	}
	return response{stderr: refusal + "\n", code: exitRefused}
}

// within turns a panic in work into an error, and abandons work when ctx ends.
func within[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.err = fmt.Errorf("panic: %v", cause)
			}
			done <- o
		}()
		o.value, o.err = work()
	}()
	select {
	case o := <-done:
		if !errors.Is(o.err, context.DeadlineExceeded) {
			return o.value, o.err
		}
	case <-ctx.Done():
	}
	var none T
	return none, cmp.Or(context.Cause(ctx), context.DeadlineExceeded)
}
