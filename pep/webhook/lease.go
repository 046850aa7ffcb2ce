package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

const (
	leaseKey  = "webhook/lease"
	leaseLife = 2 * postTime
)

// A lease lets one replica send at a time. Slack does not drop a repeated
// message, as the standard asks of a receiver.
type lease struct {
	store     store.Store
	namespace string
	owner     string
}

func newLease(s store.Store, namespace string) lease {
	return lease{s, namespace, strconv.Quote(rand.Text())}
}

// hold takes or renews the lease, for longer than a post can take.
func (l lease) hold(ctx context.Context) (bool, error) {
	return l.write(ctx, store.Write{Key: leaseKey, Value: l.owner, Expires: time.Now().Add(leaseLife)})
}

// release spares the next start the wait. If it fails, the lease runs out.
func (l lease) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_, _ = l.write(ctx, store.Write{Key: leaseKey, Delete: true})
}

// write does nothing while another has the lease.
func (l lease) write(ctx context.Context, w store.Write) (written bool, err error) {
	now := time.Now()
	items, err := l.store.Get(ctx, l.namespace, []string{leaseKey})
	if err != nil || items[0].Live(now) && items[0].Value != l.owner {
		return false, err
	}
	err = l.store.Commit(ctx, l.namespace, store.Commit{
		Now: now, Expect: []store.Expect{{Key: leaseKey, Version: items[0].Version}}, Writes: []store.Write{w},
	})
	if errors.Is(err, store.ErrConflict) {
		return false, nil
	}
	return err == nil, err
}
