// Package horizon decides up to what time a store may sweep by itself, given
// that the clocks of its callers can jump ahead and come back.
package horizon

import "time"

// Patience is how many keys must be changed, with no caller at the old time,
// before a jump ahead is believed.
const Patience = 20_000

// A Horizon follows the time of commits. It takes small steps at once, and a
// jump only when it has lasted. Times are microseconds since 1970.
type Horizon struct {
	// Believed is the time up to which state is taken to have expired.
	Believed int64
	// Doubted is the time on the far side of a jump, and Changes counts the
	// keys that were changed there.
	Doubted, Changes int64
}

// Observe takes in that so many keys were changed at now. A step ahead of more
// than step is a jump.
func (h *Horizon) Observe(now time.Time, changes int, step time.Duration) {
	at := now.UnixMicro()
	if at <= h.Believed+step.Microseconds() {
		*h = Horizon{Believed: at}
		return
	}
	// A second jump is not covered by the wait for the first.
	if h.Changes == 0 || at <= h.Doubted+step.Microseconds() {
		h.Doubted = at
	}
	h.Changes += int64(changes)
	if h.Changes >= Patience {
		*h = Horizon{Believed: h.Doubted}
	}
}
