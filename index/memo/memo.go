// Package memo remembers the results of a pure function, within a bound.
package memo

import "sync"

// Of wraps compute, which is safe for concurrent use if compute is. Results are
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
