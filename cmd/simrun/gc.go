package main

import (
	"os"
	"runtime/debug"
)

// collectLessOften slows the garbage collector down for many short replays, and
// returns how to undo that. Their live heap is tiny, so at its usual pace it
// would hardly ever rest.
func collectLessOften() (undo func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(400)
	return func() { debug.SetGCPercent(usual) }
}

// limitHeap keeps one run within 1 GB, and returns how to undo that. At its usual pace
// the garbage collector would let the heap of a large run grow to twice what is in use.
func limitHeap() (undo func()) {
	const limit = 700_000_000
	usual := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(usual, limit))
	return func() { debug.SetMemoryLimit(usual) }
}
