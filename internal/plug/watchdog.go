package plug

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// A watchdog looks at a bubble from outside, on the wall clock.
type watchdog struct {
	// patience is how long the provider may compute or do I/O without the clock moving.
	patience time.Duration
	reached  atomic.Int64
	bubble   atomic.Pointer[string]
}

// FrozenError says that a run could not go on, as its clock stood still.
type FrozenError struct {
	At     time.Duration
	Why    string
	Stacks string
}

func (e *FrozenError) Error() string {
	return fmt.Sprintf("the clock froze at %v: %s\n\n%s", e.At, e.Why, e.Stacks)
}

// header matches the first line of a stack: "goroutine 7 [sleep (durable), synctest bubble 2]:".
var header = regexp.MustCompile(`^goroutine \d+ \[([^,\]]+).*synctest bubble (\d+)`)

// enter notes which bubble the calling goroutine is in.
func (w *watchdog) enter() {
	buf := make([]byte, 256)
	if m := header.FindStringSubmatch(string(buf[:runtime.Stack(buf, false)])); m != nil {
		w.bubble.Store(&m[2])
	}
}

// watch returns the run's result, or an error once the run is frozen.
func (w *watchdog) watch(result <-chan error) error {
	const interval = 100 * time.Millisecond
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	last, still, wasLocked := w.reached.Load(), time.Duration(0), false
	for {
		select {
		case err := <-result:
			return err
		case <-ticker.C:
		}
		if now := w.reached.Load(); now != last {
			last, still, wasLocked = now, 0, false
			continue
		}
		still += interval
		// Once is not enough: a goroutine outside the bubble may hold a logger's mutex.
		_, locked := w.stacks()
		if locked && wasLocked {
			return w.frozen("a goroutine of the provider waits for a mutex that another holds while it waits for time to pass. " +
				"Is Env.Span wired into the SDK, and does CurSize take no lock?")
		}
		if wasLocked = locked; still >= w.patience {
			return w.frozen(fmt.Sprintf("the provider has been computing, or waiting for something outside the simulation, for %v", still))
		}
	}
}

func (w *watchdog) frozen(why string) error {
	stacks, _ := w.stacks()
	return &FrozenError{At: time.Duration(w.reached.Load()), Why: why, Stacks: stacks}
}

// stacks returns the stacks of the bubble's goroutines, those that stop the clock
// first. It reports whether there are such, and all of them wait for a mutex.
func (w *watchdog) stacks() (stacks string, locked bool) {
	bubble := w.bubble.Load()
	var stopping, others []string
	onMutex := 0
	for stack := range strings.SplitSeq(allStacks(), "\n\n") {
		m := header.FindStringSubmatch(stack)
		switch {
		case m == nil || bubble == nil || m[2] != *bubble || strings.HasPrefix(m[1], "coroutine"):
		case strings.HasSuffix(m[1], "(durable)"):
			others = append(others, stack)
		default:
			stopping = append(stopping, stack)
			if strings.Contains(m[1], "Mutex") {
				onMutex++
			}
		}
	}
	return strings.Join(append(stopping, others...), "\n\n"), onMutex > 0 && onMutex == len(stopping)
}

func allStacks() string {
	for size := 1 << 18; ; size *= 4 {
		buf := make([]byte, size)
		if n := runtime.Stack(buf, true); n < size {
			return string(buf[:n])
		}
	}
}
