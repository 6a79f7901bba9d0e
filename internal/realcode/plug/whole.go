package plug

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/azscalesim/azscalesim/internal/realcode/stage"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/autoscaler"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/model/kube/apiserver"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// kubernetesURL is, like url, where nothing can listen.
const kubernetesURL = "http://127.0.0.1:0"

// Main is a whole autoscaler, from its start until ctx ends.
type Main func(ctx context.Context, p Process) error

// Process is what it is run with. simtest.Process documents the fields.
type Process struct {
	Env
	Name          string
	Flags         []string
	KubernetesURL string
	Kubernetes    http.RoundTripper
	Started       func(curSize func(group string) int, health http.Handler)
	Iterate       func(runOnce func()) error
}

// NewWholeRunner is [NewRunner] for a whole autoscaler.
func NewWholeRunner(t *testing.T, main Main) *Runner {
	t.Helper()
	r := NewRunner(t, nil)
	r.main = main
	return r
}

// mutexAdvice is what to do about a whole autoscaler that waits for a mutex.
func mutexAdvice() string {
	return fmt.Sprintf("With Go 1.25 or 1.26 (this is %s), the clock runs on past that if you test with\n\n"+
		"\tgo test -tags idlemutex -ldflags=-checklinkname=0", runtime.Version())
}

// lastEnd is when the latest run of a whole autoscaler ended, on its bubble's clock.
var lastEnd time.Time

// awaitFuture moves a new bubble's clock, which starts in 2000, past every instant that a package may
// remember. After its first error apimachinery would else sleep until the day on which it was loaded.
func awaitFuture(wall time.Time) {
	if wall.After(lastEnd) {
		lastEnd = wall.Round(0)
	}
	time.Sleep(time.Until(lastEnd.Truncate(time.Hour).Add(time.Hour)))
}

func (r *Runner) runWhole(s *scenarios.Scenario, dog *watchdog) (*history.History, error) {
	awaitFuture(dog.began)
	defer func() { lastEnd = time.Now() }()
	k := &kubelet{runner: r, identity: 1}
	w, err := replay.Build(s, replay.Options{Controller: k.start})
	if err != nil {
		return nil, err
	}
	w.History.RealCode = history.RealAutoscaler
	for more := true; more; {
		synctest.Wait()
		dog.reached.Store(int64(k.stage.Now()))
		sizes := k.curSizes()
		if k.spins() {
			err = dog.frozen("the autoscaler keeps sending requests with no pause")
			break
		}
		more = k.stage.Step(context.Background(), func() { k.noteSizes(sizes) })
	}
	k.stage.Close()
	h := w.Finish()
	time.Sleep(time.Hour) // in which its goroutines wake, are refused, and end
	return h, err
}

// A kubelet runs the user's autoscaler, and restarts it. It is used in turns, or while
// every other goroutine is blocked.
type kubelet struct {
	*replay.World
	runner *Runner
	stage  *stage.Stage

	pools    []scenarios.Pool // with the bounds for the next process
	process  *process         // nil between two
	starts   int              // counts planned starts, so that a restart can overtake one
	delay    time.Duration
	down     history.Ref
	identity int // stands for the pod's name, which each rollout changes
	timing   sim.Rand

	// looked is closed when the sizes have next been noted.
	looked chan struct{}

	mu       sync.Mutex // guards the count of requests at one instant
	instant  time.Duration
	requests int
	spinning bool
}

func (k *kubelet) start(w *replay.World) replay.Controller {
	k.World, k.pools, k.looked = w, slices.Clone(w.Scenario.Pools), make(chan struct{})
	k.timing = w.Engine.Rand("autoscaler", "timing")
	k.stage = stage.New(w, w.End(), apiserver.Config{URL: kubernetesURL})
	describeSizeLives(w.History, w.Scenario, &w.Settings.Config)
	k.startAt(0)
	return k
}

func (k *kubelet) startAt(at time.Duration) {
	k.starts++
	start := k.starts
	k.Engine.At(at, tick.Startup, func() {
		if start != k.starts {
			return
		}
		for i, pool := range k.pools {
			k.History.SetBounds(i, history.Bounds{Min: pool.Min, Max: pool.Max})
		}
		p := k.newProcess()
		k.process = p
		k.Engine.At(at+autoscaler.SlowStart, tick.Last, func() {
			if k.process == p && p.curSize == nil && k.down.Table == history.None {
				k.down = k.History.OpenSpan(history.Down, history.NoPool, history.Ref{})
			}
		})
		go p.run(p.forUser())
	})
}

// Restart implements replay.Controller.
func (k *kubelet) Restart(samePod bool, cause history.Ref) {
	if !samePod {
		k.identity++
	}
	if k.delay = 0; k.process == nil {
		k.startAt(k.Engine.Now())
		return
	}
	k.exit(history.Restarted, history.NoPool, cause)
}

// SetBounds implements replay.Controller, as a rollout with new flags.
func (k *kubelet) SetBounds(pool int, b history.Bounds, cause history.Ref) {
	p := &k.pools[pool]
	if p.Min == b.Min && p.Max == b.Max {
		return
	}
	if p.Min, p.Max = b.Min, b.Max; k.process != nil {
		k.identity, k.delay = k.identity+1, 0
		k.exit(history.PoolEdited, pool, cause)
	}
}

// Finish implements replay.Controller.
func (k *kubelet) Finish() {
	if k.process != nil {
		k.process.recordBlock()
		k.process.end()
	}
	close(k.looked)
}

// exit ends the process. Its goroutines may go on, but reach nothing.
func (k *kubelet) exit(reason history.ExitReason, pool int, cause history.Ref) {
	p, h, now := k.process, k.History, k.Engine.Now()
	exit := h.AddExit(history.Exit{Entry: history.Because(pool, cause), Reason: reason})
	h.CloseSpan(&k.down)
	k.down = h.OpenSpan(history.Down, history.NoPool, exit)
	for i := range k.pools {
		h.SetSize(i, history.NoSize, history.SizeForgotten, exit)
	}
	p.recordBlock()
	h.CloseSpan(&p.spin)
	p.end()
	k.process = nil
	k.stage.Kubernetes.HangUp()
	if reason.Planned() {
		k.startAt(now)
		return
	}
	k.delay = autoscaler.RestartDelay(k.delay, now-p.began)
	k.startAt(tick.After(now, k.delay))
}

// believed is the sizes in the memory of a process, by pool.
type believed struct {
	by    *process
	sizes []int
}

// curSizes reads the autoscaler's memory, which is safe while all its goroutines are blocked.
func (k *kubelet) curSizes() (b believed) {
	if b.by = k.process; b.by != nil && b.by.curSize != nil {
		for _, pool := range k.pools {
			b.sizes = append(b.sizes, b.by.curSize(pool.Name))
		}
	}
	return b
}

func (k *kubelet) noteSizes(b believed) {
	if b.by == k.process && b.sizes != nil {
		b.by.sizes.note(func(pool int) int { return b.sizes[pool] })
	}
	close(k.looked)
	k.looked = make(chan struct{})
}

// maxRequests is how many requests one instant may have. It is enough to evict the pods of a large cluster.
const maxRequests = 200_000

// count blocks for good if the autoscaler keeps the clock from moving.
func (k *kubelet) count(now time.Duration) {
	k.mu.Lock()
	if k.requests++; now != k.instant {
		k.instant, k.requests = now, 0
	}
	k.spinning = k.spinning || k.requests > maxRequests
	spinning := k.spinning
	k.mu.Unlock()
	if spinning {
		k.stage.Wake()
		select {}
	}
}

func (k *kubelet) spins() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.spinning
}
