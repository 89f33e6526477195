// Package parallel runs a loop on all cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1, and stops early once ctx is done. A panic in do
// comes up in the caller, which can then answer for it.
func Each(ctx context.Context, n int, do func(i int)) {
	var next atomic.Int64
	var failure atomic.Pointer[string]
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
				}
			}()
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}
