package workspace

import (
	"context"
	"sync"
)

// locks has a lock for every key. The zero value is ready for use.
type locks[K comparable] struct {
	// held has, for each key that is taken, a channel that closes on its release.
	held sync.Map
}

// hold runs f once nothing else holds the key, unless ctx ends first.
func (l *locks[K]) hold(ctx context.Context, key K, f func() error) error {
	mine := make(chan struct{})
	for ctx.Err() == nil {
		theirs, taken := l.held.LoadOrStore(key, mine)
		if !taken {
			defer close(mine)
			defer l.held.Delete(key)
			return f()
		}
		select {
		case <-theirs.(chan struct{}):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
