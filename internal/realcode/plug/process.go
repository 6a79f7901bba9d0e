package plug

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/azscalesim/azscalesim/internal/realcode/cloudconfig"
	"github.com/azscalesim/azscalesim/model/autoscaler"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// A process is one life of a whole autoscaler. Its fields are used in turns.
type process struct {
	*kubelet
	alive context.Context
	end   context.CancelFunc
	began time.Duration
	sizes *sizeLog
	// secret is its own, so that an earlier process is refused even where an SDK has one transport for all.
	secret string
	// curSize is nil until it has started.
	curSize func(group string) int
	// connected says that a request has reached the API server. It is set outside turns.
	connected atomic.Bool

	iterating bool
	// iterated is when the running iteration began, or else when the last one ended.
	iterated time.Duration
	spent    int         // of the credit for iterations with no pause
	spin     history.Ref // the open Spinning span
}

func (k *kubelet) newProcess() *process {
	p := &process{kubelet: k, began: k.Engine.Now(), sizes: newSizeLog(k.History, k.Scenario.Pools)}
	p.sizes.answered = func(c *history.Call) bool {
		return k.Engine.Now() > c.At+k.Scenario.Azure.CallTime.Max+time.Second
	}
	p.secret = fmt.Sprint(secret, k.starts)
	p.alive, p.end = context.WithCancel(context.Background())
	return p
}

func (p *process) forUser() Process {
	azure := newAzureLink(p)
	return Process{
		Env: Env{
			Config: cloudconfig.Provider(p.Settings.Config, p.secret), NodeGroups: cloudconfig.NodeGroups(p.pools),
			URL: url, Transport: azure, Span: azure.startSpan,
		},
		Name: fmt.Sprintf("cluster-autoscaler-%d", p.identity), Flags: release.Arguments(p.Scenario.Autoscaler.Flags),
		KubernetesURL: kubernetesURL, Kubernetes: kubernetesLink{p}, Started: p.started, Iterate: p.iterate,
	}
}

// turn does nothing once the process has ended.
func (p *process) turn(use func()) { _ = p.stage.Turn(p.alive, use) }

func (p *process) run(user Process) {
	// Nothing takes time here, so its timers would tie with the world's events. A real one's never do.
	if !p.sleep(time.Microsecond) {
		return
	}
	var err error
	p.guard(func() { err = p.runner.main(p.alive, user) })
	p.turn(func() {
		p.runner.logOnce("the autoscaler exited", fmt.Sprint(err))
		reason, cause := p.whyExited()
		p.exit(reason, history.NoPool, cause)
	})
}

// guard runs the user's code, and takes a panic for a crash of the process.
func (p *process) guard(code func()) {
	defer func() {
		if value := recover(); value != nil {
			stack := debug.Stack()
			p.awaitLook() // at the size that it may have panicked on
			p.turn(func() {
				p.runner.logOnce("the autoscaler panicked", fmt.Sprintf("%v\n%s", value, stack))
				p.exit(history.Panicked, history.NoPool, history.Ref{})
			})
		}
	}()
	code()
}

// whyExited names a reason only where something that is known to end an autoscaler has just happened.
func (p *process) whyExited() (history.ExitReason, history.Ref) {
	h, now := p.History, p.Engine.Now()
	outage, read := p.stage.Kubernetes.Outage(), h.Last(history.BadReads)
	cutOff := outage.Table == history.Spans && h.Spans[outage.Index].Until >= now-p.Settings.Flags.RenewDeadline
	started := p.curSize != nil
	losesLease := cutOff && p.Settings.Flags.LeaderElect && (started || p.connected.Load())
	since := p.began
	if losesLease { // the provider may be pausing before its next try
		since = max(since, now-p.Scenario.Azure.CallTime.Max)
	}
	switch {
	case !started && read.Table == history.BadReads && h.Entry(read).At >= since:
		return history.ProviderFailed, read
	case losesLease:
		return history.LostLease, outage
	case !started && cutOff:
		return history.APIServerMissing, outage
	}
	return history.Crashed, history.Ref{}
}

