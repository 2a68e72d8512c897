package main

// Sharing work among the cores.

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel splits the numbers below n into at most parts ranges, one for each
// core, and waits for work to finish them all.
func inParallel(n, parts int, work func(first, end int)) {
	if parts > 1 {
		parts = min(parts, n, runtime.GOMAXPROCS(0))
	}
	if parts <= 1 {
		work(0, n)
		return
	}
	var running sync.WaitGroup
	for part := range parts {
		running.Add(1)
		go func() {
			defer running.Done()
			work(n*part/parts, n*(part+1)/parts)
		}()
	}
	running.Wait()
}

// forEach does n jobs of uneven length, each core taking the next when it is
// free, and starts no more once ctx has ended.
func forEach(ctx context.Context, n int64, job func(i int64)) {
	var taken atomic.Int64
	cores := int(min(n, int64(runtime.GOMAXPROCS(0))))
	inParallel(cores, cores, func(_, _ int) {
		for i := taken.Add(1) - 1; i < n && ctx.Err() == nil; i = taken.Add(1) - 1 {
			job(i)
		}
	})
}
