// Package parallel spreads independent runs over the cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1, until ctx ends. Each worker, numbered from 0, makes one call at a time.
func Each(ctx context.Context, workers, n int, do func(worker, i int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for worker := range min(workers, n) {
		wg.Go(func() {
			// An i that was taken is always done, so what is done has no gaps.
			for ctx.Err() == nil {
				i := next.Add(1) - 1
				if i >= int64(n) {
					return
				}
				do(worker, int(i))
			}
		})
	}
	wg.Wait()
}

// Map returns f(0) to f(n-1), or the error of the first of them that fails. Neither
// depends on the number of cores.
func Map[T any](ctx context.Context, n int, f func(i int) (T, error)) ([]T, error) {
	results, errs := make([]T, n), make([]error, n)
	working, stop := context.WithCancel(ctx)
	defer stop()
	Each(working, runtime.GOMAXPROCS(0), n, func(_, i int) {
		if results[i], errs[i] = f(i); errs[i] != nil {
			stop()
		}
	})
	if err := cmp.Or(append(errs, ctx.Err())...); err != nil {
		return nil, err
	}
	return results, nil
}
