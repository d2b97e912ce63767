package relation

import (
	"sync"
	"sync/atomic"
)

// memo caches a pure function. It computes outside its lock, so a value may be computed twice,
// but only the first is ever returned.
type memo[K comparable, V any] struct {
	lock   sync.RWMutex
	values map[K]V
}

// Get returns the value, which it computes if it is not yet there.
func (m *memo[K, V]) Get(k K, compute func() V) V {
	m.lock.RLock()
	v, known := m.values[k]
	m.lock.RUnlock()
	if known {
		return v
	}
	v = compute()
	m.lock.Lock()
	defer m.lock.Unlock()
	if first, known := m.values[k]; known {
		return first
	}
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[k] = v
	return v
}

// lazy holds a value that is computed at its first use. A computation that is cut short by a panic
// leaves nothing behind, so the next caller starts again.
type lazy[T any] struct {
	lock  sync.Mutex
	value atomic.Pointer[T]
}

// Get returns the value, which it computes if it is not yet there.
func (l *lazy[T]) Get(compute func() *T) *T {
	if v := l.value.Load(); v != nil {
		return v
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	v := l.value.Load()
	if v == nil {
		v = compute()
		l.value.Store(v)
	}
	return v
}

// forget waits for a computation that is under way, which may not have seen what has changed.
func (l *lazy[T]) forget() {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.value.Store(nil)
}

// once is a sync.Once that, like lazy, tries again after a panic.
type once struct{ done lazy[struct{}] }

func (o *once) do(f func()) {
	o.done.Get(func() *struct{} {
		f()
		return new(struct{})
	})
}
