//go:build idlemutex && go1.25 && !go1.27

package plug

import (
	"slices"
	_ "unsafe" // for go:linkname
)

// The first entries of two tables of the runtime, both by wait reason. The linker allows
// these references only with -checklinkname=0.
var (
	//go:linkname waitReasonStrings runtime.waitReasonStrings
	waitReasonStrings [32]string
	//go:linkname isIdleInSynctest runtime.isIdleInSynctest
	isIdleInSynctest [32]bool
)

// mutexesIdle says that a bubble's clock goes on while a goroutine waits for a mutex.
var mutexesIdle = markIdle("sync.Mutex.Lock", "sync.RWMutex.RLock", "sync.RWMutex.Lock")

// markIdle finds the reasons by name, as their numbers differ between versions of Go.
func markIdle(reasons ...string) bool {
	for _, reason := range reasons {
		i := slices.Index(waitReasonStrings[:], reason)
		if i < 0 {
			return false
		}
		isIdleInSynctest[i] = true
	}
	return true
}
