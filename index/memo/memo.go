// Package memo remembers results.
package memo

import (
	"iter"
	"sync"
)

// Of wraps compute, a pure function. The result is safe for concurrent use if compute is. Results are
// shared, so callers must not change them. After limit results it forgets them all.
func Of[K comparable, V any](limit int, compute func(K) V) func(K) V {
	var mu sync.RWMutex
	known := map[K]V{}
	return func(key K) V {
		mu.RLock()
		value, found := known[key]
		mu.RUnlock()
		if found {
			return value
		}
		value = compute(key)
		mu.Lock()
		defer mu.Unlock()
		if len(known) >= limit {
			clear(known)
		}
		known[key] = value
		return value
	}
}

// Map keeps the first value that is stored for each key, and forgets none. The zero Map is empty, and safe for concurrent use.
type Map[K comparable, V any] struct{ values sync.Map }

// Get returns a key's value, which it computes if there is none.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	value, found := m.values.Load(key)
	if !found {
		value, _ = m.values.LoadOrStore(key, compute())
	}
	return value.(V)
}

// All yields the keys with their values, in no order.
func (m *Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		m.values.Range(func(key, value any) bool { return yield(key.(K), value.(V)) })
	}
}

// Once is a Map for values that are too costly to compute twice. Those who ask meanwhile wait.
type Once[K comparable, V any] struct{ values Map[K, func() V] }

// Get returns a key's value, which it computes if no one has begun to.
func (o *Once[K, V]) Get(key K, compute func(K) V) V {
	return o.values.Get(key, func() func() V { return sync.OnceValue(func() V { return compute(key) }) })()
}
