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
