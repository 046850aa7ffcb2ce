package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

// A slowDatabase takes as long over a group as its first job says, and notes each group.
type slowDatabase struct {
	grouper[time.Duration]
	groups chan string
}

func newSlowDatabase() *slowDatabase {
	d, began := &slowDatabase{groups: make(chan string, 10)}, time.Now()
	d.run = func(ctx context.Context, namespace string, calls []*call[time.Duration]) {
		if calls[0].job < 0 {
			panic("the driver failed")
		}
		err := sleep(ctx, calls[0].job)
		for _, c := range calls {
			c.err = err
		}
		d.groups <- fmt.Sprintf("%d in %s until %v", len(calls), namespace, time.Since(began))
	}
	return d
}

// call returns once the call is under way or in line.
func (d *slowDatabase) call(namespace string, takes, deadline time.Duration) <-chan error {
	result := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), deadline)
		defer cancel()
		result <- d.do(ctx, namespace, takes, 0)
	}()
	synctest.Wait()
	return result
}

func (d *slowDatabase) want(t *testing.T, groups ...string) {
	t.Helper()
	for _, want := range groups {
		if got := <-d.groups; got != want {
			t.Errorf("a group was %q, want %q", got, want)
		}
	}
	synctest.Wait()
	if len(d.waiting) != 0 {
		t.Errorf("the grouper is not idle: %v", d.waiting)
	}
}

const ms = time.Millisecond

func TestALoneCallWaitsForNobodyAndTheRestShareAGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSlowDatabase()
		for range 6 {
			d.call("a", 10*ms, time.Hour)
		}
		d.call("b", ms, time.Hour)
		d.want(t, "1 in b until 1ms", "1 in a until 10ms", "5 in a until 20ms")
	})
}

func TestEachCallKeepsItsOwnDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSlowDatabase()
		d.call("a", 10*ms, time.Hour)
		inLine, underWay, patient := d.call("a", 10*ms, 5*ms), d.call("a", 10*ms, 15*ms), d.call("a", 10*ms, time.Hour)
		if err := <-inLine; !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errLeft) {
			t.Errorf("the call that never ran returned %v", err)
		}
		if err := <-underWay; !errors.Is(err, context.DeadlineExceeded) || !errors.Is(err, errLeft) {
			t.Errorf("the call that left its group returned %v", err)
		}
		if err := <-patient; err != nil {
			t.Errorf("the patient call returned %v", err)
		}
		d.want(t, "1 in a until 10ms", "2 in a until 20ms")
	})
}

func TestAGroupEndsWhenAllHaveLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSlowDatabase()
		d.call("a", ms, time.Hour)
		d.call("a", time.Hour, 5*ms)
		d.call("a", time.Hour, 7*ms)
		d.want(t, "1 in a until 1ms", "2 in a until 7ms")
	})
}

func TestAStalledGroupIsPassed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSlowDatabase()
		d.call("a", time.Minute, time.Hour)
		d.call("a", ms, time.Hour)
		d.want(t, "1 in a until 1.001s", "1 in a until 1m0s")
	})
}

func TestAPanicFailsOnlyItsGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSlowDatabase()
		d.call("a", ms, time.Hour)
		if err := <-d.call("a", -1, time.Hour); !errors.Is(err, errLeft) {
			t.Errorf("the call returned %v", err)
		}
		d.call("a", ms, time.Hour)
		d.want(t, "1 in a until 1ms", "1 in a until 2ms")
	})
}
