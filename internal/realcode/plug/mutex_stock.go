//go:build !idlemutex || go1.27

package plug

// mutexesIdle says that a bubble's clock goes on while a goroutine waits for a mutex.
const mutexesIdle = false
