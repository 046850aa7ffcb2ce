package state

import "time"

// Keep is Put for a key that was read and may be unchanged. It writes the same
// value again only to add an hour or more to its life, so that callers who
// share it do not conflict.
func Keep[T any](t *Txn, key string, value T, expires time.Time) {
	if item := t.Peek(key); item.Value != encode(t, value) || expires.Sub(item.Expires) >= time.Hour {
		Put(t, key, value, expires)
	}
}
