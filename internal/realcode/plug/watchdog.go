package plug

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A watchdog looks at a bubble from outside, on the wall clock.
type watchdog struct {
	// patience is how long the provider may compute or do I/O without the clock moving.
	patience time.Duration
	began    time.Time
	reached  atomic.Int64
	// subject names the code, and advice says what to do if it waits for a mutex.
	subject, advice string

	mu      sync.Mutex
	bubble  string
	members map[string]bool // the goroutines that have been seen in it
}

func newWatchdog(patience time.Duration) *watchdog {
	return &watchdog{
		patience: patience, began: time.Now(), members: map[string]bool{},
		subject: "the provider", advice: "Is Env.Span wired into the SDK, and does CurSize take no lock?",
	}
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
var header = regexp.MustCompile(`^goroutine (\d+) \[([^,\]]+)(?:.*synctest bubble (\d+))?`)

// neverResyncs matches the stack of a client-go Reflector that stops the clock. Its wait is not "(durable)".
var neverResyncs = regexp.MustCompile(`\[select, .*\n.*/tools/cache\.\(\*Reflector\)\.(startResync|ListAndWatch\.func)`)

// parseHeader returns empty strings for what a stack does not say.
func parseHeader(stack string) (id, state, bubble string) {
	if m := header.FindStringSubmatch(stack); m != nil {
		return m[1], m[2], m[3]
	}
	return "", "", ""
}

// enter notes which bubble the calling goroutine is in.
func (w *watchdog) enter() {
	buf := make([]byte, 256)
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _, w.bubble = parseHeader(string(buf[:runtime.Stack(buf, false)]))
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
		stacks, locked := w.stacks(allStacks())
		if neverResyncs.MatchString(stacks) {
			return w.frozen("an informer has no resync period, for which this client-go waits on a channel from outside " +
				"the simulation. Give it one that is longer than the run")
		}
		if locked && wasLocked {
			return w.frozen("a goroutine of " + w.subject +
				" waits for a mutex that another holds while it waits for " +
				"time to pass. " + w.advice)
		}
		if wasLocked = locked; still >= w.patience {
			return w.frozen(fmt.Sprintf("%s has been computing, or waiting for something outside the simulation, for %v",
				w.subject, still))
		}
	}
}

func (w *watchdog) frozen(why string) error {
	stacks, _ := w.stacks(allStacks())
	return &FrozenError{At: time.Duration(w.reached.Load()), Why: why, Stacks: stacks}
}

// stacks picks the bubble's goroutines from a dump, those that stop the clock
// first. It reports whether there are such, and all of them wait for a mutex.
func (w *watchdog) stacks(dump string) (stacks string, locked bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var stopping, others []string
	onMutex := 0
	for stack := range strings.SplitSeq(dump, "\n\n") {
		// A goroutine shows no bubble while it helps the collector, so one sighting counts for good.
		id, state, bubble := parseHeader(stack)
		if bubble != "" && bubble == w.bubble {
			w.members[id] = true
		}
		switch {
		case !w.members[id] || strings.HasPrefix(state, "coroutine"):
		case strings.HasSuffix(state, "(durable)"):
			others = append(others, stack)
		default:
			stopping = append(stopping, stack)
			if strings.Contains(state, "Mutex") {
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