// started is Process.Started.
func (p *process) started(curSize func(group string) int, health http.Handler) {
	if curSize == nil {
		curSize = func(string) int { return history.NoSize }
	}
	var firstProbe time.Duration
	p.turn(func() {
		p.curSize, p.iterated = curSize, p.Engine.Now()
		p.History.CloseSpan(&p.down)
		firstProbe = tick.Floor(p.began + p.timing.Between(0, autoscaler.ProbePeriod-1))
	})
	if health != nil && p.Scenario.Autoscaler.LivenessProbe {
		go p.guard(func() { p.probe(health, firstProbe) })
	}
}

// probe is the liveness probe.
func (p *process) probe(health http.Handler, due time.Duration) {
	for failures := 0; failures < autoscaler.ProbeFailures; {
		for due <= p.stage.Now() {
			due += autoscaler.ProbePeriod
		}
		if !p.sleep(due - p.stage.Now()) {
			return
		}
		reply := httptest.NewRecorder()
		health.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/health-check", nil))
		if failures++; reply.Code < http.StatusBadRequest {
			failures = 0
		}
	}
	p.turn(func() {
		// Iterations that keep ending have failed. One that has lasted through the probes is blocked.
		if p.iterating && p.Engine.Now()-p.iterated > p.Settings.Flags.MaxInactivity {
			p.exit(history.KilledInactive, history.NoPool, p.badReadSince(p.iterated))
		} else {
			p.exit(history.KilledFailing, history.NoPool,
				p.badReadSince(p.Engine.Now()-p.Settings.Flags.MaxFailingTime))
		}
	})
}

// badReadSince returns the latest read that went wrong, unless that was earlier.
func (p *process) badReadSince(since time.Duration) history.Ref {
	if read := p.History.Last(history.BadReads); read.Table == history.BadReads && p.History.Entry(read).At >= since {
		return read
	}
	return history.Ref{}
}

// sleep reports whether the process has lived through it.
func (p *process) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-p.alive.Done():
	}
	return p.alive.Err() == nil
}

// iterate is Process.Iterate.
func (p *process) iterate(runOnce func()) error {
	var pause time.Duration
	p.turn(func() { pause = p.pace() })
	if !p.sleep(pause) {
		return p.alive.Err()
	}
	p.awaitLook() // by which its informers have heard of this instant's events
	p.turn(func() { p.iterating, p.iterated = true, p.Engine.Now() })
	p.guard(runOnce)
	p.turn(func() {
		p.recordBlock()
		p.iterated = p.Engine.Now()
	})
	return p.alive.Err()
}

// pace returns how long the next iteration is held back, by the rules of our model's loop: each
// takes loopTime, one that is woken keeps its place within the second, and those that follow
// with no pause draw on a credit. Without that they would take no time at all.
func (p *process) pace() time.Duration {
	own, interval := p.Scenario.Autoscaler.LoopTime, p.Settings.Flags.ScanInterval
	waited := p.Engine.Now() - p.iterated
	if waited > 0 {
		p.spent = max(0, p.spent-autoscaler.CreditOfPause)
		p.History.CloseSpan(&p.spin)
	} else if p.spent++; p.spent > autoscaler.EagerCredit {
		if p.spin.Table == history.None {
			p.spin = p.History.OpenSpan(history.Spinning, history.NoPool, history.Ref{})
		}
		p.spent = autoscaler.EagerCredit - autoscaler.CreditOfPause
		return own + interval
	}
	if waited == 0 || waited >= interval {
		return own
	}
	return max((own+interval-waited)%time.Second, own-waited)
}

// recordBlock ends the running iteration in the history, which shows it only if it took long.
func (p *process) recordBlock() {
	if p.iterating && p.Engine.Now()-p.iterated > time.Minute {
		p.History.AddSpan(history.LoopBlocked, p.iterated, p.badReadSince(p.iterated))
	}
	p.iterating = false
}
