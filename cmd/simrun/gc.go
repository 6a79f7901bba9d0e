package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// collectLessOften slows the garbage collector down for many short replays, and
// returns how to undo that. Their live heap is tiny, so at its usual pace it
// would hardly ever rest.
func collectLessOften() (undo func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual, unlimit := debug.SetGCPercent(400), limitHeap(runtime.GOMAXPROCS(0))
	return func() {
		unlimit()
		debug.SetGCPercent(usual)
	}
}

// limitHeap keeps each of so many runs within 1 GB, and returns how to undo that. At its usual pace
// the garbage collector would let the heap of a large run grow to twice what is in use.
func limitHeap(runs int) (undo func()) {
	limit := 700_000_000 * int64(runs)
	usual := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(usual, limit))
	return func() { debug.SetMemoryLimit(usual) }
}
