// Package autoscaler models the cluster-autoscaler's process and main loop, for
// every release in the release table. It sees Azure through a provider (package
// vmss is the one for scale sets) and Kubernetes through informers and requests.
package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// The kubelet's delays before it restarts a container (CrashLoopBackOff).
const (
	firstRestart   = time.Second
	secondRestart  = 10 * time.Second
	longestRestart = 5 * time.Minute
	restartMemory  = 10 * time.Minute
)

// slowStart is how long the first start may take before the history shows the
// autoscaler as down. Nothing limits it: the health check passes meanwhile.
const slowStart = time.Minute

var branchCrashLoop = history.NewBranch("process: a restart is delayed by the kubelet's back-off")

// Config is what the autoscaler is run with.
type Config struct {
	Engine   *sim.Engine
	History  *history.History
	Scenario *scenarios.Scenario
	Settings *release.Settings
	Shapes   *kubeapi.Shapes
	// Provider and Connect are called at each start.
	Provider cloudprovider.Start
	Connect  func(processes *sim.Group) kubeapi.Client
}

// Pod is the autoscaler's pod: its process, and the kubelet that restarts it.
type Pod struct {
	config Config
	pools  []cloudprovider.Pool
	life   *life // nil between two
	starts int   // counts planned starts, so that a restart can overtake one
	delay  time.Duration
	down   history.Ref
	timing sim.Rand // where the probe and the lease fall within their periods
	choice sim.Rand // the expander's

	identity    int      // stands for the pod's name, which each rollout changes
	leaseHolder int      // the identity in the Lease, or noPod
	leaseJitter sim.Rand // of the tries for a lease that another pod holds
}

// noPod is the holder of a free lease.
const noPod = 0

// life is one run of the process. All that the autoscaler remembers hangs from it.
type life struct {
	Config
	pod       *Pod
	flags     *release.Flags
	processes *sim.Group
	api       kubeapi.Client
	started   time.Duration
	health    health
	lease     lease
	loop      *loop // nil until the provider is built
}

// Start starts the autoscaler.
func Start(c Config) *Pod {
	p := &Pod{
		config: c,
		pools:  make([]cloudprovider.Pool, len(c.Scenario.Pools)),
		timing: c.Engine.Rand("autoscaler", "timing"),
		choice: c.Engine.Rand("autoscaler", "expander"),

		identity:    noPod + 1,
		leaseJitter: c.Engine.Rand("autoscaler", "lease"),
	}
	for i, pool := range c.Scenario.Pools {
		p.pools[i] = cloudprovider.Pool{Name: pool.Name, Min: pool.Min, Max: pool.Max, Spot: pool.Spot}
	}
	p.startAt(0)
	return p
}

// Restart replaces the process at once, and ends the kubelet's back-off. Unless
// samePod is set, the new process runs in a new pod, as after a rollout.
func (p *Pod) Restart(samePod bool, cause history.Ref) {
	if !samePod {
		p.identity++
	}
	p.delay = 0
	if p.life == nil {
		p.startAt(p.config.Engine.Now())
		return
	}
	p.life.exit(history.Restarted, history.NoPool, cause)
}

// Finish records an iteration that is still blocked as the run ends.
func (p *Pod) Finish() {
	if p.life != nil && p.life.loop != nil {
		p.life.loop.recordBlock()
	}
}

func (p *Pod) startAt(at time.Duration) {
	p.starts++
	start, e := p.starts, p.config.Engine
	e.At(at, tick.Startup, func() {
		if start != p.starts {
			return
		}
		l := &life{Config: p.config, pod: p, flags: &p.config.Settings.Flags, processes: e.NewGroup(), started: at}
		p.life = l
		l.api = l.Connect(l.processes)
		l.processes.Go(tick.Startup, l.main)
	})
}

// main follows upstream's main and run. It starts the loop, and returns.
func (l *life) main() {
	l.Engine.At(l.started+slowStart, tick.Last, func() {
		if p := l.pod; p.life == l && l.loop == nil && p.down.Table == history.None {
			p.down = l.History.OpenSpan(history.Down, history.NoPool, history.Ref{})
		}
	})
	if l.flags.LeaderElect {
		if l.api.Read(sim.Never) != nil {
			l.exit(history.APIServerMissing, history.NoPool, l.api.Outage())
		}
		l.acquireLease()
	}
	l.api.Watch(kubeapi.Informers{FixedRetry: l.Settings.EarlyClientGo})
	provider, err := l.Provider(cloudprovider.Env{
		Engine: l.Engine, Processes: l.processes, History: l.History, Settings: l.Settings, Pools: l.pod.pools,
		Crash: func(pool int, cause history.Ref) { l.exit(history.Panicked, pool, cause) },
	})
	if err != nil {
		l.exit(history.ProviderFailed, history.NoPool, l.History.Last(history.BadReads))
	}
	if l.Settings.StartAwaitsSync {
		l.api.Synced().Wait(l.Engine, sim.Never)
	}
	l.History.CloseSpan(&l.pod.down)
	l.monitorHealth()
	l.loop = newLoop(l, provider)
	l.loop.start()
}

// exit ends the process where it stands: its drains and polls stop, and Azure's
// operations go on. Called from one of its own processes, it does not return.
func (l *life) exit(reason history.ExitReason, pool int, cause history.Ref) {
	p, h, now := l.pod, l.History, l.Engine.Now()
	exit := h.AddExit(history.Exit{Entry: history.Because(pool, cause), Reason: reason, Lingered: l.lease.lingered})
	h.CloseSpan(&p.down)
	p.down = h.OpenSpan(history.Down, history.NoPool, exit)
	for i := range p.pools {
		h.SetSize(i, -1, history.SizeForgotten, exit)
	}
	if l.loop != nil {
		l.loop.closeRecords()
	}
	p.life = nil
	if reason == history.Restarted {
		p.startAt(now)
	} else {
		p.startAt(tick.After(now, p.nextDelay(now-l.started)))
	}
	l.processes.Kill()
}

func (p *Pod) nextDelay(ran time.Duration) time.Duration {
	if p.delay == 0 || ran >= restartMemory {
		p.delay = firstRestart
	} else {
		p.config.History.Reach(branchCrashLoop)
		p.delay = min(max(2*p.delay, secondRestart), longestRestart)
	}
	return p.delay
}
