// Package autoscaler models the cluster-autoscaler's process and main loop, for
// every release in the release table. It sees Azure through a provider (package
// vmss is the one for scale sets) and Kubernetes through informers and requests.
//
// RunOnce, in runonce.go, calls the components in upstream's order. They are the
// packages snapshot, clusterstate, template, scaleup and scaledown.
package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/autoscaler/template"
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

// SlowStart is how long the first start may take before the history shows the
// autoscaler as down. Nothing limits it: the health check passes meanwhile.
const SlowStart = time.Minute

var (
	branchCrashLoop  = history.NewBranch("process: a restart is delayed by the kubelet's back-off")
	branchAwaitsSync = history.NewBranch("process: start-up waits for the informers")
)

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
	// PlainSnapshot selects the slow reference, which reuses no result and skips no iteration.
	PlainSnapshot bool
}

// Pod is the autoscaler's pod: its process, and the kubelet that restarts it.
type Pod struct {
	config  Config
	pools   []cloudprovider.Pool // for the next process; an edit replaces the slice
	process *process             // nil between two
	starts  int                  // counts planned starts, so that a restart can overtake one
	delay   time.Duration
	down    history.Ref
	timing  sim.Rand // where the probe and the lease fall within their periods
	choice  sim.Rand // the expander's
	past    template.Past

	identity    int      // stands for the pod's name, which each rollout changes
	leaseHolder int      // the identity in the Lease, or noPod
	leaseJitter sim.Rand // of the tries for a lease that another pod holds
}

// noPod is the holder of a free lease.
const noPod = 0

// process is one run of the autoscaler. All that the autoscaler remembers hangs from it.
type process struct {
	Config
	pod       *Pod
	flags     *release.Flags
	pools     []cloudprovider.Pool
	edit      history.Ref // of a pool, since it started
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
		timing: c.Engine.OwnRand("autoscaler", "timing"),
		choice: c.Engine.OwnRand("autoscaler", "expander"),
		past: template.Past{
			Sampled: make([]bool, len(c.Scenario.Pools)), Zones: c.Engine.OwnRand("autoscaler", "zone"),
		},

		identity:    noPod + 1,
		leaseJitter: c.Engine.OwnRand("autoscaler", "lease"),
	}
	for i, pool := range c.Scenario.Pools {
		p.pools[i] = cloudprovider.Pool{Name: pool.Name, Min: pool.Min, Max: pool.Max, Spot: pool.Spot}
		p.pools[i].Deallocates = pool.Deallocates() && c.Settings.CanDeallocate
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
	if p.process == nil {
		p.startAt(p.config.Engine.Now())
		return
	}
	p.process.exit(history.Restarted, history.NoPool, cause)
}

// Finish records an iteration that is still blocked as the run ends.
func (p *Pod) Finish() {
	if p.process != nil && p.process.loop != nil {
		p.process.loop.recordBlock()
	}
}

func (p *Pod) startAt(at time.Duration) {
	p.starts++
	start, e := p.starts, p.config.Engine
	e.At(at, tick.Startup, func() {
		if start != p.starts {
			return
		}
		next := &process{
			Config: p.config, pod: p, flags: &p.config.Settings.Flags, processes: e.NewGroup(), started: at,
			pools: p.pools,
		}
		for i, pool := range p.pools {
			next.History.SetBounds(i, history.Bounds{Min: pool.Min, Max: pool.Max})
		}
		p.process = next
		next.api = next.Connect(next.processes)
		next.processes.Go(tick.Startup, next.main)
	})
}

// main follows upstream's main and run. It starts the loop, and returns.
func (p *process) main() {
	p.Engine.At(p.started+SlowStart, tick.Last, func() {
		if pod := p.pod; pod.process == p && p.loop == nil && pod.down.Table == history.None {
			pod.down = p.History.OpenSpan(history.Down, history.NoPool, history.Ref{})
		}
	})
	if p.flags.LeaderElect {
		if p.api.Read(sim.Never) != nil {
			p.exit(history.APIServerMissing, history.NoPool, p.api.Outage())
		}
		p.acquireLease()
	}
	informers := kubeapi.Informers{FixedRetry: p.Settings.EarlyClientGo}
	if !p.Settings.InformersStartLast {
		p.api.Watch(informers)
	}
	provider, err := p.Provider(cloudprovider.Env{
		Engine: p.Engine, Processes: p.processes, History: p.History, Settings: p.Settings, Pools: p.pools,
		Crash: func(pool int, cause history.Ref) { p.exit(history.Panicked, pool, cause) },
	})
	if err != nil {
		p.exit(history.ProviderFailed, history.NoPool, p.History.Last(history.BadReads))
	}
	if p.Settings.InformersStartLast {
		p.api.Watch(informers)
	}
	if p.Settings.StartAwaitsSync {
		if !p.api.Synced().Raised() {
			p.History.Reach(branchAwaitsSync)
		}
		p.api.Synced().Wait(p.Engine, sim.Never)
	}
	p.History.CloseSpan(&p.pod.down)
	p.monitorHealth()
	p.loop = newLoop(p, provider)
	p.loop.start()
}

// exit ends the process where it stands: its drains and polls stop, and Azure's
// operations go on. Called from one of its own processes, it does not return.
func (p *process) exit(reason history.ExitReason, pool int, cause history.Ref) {
	pod, h, now := p.pod, p.History, p.Engine.Now()
	exit := h.AddExit(history.Exit{Entry: history.Because(pool, cause), Reason: reason, Lingered: p.lease.lingered})
	h.CloseSpan(&pod.down)
	pod.down = h.OpenSpan(history.Down, history.NoPool, exit)
	for i := range pod.pools {
		h.SetSize(i, -1, history.SizeForgotten, exit)
	}
	if p.loop != nil {
		p.loop.closeRecords()
	}
	pod.process = nil
	if reason == history.Restarted || reason == history.PoolEdited && !p.Settings.ExitsOnPoolEdit {
		pod.startAt(now)
	} else {
		h.Tell(history.Remark{Topic: history.Exiting, Pool: history.NoPool, Exit: reason})
		pod.startAt(tick.After(now, pod.nextDelay(now-p.started)))
	}
	p.processes.Kill()
}

func (p *Pod) nextDelay(ran time.Duration) time.Duration {
	if p.delay = RestartDelay(p.delay, ran); p.delay > firstRestart {
		p.config.History.Reach(branchCrashLoop)
	}
	return p.delay
}

// RestartDelay returns the kubelet's delay after a process that ran for so long. The last is 0 if there was none.
func RestartDelay(last, ran time.Duration) time.Duration {
	if last == 0 || ran >= restartMemory {
		return firstRestart
	}
	return min(max(2*last, secondRestart), longestRestart)
}
